/* What the files of the search under UD's rules share. repair.c gives the method. */
#ifndef BPARSE_REPAIR_H
#define BPARSE_REPAIR_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "rules.h"

#define NONE (-1)
#define LARGEST_SCORE 1e4f

/* Work is counted in rough nanoseconds, so that results do not depend on a clock. */
#define WORK_PER_NODE 2
#define WORK_PER_ARC_LABELS 700
#define DECODING_WORK(n) ((double)(n) * (n) * (12 + (n) / 8.0))
#define MOST_WORK_TO_REPAIR(n) (1e7 + 1000.0 * (n) * (n))
#define WORK_BETWEEN_SIGNAL_CHECKS 2e7

typedef struct {
    Size head, label, tag;
    float arc_score, tag_score; /* the arc's includes its label's loss */
    float top;                  /* no head gives a higher arc_score */
    Size restriction;           /* the latest, as a place in the trail */
    Set excused;
} Word;

typedef struct {
    double score;   /* without the cost of crossing */
    double ceiling; /* the score if each word had its top */
    int crossing;
    Size cursor; /* the word of the latest breach */
} Totals;

/* A step that can be undone. */
typedef struct {
    Size node;
    Word before;
    Restriction restriction;
} Change;

typedef struct {
    Size head, earlier; /* the word's scored arcs form a list */
    Set asked;          /* the latest set of labels to choose from, */
    Size answer;        /* and the best of them */
    float best;
    float scores[];
} ScoredArc;

typedef struct {
    Totals totals;
    Size trail_size;
} Checkpoint;

typedef struct {
    char *items;
    Size size, room, item_bytes;
} Stack;

typedef struct {
    const Rulebook *book;
    const Parse *parse;
    Size nodes;
    double crossing_cost, work, budget;
    double work_at_signal_check;
    int failed; /* out of memory, or interrupted */

    Word *words, *best_words;
    Analysis analysis; /* the words' heads and kinds */
    Totals totals;
    double best_score;
    Stack trail, branches, scored_arcs;
    Size *latest_scored;    /* for each word */
    int32_t *scored_places; /* [word, head]: 1 + the place in scored_arcs, or 0 */
    int64_t *breach_counts; /* how often each word was the one that broke a rule */

    float *column, *hopes, *matrix; /* scratch, as are the next two */
    int64_t *scratch;
    Restriction *remedies;
} Search;

typedef struct {
    Word word;
    int crossing;
    double score; /* of the analysis after the move; -inf if there is none */
    double bound; /* on any analysis under the restrictions */
} Move;

static inline void *item(const Stack *stack, Size place) {
    return stack->items + place * stack->item_bytes;
}

static inline float clipped(float value, float lowest, float highest) {
    return value > highest ? highest : value >= lowest ? value : lowest; /* NaN is lowest */
}

static inline float plain_arc_score(const Search *search, Size head, Size node) {
    float score = search->parse->arc_scores[head * search->nodes + node];
    return clipped(score, -LARGEST_SCORE, LARGEST_SCORE);
}

/* repair_state.c */
void *push(Search *search, Stack *stack);
void store(Search *search, Size node, Word word);
void replace_word(Search *search, Size node, Word word);
void impose(Search *search, Restriction restriction);
void return_to(Search *search, Checkpoint checkpoint);
double penalty(const Search *search, int crossing);
double current_score(const Search *search);
int has_crossing(Search *search);
/* Whether the search has failed or used up all its work. Every loop of unknown length asks. */
int must_stop(Search *search);

/* repair_scores.c */
ScoredArc *scored_arc(Search *search, Size head, Size node);
/* The word under this head, with its best label. Its arc_score is -inf if the arc is barred. */
Word attached(Search *search, Size head, Size node);
/* The word with its best tag. Its tag_score is -inf if none is left. */
Word tagged(const Search *search, Size node);
/* Bounds the word's arc_score under each head, exactly where the labels were scored. */
float *bound_column(Search *search, Size node);

/* repair_moves.c */
/* Imposes the restriction, and proposes the best change to its word alone. */
Move best_move(Search *search, Restriction restriction, double floor);
/* Makes the state the best tree under the restrictions. Returns 0 if there is none. */
int decode(Search *search);

#endif
