/* Which words break a rule, and what must change for them to stop. */
#include "rules.h"

static int depends(const Analysis *analysis, Size word, Size head, Set labels) {
    return word < analysis->nodes && analysis->heads[word] == head
           && has(labels, analysis->labels[word]);
}

static int strictly_between(Size node, Size one, Size other) {
    return (one < node && node < other) || (other < node && node < one);
}

/* A partial tree gets the benefit of the doubt, and a cycle cannot hold up the climb. */
static int may_descend(const Analysis *analysis, Size word, Size ancestor) {
    for (Size steps = 0; word > 0 && word != ancestor && steps < analysis->nodes; steps++)
        word = analysis->heads[word];
    return word == ancestor || word == NO_NODE;
}

/* UD forbids an arc over the punctuation mark from within the mark's own arc, and a word under that
   arc that does not descend from its head. An arc that leaves over the head's side is no fault. */
static int crosses(const Analysis *analysis, Size mark, Breach *breach) {
    const int64_t *heads = analysis->heads;
    Size head = heads[mark], step = head < mark ? 1 : -1;
    if (head + step == mark) return 0;
    for (Size word = mark + step; 0 < word && word < analysis->nodes; word += step)
        if (strictly_between(heads[word], head, mark)) {
            breach->other = word;
            return 1;
        }
    for (Size word = head + step; word != mark; word += step) {
        if (heads[word] == NO_NODE) continue;
        breach->other = word;
        if (strictly_between(mark, word, heads[word])) return 1;
        if (strictly_between(head, word, heads[word]) && !may_descend(analysis, word, head)) {
            breach->gap = 1;
            return 1;
        }
    }
    return 0;
}

static int condition_holds(const Rule *rule, const Analysis *analysis, Breach *breach) {
    Size word = breach->word, head = analysis->heads[word];
    switch (rule->when) {
    case NOT_IN_EXPRESSION:
        return !depends(analysis, word + 1, word, rule->related);
    case IN_EXPRESSION:
        return depends(analysis, word + 1, word, rule->related);
    case BEFORE_HEAD:
        return word < head;
    case REPEATED:
        for (breach->other = word - 1; breach->other > 0; breach->other--)
            if (depends(analysis, breach->other, head, rule->labels)) return 1;
        return 0;
    case APART:
        return word - 1 != head && !depends(analysis, word - 1, head, rule->labels);
    case CROSSING:
        return crosses(analysis, word, breach);
    case NO_SIBLING:
        for (Size sibling = 1; sibling < analysis->nodes; sibling++)
            if (depends(analysis, sibling, head, rule->related)) return 0;
        return 1;
    default:
        return 1;
    }
}

static Size lowest_member(Set set) {
    Size member = 0;
    while (!((set >> member) & 0xff)) member += 8;
    while (!has(set, member)) member++;
    return member;
}

int find_breach(const Rulebook *book, const Analysis *analysis, Size word, Set excused,
                Breach *breach) {
    const RuleIndex *index = book->index;
    Size head = analysis->heads[word];
    if (head == NO_NODE || head == word) return 0;
    Set suspected = index->labels[analysis->labels[word]] & index->tags[analysis->tags[word]]
                    & index->head_labels[analysis->labels[head]]
                    & index->head_tags[analysis->tags[head]] & ~excused;
    for (; suspected; suspected &= suspected - 1) {
        *breach = (Breach){.word = word, .rule = lowest_member(suspected)};
        if (breach->rule >= book->count) return 0;
        if (condition_holds(book->rules + breach->rule, analysis, breach)) return 1;
    }
    return 0;
}

Set broken_rules(const Rulebook *book, const Analysis *analysis, Size word) {
    Set broken = 0;
    Breach breach;
    while (find_breach(book, analysis, word, broken, &breach)) broken |= (Set)1 << breach.rule;
    return broken;
}

static Restriction without_labels(Size word, Set labels) {
    return (Restriction){word, 0, ~labels, ~labels, ALL};
}

static Restriction without_tags(Size word, Set tags) {
    return (Restriction){word, 0, ALL, ALL, ~tags};
}

static Restriction without_arc(Size word, Size head, Set labels) {
    return (Restriction){word, head, ~labels, ALL, ALL};
}

static Restriction with_arc(Size word, Size head, Set labels) {
    return (Restriction){word, head, labels, 0, ALL};
}

static Restriction *add_remedies_of_condition(const Rule *rule, const Analysis *analysis,
                                              const Breach *breach, Restriction *next) {
    const int64_t *heads = analysis->heads;
    Size word = breach->word, head = heads[word], other = breach->other;
    switch (rule->when) {
    case NOT_IN_EXPRESSION:
        if (word + 1 < analysis->nodes) *next++ = with_arc(word + 1, word, rule->related);
        break;
    case IN_EXPRESSION:
        *next++ = without_arc(word + 1, word, rule->related);
        break;
    case REPEATED:
        *next++ = without_arc(other, head, rule->labels | rule->related);
        break;
    case APART:
        if (word > 1) *next++ = with_arc(word - 1, head, rule->labels);
        break;
    case CROSSING: /* a gap closes if any arc on the way up from it changes */
        do {
            *next++ = without_arc(other, heads[other], ALL);
            other = heads[other];
        } while (breach->gap && other > 0);
        break;
    case NO_SIBLING:
        for (Size sibling = 1; sibling < analysis->nodes; sibling++)
            if (sibling != word && sibling != head)
                *next++ = with_arc(sibling, head, rule->related);
        break;
    }
    return next;
}

Size list_remedies(const Rule *rule, const Analysis *analysis, const Breach *breach,
                   Restriction *remedies) {
    Size word = breach->word, head = analysis->heads[word];
    int head_matters = rule->head_labels != ALL || rule->head_tags != ALL
                       || rule->when >= BEFORE_HEAD;
    Restriction *next = remedies;
    Set labels = rule->when == REPEATED ? rule->labels | rule->related : rule->labels;
    *next++ = head_matters ? without_arc(word, head, labels) : without_labels(word, labels);
    if (rule->tags != ALL) *next++ = without_tags(word, rule->tags);
    if (head && rule->head_labels != ALL) *next++ = without_labels(head, rule->head_labels);
    if (head && rule->head_tags != ALL) *next++ = without_tags(head, rule->head_tags);
    return add_remedies_of_condition(rule, analysis, breach, next) - remedies;
}
