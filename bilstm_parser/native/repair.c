/* The best analysis that obeys the rules, by depth-first branch and bound.

   A state is the best analysis under some restrictions. Its first breach has a few remedies, each
   of which restricts one word further and so gives a new state. That word moves to its best head,
   and the whole tree is decoded again only if the scores leave room for a better one. Given enough
   effort the search is exact. With none, it repairs one word at a time.

   The score of an analysis is the sum of its arcs' scores, minus a cost for each label and tag: the
   gap between its score and the best one's. No cost is negative, so the parser's own analysis
   scores highest, and no label can make an arc score more than it does alone. */
#include "repair.h"

#define TIE 1e-4
#define PATIENCE 4 /* breaches by one word */
#define CROSSING_PATIENCE 30
#define MOST_SEARCHES 4

/* A breach may stay at this price, since what the user gave can leave no remedy. */
#define BREACH_COST 1e3
/* A kept arc that breaks a rule is better left for the user to see than hidden by absurd labels. */
#define KEPT_BREACH_COST 10.0

/* A state that is still to be visited. */
typedef struct {
    Restriction restriction;
    Set excused; /* a rule that the word may break, in place of a restriction */
    double estimate, bound;
    Checkpoint parent;
} Branch;

/* Makes the branch the state. Returns 0 if it has no analysis that could be the best. */
static int enter(Search *search, const Branch *branch) {
    Size node = branch->restriction.word;
    return_to(search, branch->parent);
    if (branch->excused) {
        Word word = search->words[node];
        word.excused |= branch->excused;
        replace_word(search, node, word);
        double cost = current_score(search) - branch->bound;
        search->totals.score -= cost;
        search->totals.ceiling -= cost;
        return 1;
    }
    Move move = best_move(search, branch->restriction, search->best_score);
    if (move.score > -INFINITY) {
        replace_word(search, node, move.word);
        search->totals.crossing = move.crossing;
    }
    int affordable = search->work + DECODING_WORK(search->nodes) <= search->budget;
    if (affordable && move.bound > fmax(move.score, search->best_score) + TIE) {
        if (!decode(search)) return 0;
    } else if (move.score == -INFINITY) {
        return 0;
    }
    return current_score(search) > search->best_score + TIE;
}

static int next_breach(Search *search, Breach *breach) {
    Size node = search->totals.cursor;
    for (Size seen = 1; seen < search->nodes; seen++) {
        search->work += 5 * WORK_PER_NODE;
        Set excused = search->words[node].excused;
        if (find_breach(search->book, &search->analysis, node, excused, breach)) {
            search->totals.cursor = node;
            return 1;
        }
        node = node + 1 < search->nodes ? node + 1 : 1;
    }
    return 0;
}

/* Keeps the branches from `first` on sorted, with the most promising on top. */
static void add_branch(Search *search, Branch branch, Size first) {
    if (!(branch.bound > search->best_score + TIE) || !push(search, &search->branches)) return;
    Branch *branches = item(&search->branches, 0);
    Size place = search->branches.size - 1;
    for (; place > first && branches[place - 1].estimate >= branch.estimate; place--)
        branches[place] = branches[place - 1];
    branches[place] = branch;
}

/* In a long sentence, a punctuation mark could try a thousand heads whose arcs all cross. An arc
   from a neighbour crosses none. Returns how many such remedies it wrote. */
static Size list_neighbours(const Search *search, Size word, Restriction *remedies) {
    Size count = 0;
    for (Size head = word - 1; head <= word + 1; head += 2)
        if (0 < head && head < search->nodes)
            remedies[count++] = (Restriction){word, head, ALL, 0, ALL};
    return count;
}

static void branch_on(Search *search, const Breach *breach) {
    const Rule *rule = search->book->rules + breach->rule;
    Size first = search->branches.size;
    Branch branch = {.parent = {search->totals, search->trail.size}};
    double floor = search->best_score;
    /* Many cheap changes around a word can take for ever, so in the end the word itself yields. */
    int impatient = ++search->breach_counts[breach->word] > PATIENCE;
    impatient &= search->work > search->budget;
    int stuck = impatient && rule->when == CROSSING
                && search->breach_counts[breach->word] > CROSSING_PATIENCE;
    Size count = stuck ? list_neighbours(search, breach->word, search->remedies) : 0;
    count += list_remedies(rule, &search->analysis, breach, search->remedies + count);
    for (Size i = 0; i < count && !must_stop(search); i++) {
        branch.restriction = search->remedies[i];
        Move move = best_move(search, branch.restriction, floor);
        return_to(search, branch.parent);
        branch.estimate = move.score;
        branch.bound = move.bound;
        floor = fmax(floor, move.score);
        add_branch(search, branch, first);
        if (impatient && search->branches.size > first && move.score > -INFINITY) break;
    }
    int kept = search->parse->kept_heads[breach->word] >= 0 && rule->when != REPEATED;
    branch.restriction.word = breach->word;
    branch.excused = (Set)1 << breach->rule;
    branch.bound = current_score(search) - (kept ? KEPT_BREACH_COST : BREACH_COST);
    branch.estimate = kept ? branch.bound : -INFINITY;
    add_branch(search, branch, first);
}

