/* The label scores of arcs under the biaffine parser. */
#include <string.h>

#include "native.h"
#include "simd.h"

#define STRIP 16  /* labels whose sums stay in registers */
#define AT_ONCE 6 /* arcs: they share the loads of the weights */
#define DEPTH 128 /* units of a role that are copied at a time */

/* Copies, since the registers are too few for a pointer to each. */
typedef struct {
    float head[AT_ONCE][DEPTH], dependent[AT_ONCE][DEPTH];
    Size start; /* of the units that they hold */
} Roles;

/* `arcs` and `strip` are constants, so that the loops over them unroll. */
INLINE void score_strip(const LabelScorer *scorer, const int64_t *heads, const int64_t *dependents,
                        int arcs, Size first, int strip, Roles *roles, float *scores) {
    Size width = scorer->width, count = scorer->count;
    float sums[AT_ONCE][STRIP] = {{0}};
    for (Size start = 0; start < width; start += DEPTH) {
        Size depth = width - start < DEPTH ? width - start : DEPTH;
        float(*h)[DEPTH] = roles->head, (*d)[DEPTH] = roles->dependent;
        for (int a = 0; a < arcs && roles->start != start; a++) {
            memcpy(h[a], scorer->head + heads[a] * width + start, depth * sizeof(float));
            memcpy(d[a], scorer->dependent + dependents[a] * width + start, depth * sizeof(float));
        }
        roles->start = start;
        for (Size k = 0; k < depth; k++) {
            const float *of_head = scorer->matrix + (start + k) * count + first;
            const float *of_dependent = of_head + width * count;
            const float *of_both = of_dependent + width * count;
#pragma GCC unroll 6
            for (int a = 0; a < arcs; a++)
#pragma omp simd
                for (int i = 0; i < strip; i++)
                    sums[a][i] = sums[a][i] + d[a][k] * of_dependent[i]
                                 + h[a][k] * (of_head[i] + d[a][k] * of_both[i]);
        }
    }
    for (int a = 0; a < arcs; a++) {
        const float *distance = scorer->distance + scorer->bins[dependents[a] - heads[a]] * count;
#pragma omp simd
        for (Size label = first; label < first + strip; label++)
            scores[a * count + label] = sums[a][label - first] + scorer->bias[label]
                                        + distance[label];
    }
}

INLINE void score_group(const LabelScorer *scorer, const int64_t *heads, const int64_t *dependents,
                        int arcs, float *scores) {
    Size last = scorer->count - STRIP; /* an overlap does no harm */
    Roles roles;
    roles.start = -1;
    if (last < 0)
        for (Size label = 0; label < scorer->count; label++)
            score_strip(scorer, heads, dependents, arcs, label, 1, &roles, scores);
    else
        for (Size first = 0; first < scorer->count; first += STRIP)
            score_strip(scorer, heads, dependents, arcs, first < last ? first : last, STRIP,
                        &roles, scores);
}

INLINE void score_labels_body(const LabelScorer *scorer, const int64_t *heads,
                              const int64_t *dependents, Size arcs, float *scores) {
    Size a = 0;
    for (; a + AT_ONCE <= arcs; a += AT_ONCE)
        score_group(scorer, heads + a, dependents + a, AT_ONCE, scores + a * scorer->count);
    for (; a < arcs; a++)
        score_group(scorer, heads + a, dependents + a, 1, scores + a * scorer->count);
}

KERNEL(score_labels,
       (const LabelScorer *scorer, const int64_t *heads, const int64_t *dependents, Size arcs,
        float *scores),
       (scorer, heads, dependents, arcs, scores))
