/* The analysis that the search holds, and the trail by which it goes back to an earlier one. */
#include "repair.h"

void *push(Search *search, Stack *stack) {
    if (stack->size == stack->room) {
        Size room = 2 * stack->room + 16;
        char *items = realloc(stack->items, room * stack->item_bytes);
        if (!items) {
            search->failed = 1;
            return NULL;
        }
        stack->items = items;
        stack->room = room;
    }
    return item(stack, stack->size++);
}

void store(Search *search, Size node, Word word) {
    const Parse *parse = search->parse;
    Size label = parse->given_labels[node], tag = parse->given_tags[node];
    search->words[node] = word;
    search->analysis.heads[node] = word.head;
    search->analysis.labels[node] = label <= FREE ? parse->label_kinds[word.label] : label;
    search->analysis.tags[node] = tag == FREE ? parse->tag_kinds[word.tag] : tag;
}

static Change *record(Search *search, Size node) {
    Change *change = push(search, &search->trail);
    if (change) *change = (Change){.node = node, .before = search->words[node]};
    return change;
}

void replace_word(Search *search, Size node, Word word) {
    Word old = search->words[node];
    if (!record(search, node)) return;
    double tag_gain = (double)word.tag_score - old.tag_score;
    search->totals.score += tag_gain + word.arc_score - old.arc_score;
    search->totals.ceiling += tag_gain + word.top - old.top;
    store(search, node, word);
}

void impose(Search *search, Restriction restriction) {
    Change *change = record(search, restriction.word);
    if (!change) return;
    change->restriction = restriction;
    search->words[restriction.word].restriction = search->trail.size - 1;
}

void return_to(Search *search, Checkpoint checkpoint) {
    while (search->trail.size > checkpoint.trail_size) {
        const Change *change = item(&search->trail, --search->trail.size);
        store(search, change->node, change->before);
    }
    search->totals = checkpoint.totals;
}

double penalty(const Search *search, int crossing) {
    return crossing ? search->crossing_cost : 0;
}

double current_score(const Search *search) {
    return search->totals.score - penalty(search, search->totals.crossing);
}

int has_crossing(Search *search) {
    search->work += 3 * WORK_PER_NODE * search->nodes;
    return !is_projective_tree(search->analysis.heads, search->nodes, 0, search->scratch);
}

int must_stop(Search *search) {
    double unchecked_work = search->work - search->work_at_signal_check;
    if (!search->failed && unchecked_work > WORK_BETWEEN_SIGNAL_CHECKS) {
        search->work_at_signal_check = search->work;
        search->failed = interrupted();
    }
    return search->failed || search->work > search->budget + MOST_WORK_TO_REPAIR(search->nodes);
}
