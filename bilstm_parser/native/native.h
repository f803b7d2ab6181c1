/* Arrays are row-major. Node 0 is ROOT, and `nodes` counts it. Functions that return an int
   give 0, or -1 when memory ran out or they were interrupted. Decoders return a tree whatever
   the scores, NaN included. */
#ifndef BPARSE_NATIVE_H
#define BPARSE_NATIVE_H

#include <stddef.h>
#include <stdint.h>

typedef ptrdiff_t Size;

/* score(h, s, d) = output . tanh(head[h] + sibling[s] + dependent[d] + distance[d - h]) */
typedef struct {
    Size nodes, width;
    const float *head, *dependent;
    const float *sibling;  /* NULL for first-order scores */
    const float *distance; /* the row of distance 0, amid 2 * nodes - 1 rows; or NULL */
    const float *output;
} Projections;

/* score(h, d) = head[h] . dependent[d] + head_distance[h][bin] + dependent_distance[d][bin] */
typedef struct {
    Size width, bin_count;
    const float *head, *dependent, *head_distance, *dependent_distance;
    const int64_t *bins; /* by d - h: the bin of distance 0, amid those of all others */
} Biaffine;

/* score(h, d)[label] = [head[h], dependent[d], head[h] * dependent[d]] . matrix
                        + bias + distance[bins[d - h]] */
typedef struct {
    Size width, count;
    const float *head, *dependent, *matrix, *bias;
    const float *distance; /* [bin][label] */
    const int64_t *bins;   /* by d - h: the bin of distance 0, with `reach` others on each side */
    Size rows, reach;      /* `rows` is that of `head` and of `dependent` */
} LabelScorer;

/* Their nodes lie end to end, and so do their matrices of scores. */
typedef struct {
    const int64_t *lengths; /* in words */
    Size count;
} Sentences;

/* Parts outside this tree score 1 more, for cost-augmented decoding. */
typedef struct {
    const int64_t *heads, *siblings;
} GoldTree;

#define SLOW_NODES 100 /* a check for signals needs the GIL, so loops make one in so many nodes */
int interrupted(void); /* whether a signal handler raised; the bindings supply it */

void score_rows(const float *base, const float *rows, const float *extra_rows, Size count,
                const float *output, Size width, float *scores);
int score_arcs(const Projections *parts, float *scores);
int score_biaffine(const Biaffine *parts, Sentences sentences, float *scores);
void score_labels(const LabelScorer *scorer, const int64_t *heads, const int64_t *dependents,
                  Size arcs, float *scores);
/* Each word's column of scores as a row, with -inf for the word itself. */
void head_options(const float *scores, Sentences sentences, float *options);
/* Decision i has the next sizes[i] scores. `sharpness` is 1 over the temperature. */
int choice_probabilities(const float *scores, const int64_t *sizes, const int64_t *chosen,
                         Size count, float sharpness, float *probabilities);

int eisner(const float *scores, Size nodes, int single_root, int64_t *heads);
/* `bonus[head][dependent]` is added to each part with that arc; it may be NULL. */
int sibling_eisner(const Projections *parts, const float *bonus, const GoldTree *gold,
                   int single_root, int64_t *heads);
int chu_liu_edmonds(const float *scores, Size nodes, int single_root, int64_t *heads);
/* `scratch` holds 2 * nodes values. */
int is_projective_tree(const int64_t *heads, Size nodes, int single_root, int64_t *scratch);
int best_tree(const float *scores, Size nodes, int single_root, double crossing_cost,
              int64_t *heads);
int best_trees(const float *scores, Sentences sentences, int single_root, double crossing_cost,
               int64_t *heads);

void lstm_step(const float *inputs, const int64_t *sources, const int64_t *rows, float *recurrent,
               const float *bias, Size count, Size width, Size gate_count, float *cell,
               float *hidden, float *outputs, Size output_stride);
void add_rows(const float *table, const int64_t *rows, Size count, Size slots, Size width,
              float *sums);
int best_in_mask(const float *scores, Size count, Size columns, const int8_t *masks,
                 Size mask_count, const int64_t *mask_of, int64_t *best);
void apply_tanh(float *values, Size count);
int viterbi(const float *emissions, const float *transitions, Size length, Size tags,
            int64_t *path);

#define TEMPLATE_CELLS 4
#define MOST_CELLS 256

/* A cell is (attribute, offset from the position). A template lists cells, padded with -1, and
   its feature is the hash of their values. */
typedef struct {
    Size length, cell_count, template_count, slot_count;
    const int64_t *attributes; /* [attribute][position] */
    const int64_t *paragraphs; /* by position; a cell sees nothing of another paragraph */
    const int64_t *cells, *templates;
} Features;

/* Fills slots[position][template] or, given weights by slot, the sum of each position's. */
int hash_features(const Features *features, const int64_t *positions, Size count, int32_t *slots,
                  const int8_t *weights, int64_t *sums);

typedef struct {
    const char *bytes;
    Size size;
} Text;

/* The number of each word's line and the length of each sentence, for up to `room` words.
   Returns the number of sentences, or -1 if the text is not tidy CoNLL-U within the limits. */
Size find_words(Text text, Size columns, Size most_words, Size most_lines, Size room,
                int64_t *word_lines, int64_t *lengths);
/* The cell of each line in a column. */
void find_cells(Text text, const int64_t *starts, Size count, Size column, Text *cells);
/* Numbers the distinct parts of the whole in order of appearance, moves them to the front, and
   returns their count. */
Size number_texts(Text whole, Text *texts, Size count, uint64_t seed, int64_t *numbers);
/* Copies each word's line after values[numbers[word][0]], with values[numbers[word][1 + column]]
   in its cells; a negative number changes nothing. Returns the size of the result, also if
   `output` is NULL; or -1 if a line is incomplete. */
Size write_lines(Text text, const int64_t *starts, Size count, Size columns,
                 const int64_t *numbers, const Text *values, char *output);

#endif
