/* The arc scores of a batch under the biaffine scorer. */
#include <math.h>

#include "native.h"
#include "simd.h"

#define AT_ONCE 4 /* dependents: their sums overlap in time, and share the loads of the head */

INLINE void score_sentence(const Biaffine *parts, Size first, Size nodes, float *scores) {
    Size width = parts->width, bins = parts->bin_count;
    const float *dependents = parts->dependent + first * width;
    const float *by_dependent = parts->dependent_distance + first * bins;
    for (Size h = 0; h < nodes; h++) {
        const float *head = parts->head + (first + h) * width;
        const float *by_head = parts->head_distance + (first + h) * bins;
        for (Size start = 0; start < nodes; start += AT_ONCE) {
            const float *rows[AT_ONCE];
            for (Size i = 0; i < AT_ONCE; i++)
                rows[i] = dependents + (start + i < nodes ? start + i : start) * width;
            float a = 0.0f, b = 0.0f, c = 0.0f, e = 0.0f;
#pragma omp simd reduction(+ : a, b, c, e)
            for (Size k = 0; k < width; k++) {
                a += head[k] * rows[0][k];
                b += head[k] * rows[1][k];
                c += head[k] * rows[2][k];
                e += head[k] * rows[3][k];
            }
            float sums[AT_ONCE] = {a, b, c, e};
            for (Size d = start; d < start + AT_ONCE && d < nodes; d++) {
                int64_t bin = parts->bins[d - h];
                scores[h * nodes + d] = sums[d - start] + by_head[bin] + by_dependent[d * bins + bin];
            }
        }
    }
}

INLINE void score_biaffine_body(const Biaffine *parts, Sentences sentences, float *scores) {
    for (Size s = 0, first = 0; s < sentences.count; s++) {
        Size nodes = sentences.lengths[s] + 1;
        score_sentence(parts, first, nodes, scores);
        first += nodes;
        scores += nodes * nodes;
    }
}

KERNEL(score_biaffine, (const Biaffine *parts, Sentences sentences, float *scores),
       (parts, sentences, scores))

int best_trees(const float *scores, Sentences sentences, int single_root, double crossing_cost,
               int64_t *heads) {
    for (Size s = 0; s < sentences.count; s++) {
        Size nodes = sentences.lengths[s] + 1;
        if (best_tree(scores, nodes, single_root, crossing_cost, heads) < 0) return -1;
        scores += nodes * nodes;
        heads += nodes;
    }
    return 0;
}

void head_options(const float *scores, Sentences sentences, float *options) {
    for (Size s = 0; s < sentences.count; s++) {
        Size nodes = sentences.lengths[s] + 1;
        for (Size d = 1; d < nodes; d++, options += nodes) {
            for (Size h = 0; h < nodes; h++) options[h] = scores[h * nodes + d];
            options[d] = -INFINITY;
        }
        scores += nodes * nodes;
    }
}
