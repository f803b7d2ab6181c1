/* A word's best label and tag under its restrictions. Labels are scored only when needed. */
#include "repair.h"

#define LARGEST_LOSS 100.0f

static float loss(float score, float best) { return clipped(score - best, -LARGEST_LOSS, 0); }

static const int8_t *labels_allowed_under(const Parse *parse, Size head) {
    return parse->allowed_labels + (head == 0) * parse->scorer.count;
}

/* The best class whose kind is in the set, or NONE. `allowed` may be NULL. */
static Size best_class(const float *scores, Size count, const int64_t *kinds, Set set,
                       const int8_t *allowed) {
    Size best = NONE;
    for (Size i = 0; i < count; i++)
        if ((best == NONE || scores[i] > scores[best]) && has(set, kinds[i])
            && (!allowed || allowed[i]))
            best = i;
    return best;
}

ScoredArc *scored_arc(Search *search, Size head, Size node) {
    const Parse *parse = search->parse;
    Size count = parse->scorer.count;
    int32_t *place = search->scored_places + node * search->nodes + head;
    if (*place) return item(&search->scored_arcs, *place - 1);
    ScoredArc *arc = push(search, &search->scored_arcs);
    if (!arc) return NULL;
    *place = (int32_t)search->scored_arcs.size;
    arc->head = head;
    arc->earlier = search->latest_scored[node];
    search->latest_scored[node] = search->scored_arcs.size - 1;
    if (head == parse->heads[node]) {
        memcpy(arc->scores, parse->label_scores + (node - 1) * count, count * sizeof(float));
    } else {
        score_labels(&parse->scorer, &(int64_t){head}, &(int64_t){node}, 1, arc->scores);
        search->work += WORK_PER_ARC_LABELS;
    }
    const int8_t *allowed = labels_allowed_under(parse, head);
    Size best = best_class(arc->scores, count, parse->label_kinds, ALL, allowed);
    arc->asked = ALL;
    arc->answer = best;
    arc->best = best == NONE ? 0 : arc->scores[best];
    return arc;
}

static const Change *restriction_of(const Search *search, const Word *word) {
    return word->restriction == NONE ? NULL : item(&search->trail, word->restriction);
}

/* From the word's latest restriction to its first. */
#define FOR_RESTRICTIONS(change, search, node)                                       \
    for (const Change *change = restriction_of(search, (search)->words + (node)); change; \
         change = restriction_of(search, &change->before))

static int keeps_head(const Parse *parse, Size head, Size node) {
    Size kept = parse->kept_heads[node];
    return kept == NO_NODE || kept == head || (kept == NOT_ROOT && head != 0);
}

/* The word under this head, with the best of these labels. */
static Word labelled(Search *search, Size head, Size node, Set labels) {
    const Parse *parse = search->parse;
    Word word = search->words[node];
    Size given = parse->given_labels[node], count = parse->scorer.count;
    if (given > FREE) labels = has(labels, given) ? ALL : 0;
    if (given < FREE) labels &= ~((Set)1 << BARRED_KIND(given));
    word.head = head;
    word.arc_score = -INFINITY;
    int is_open = labels && keeps_head(parse, head, node);
    ScoredArc *arc = is_open ? scored_arc(search, head, node) : NULL;
    if (!arc) return word;
    if (arc->asked != labels) {
        const int8_t *allowed = labels_allowed_under(parse, head);
        arc->asked = labels;
        arc->answer = best_class(arc->scores, count, parse->label_kinds, labels, allowed);
        search->work += WORK_PER_NODE * count;
    }
    search->work += 5 * WORK_PER_NODE;
    word.label = arc->answer;
    if (word.label == NONE) return word;
    word.arc_score = plain_arc_score(search, head, node) + loss(arc->scores[word.label], arc->best);
    return word;
}

Word attached(Search *search, Size head, Size node) {
    Set labels = ALL;
    FOR_RESTRICTIONS(change, search, node) {
        const Restriction *own = &change->restriction;
        labels &= head == own->head ? own->labels_at_head : own->labels_elsewhere;
        search->work += WORK_PER_NODE;
    }
    return labelled(search, head, node, labels);
}

Word tagged(const Search *search, Size node) {
    const Parse *parse = search->parse;
    Word word = search->words[node];
    Set tags = ALL;
    FOR_RESTRICTIONS(change, search, node) tags &= change->restriction.tags;
    if (parse->given_tags[node] != FREE) {
        word.tag_score = has(tags, parse->given_tags[node]) ? 0 : -INFINITY;
        return word;
    }
    const float *scores = parse->tag_scores + node * parse->tag_count;
    word.tag = best_class(scores, parse->tag_count, parse->tag_kinds, tags, NULL);
    float best = scores[parse->tags[node]];
    word.tag_score = word.tag == NONE ? -INFINITY : loss(scores[word.tag], best);
    return word;
}

float *bound_column(Search *search, Size node) {
    float *column = search->column;
    for (Size head = 0; head < search->nodes; head++)
        column[head] = keeps_head(search->parse, head, node) ? plain_arc_score(search, head, node)
                                                             : -INFINITY;
    column[node] = -INFINITY;
    search->work += WORK_PER_NODE * search->nodes;
    if (search->words[node].restriction == NONE) return column;
    /* All heads that no restriction names allow the same labels. */
    Set labels = ALL;
    FOR_RESTRICTIONS(change, search, node) labels &= change->restriction.labels_elsewhere;
    for (Size place = search->latest_scored[node]; place != NONE;) {
        const ScoredArc *arc = item(&search->scored_arcs, place);
        column[arc->head] = labelled(search, arc->head, node, labels).arc_score;
        place = arc->earlier;
    }
    FOR_RESTRICTIONS(change, search, node) {
        const Restriction *own = &change->restriction;
        int is_scored = search->scored_places[node * search->nodes + own->head] > 0;
        if (!own->labels_at_head) column[own->head] = -INFINITY;
        else if (is_scored && own->labels_at_head != own->labels_elsewhere)
            column[own->head] = attached(search, own->head, node).arc_score;
        for (Size head = 0; !own->labels_elsewhere && head < search->nodes; head++)
            if (head != own->head) column[head] = -INFINITY;
        search->work += WORK_PER_NODE * (own->labels_elsewhere ? 1 : search->nodes);
    }
    return column;
}
