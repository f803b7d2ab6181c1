/* The best tree under a new restriction: by moving one word, or by decoding all. */
#include "repair.h"

#define BARRED (-1e7f) /* finite, as the decoders subtract scores */

static Size smaller(Size one, Size other) { return one < other ? one : other; }

static Size larger(Size one, Size other) { return one > other ? one : other; }

static int stays_a_tree(const Search *search, Size head, Size node) {
    if (head == 0) return !search->parse->single_root;
    while (head != 0 && head != node) head = search->analysis.heads[head];
    return head == 0;
}

static int would_cross(Search *search, Size head, Size node) {
    search->analysis.heads[node] = head;
    int crossing = has_crossing(search);
    search->analysis.heads[node] = search->words[node].head;
    return crossing;
}

static Size highest(Search *search, const float *column) {
    Size best = 0;
    for (Size head = 1; head < search->nodes; head++)
        if (column[head] > column[best]) best = head;
    search->work += search->nodes;
    return best;
}

static Move retag(Search *search, Size node) {
    Word word = tagged(search, node);
    double score = current_score(search) + word.tag_score - search->words[node].tag_score;
    return (Move){word, search->totals.crossing, score, score};
}

/* Takes the cost of crossing from each head whose arc to the word would cross another. */
static void charge_for_crossing(Search *search, Size node, float *values) {
    const int64_t *heads = search->analysis.heads;
    Size nodes = search->nodes;
    int64_t *first = search->scratch, *last = first + nodes; /* of each node's neighbours */
    for (Size own = 0; own < nodes; own++) first[own] = last[own] = own;
    for (Size word = 1; word < nodes; word++) {
        Size left = smaller(word, heads[word]), right = larger(word, heads[word]);
        if (word == node) continue;
        first[right] = smaller(first[right], left);
        last[left] = larger(last[left], right);
    }
    for (int step = -1; step <= 1; step += 2) {
        Size from = node, to = node; /* the reach of the arcs of the words in between */
        for (Size head = node + step; 0 <= head && head < nodes; head += step) {
            if (from < smaller(head, node) || to > larger(head, node))
                values[head] -= search->crossing_cost;
            from = smaller(from, first[head]);
            to = larger(to, last[head]);
        }
    }
    search->work += 3 * WORK_PER_NODE * nodes;
}

/* Improves on `best` with another head, if one beats `floor`. Tightens the column on the way. */
static Move best_elsewhere(Search *search, Size node, float *column, Move best, double floor) {
    double rest = search->totals.score - search->words[node].arc_score;
    float *hopes = memcpy(search->hopes, column, search->nodes * sizeof(float));
    charge_for_crossing(search, node, hopes);
    while (!must_stop(search)) {
        Size head = highest(search, hopes);
        if (!(rest + hopes[head] > fmax(best.score, floor))) return best;
        int crossing = hopes[head] < column[head];
        hopes[head] = -INFINITY;
        if (!stays_a_tree(search, head, node)) continue;
        if (!crossing && search->totals.crossing) crossing = would_cross(search, head, node);
        if (!(rest + column[head] - penalty(search, crossing) > fmax(best.score, floor))) continue;
        Word word = attached(search, head, node);
        double score = rest + word.arc_score - penalty(search, crossing);
        if (score > best.score) best = (Move){word, crossing, score, 0};
        column[head] = word.arc_score;
    }
    return best;
}

/* The best head and label for a word while all others stay. Moves below `floor` may be missed. */
static Move reattach(Search *search, Size node, double floor) {
    Word old = search->words[node], stay = attached(search, old.head, node);
    double staying = current_score(search) - old.arc_score + stay.arc_score;
    Move best = {stay, search->totals.crossing, staying, 0};
    float *column = bound_column(search, node);
    column[old.head] = -INFINITY;
    float top = column[highest(search, column)];
    if (search->totals.score - old.arc_score + top > fmax(staying, floor)) {
        best = best_elsewhere(search, node, column, best, floor);
        top = column[highest(search, column)];
    }
    best.word.top = fmaxf(top, stay.arc_score);
    /* The analysis was the best one, so no tree gains by this word's loss. */
    double moving = fmin(search->totals.ceiling - old.top + top, current_score(search));
    best.bound = fmax(best.score, moving);
    return best;
}

Move best_move(Search *search, Restriction restriction, double floor) {
    impose(search, restriction);
    if (restriction.tags != ALL) return retag(search, restriction.word);
    return reattach(search, restriction.word, floor);
}

int decode(Search *search) {
    Size nodes = search->nodes;
    if (!search->matrix) search->matrix = calloc(nodes * nodes, sizeof(float));
    float *matrix = search->matrix;
    search->failed |= !matrix;
    for (Size node = 1; matrix && node < nodes; node++) {
        const float *column = bound_column(search, node);
        for (Size head = 0; head < nodes; head++)
            matrix[head * nodes + node] = column[head] > BARRED ? column[head] : BARRED;
    }
    int64_t *heads = search->scratch;
    /* Labels are scored only for arcs that a tree takes. If they cost it something, try again. */
    for (int exact = 0; !exact && !search->failed;) {
        search->work += DECODING_WORK(nodes);
        if (must_stop(search)) return 0;
        search->failed |= best_tree(matrix, nodes, search->parse->single_root,
                                    search->crossing_cost, heads) < 0;
        exact = 1;
        for (Size node = 1; node < nodes && !search->failed; node++) {
            float *bound = matrix + heads[node] * nodes + node;
            if (*bound == BARRED) return 0;
            if (search->words[node].restriction == NONE) continue;
            float value = fmaxf(attached(search, heads[node], node).arc_score, BARRED);
            exact &= value >= *bound;
            *bound = value;
        }
    }
    for (Size node = 1; node < nodes && !search->failed; node++) {
        if (heads[node] == search->words[node].head && search->words[node].restriction == NONE)
            continue;
        Word word = attached(search, heads[node], node);
        if (word.arc_score == -INFINITY) return 0;
        replace_word(search, node, word);
    }
    search->totals.crossing = has_crossing(search);
    return !search->failed;
}
