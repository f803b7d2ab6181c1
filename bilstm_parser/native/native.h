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

/* Parts outside this tree score 1 more, for cost-augmented decoding. */
typedef struct {
    const int64_t *heads, *siblings;
} GoldTree;

int interrupted(void); /* whether a signal handler raised; the bindings supply it */

void score_rows(const float *base, const float *rows, const float *extra_rows, Size count,
                const float *output, Size width, float *scores);
void score_arcs(const Projections *parts, float *scores);

int eisner(const float *scores, Size nodes, int single_root, int64_t *heads);
int sibling_eisner(const Projections *parts, const GoldTree *gold, int single_root,
                   int64_t *heads);
int chu_liu_edmonds(const float *scores, Size nodes, int single_root, int64_t *heads);

void lstm_step(const float *inputs, const int64_t *sources, const int64_t *rows, float *recurrent,
               const float *bias, Size count, Size width, float *cell, float *hidden,
               float *outputs, Size output_stride);
void add_rows(const float *table, const int64_t *rows, Size count, Size slots, Size width,
              float *sums);
int viterbi(const float *emissions, const float *transitions, Size length, Size tags,
            int64_t *path);

#endif