/* Enters the next branch that is worth it. Returns 0 once the search is over. */
static int advance(Search *search) {
    while (search->branches.size && !must_stop(search)) {
        int solved = search->best_score > -INFINITY;
        if (solved && search->work > search->budget) return 0;
        Branch branch = *(Branch *)item(&search->branches, --search->branches.size);
        if (branch.bound > search->best_score + TIE && enter(search, &branch)) return 1;
    }
    return 0;
}

/* The parser's own analysis is the first best one. */
static void read_parse(Search *search) {
    const Parse *parse = search->parse;
    Size nodes = search->nodes;
    float *tops = search->column;
    for (Size node = 0; node < nodes; node++) tops[node] = -LARGEST_SCORE;
    for (Size head = 0; head < nodes; head++)
        for (Size node = 1; node < nodes; node++) {
            float score = head == node ? -LARGEST_SCORE : plain_arc_score(search, head, node);
            tops[node] = score > tops[node] ? score : tops[node];
        }
    for (Size node = 1; node < nodes; node++) {
        Word word = {parse->heads[node], parse->labels[node], parse->tags[node], .top = tops[node]};
        word.arc_score = plain_arc_score(search, word.head, node);
        search->best_words[node] = word;
        search->latest_scored[node] = NONE;
    }
}

/* Makes the best analysis the state, free of all restrictions. */
static void start_from_best(Search *search) {
    search->totals = (Totals){.cursor = 1};
    search->trail.size = search->branches.size = 0;
    search->best_score = -INFINITY;
    search->analysis.heads[0] = NO_NODE;
    for (Size node = 1; node < search->nodes; node++) {
        Word word = search->best_words[node];
        word.restriction = NONE;
        word.excused = 0;
        store(search, node, word);
        search->totals.score += (double)word.arc_score + word.tag_score;
        search->totals.ceiling += (double)word.top + word.tag_score;
    }
    search->totals.crossing = has_crossing(search);
    /* Only kept arcs can make a projective parser cross, and then it may cross at will. */
    int forced = search->totals.crossing && isinf(search->parse->crossing_cost);
    search->crossing_cost = forced ? 0 : search->parse->crossing_cost;
}

static void write_result(Search *search, const Word *words) {
    const Parse *parse = search->parse;
    Size count = parse->scorer.count;
    for (Size node = 1; node < search->nodes; node++) {
        Word word = words[node];
        int moved = word.head != parse->heads[node];
        const ScoredArc *arc = moved ? scored_arc(search, word.head, node) : NULL;
        float *label_scores = parse->label_scores + (node - 1) * count;
        if (arc) memcpy(label_scores, arc->scores, count * sizeof(float));
        parse->heads[node] = word.head;
        parse->labels[node] = word.label;
        parse->tags[node] = word.tag;
    }
}

static void explore(Search *search) {
    start_from_best(search);
    do {
        Breach breach;
        int broken = next_breach(search, &breach);
        /* Until an analysis obeys all rules, the latest is the best that there is. */
        if (!broken || search->best_score == -INFINITY)
            memcpy(search->best_words, search->words, search->nodes * sizeof(Word));
        if (broken) branch_on(search, &breach);
        else search->best_score = current_score(search);
    } while (advance(search));
}

static int best_has_breach(const Search *search) {
    for (Size node = 1; node < search->nodes; node++)
        if (search->best_words[node].excused) return 1;
    return 0;
}

static void run(Search *search) {
    read_parse(search);
    /* The search's own restrictions can leave a breach no remedy. A new one is rid of them. */
    for (int searches = 0; searches < MOST_SEARCHES && !search->failed; searches++) {
        explore(search);
        if (!best_has_breach(search)) break;
    }
    if (!search->failed) write_result(search, search->best_words);
}

int repair(const Rulebook *book, const Parse *parse, double effort) {
    Size nodes = parse->nodes;
    Size score_bytes = (parse->scorer.count + 1) / 2 * 2 * sizeof(float); /* keeps the alignment */
    Word *words = calloc(2 * nodes, sizeof(Word));
    int64_t *integers = calloc(6 * nodes, sizeof(int64_t));
    Search search = {
        .book = book,
        .parse = parse,
        .nodes = nodes,
        .budget = effort * nodes,
        .best_score = -INFINITY,
        .trail.item_bytes = sizeof(Change),
        .branches.item_bytes = sizeof(Branch),
        .scored_arcs.item_bytes = sizeof(ScoredArc) + score_bytes,
        .latest_scored = malloc(nodes * sizeof(Size)),
        .scored_places = calloc(nodes * nodes, sizeof(int32_t)),
        .column = malloc(2 * nodes * sizeof(float)),
        .remedies = malloc((MOST_REMEDIES(nodes) + 2) * sizeof(Restriction)), /* two neighbours */
    };
    search.failed = !words || !integers || !search.latest_scored || !search.column
                    || !search.remedies || !search.scored_places;
    if (!search.failed) {
        search.hopes = search.column + nodes;
        search.words = words;
        search.best_words = words + nodes;
        search.analysis = (Analysis){nodes, integers, integers + nodes, integers + 2 * nodes};
        search.breach_counts = integers + 3 * nodes;
        search.scratch = integers + 4 * nodes;
        run(&search);
    }
    void *blocks[] = {words, integers, search.latest_scored, search.column, search.remedies,
                      search.matrix, search.trail.items, search.branches.items,
                      search.scored_arcs.items, search.scored_places};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
    return search.failed ? -1 : 0;
}
