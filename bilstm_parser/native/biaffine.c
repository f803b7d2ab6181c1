/* The arc scores of a batch under the biaffine scorer. */
#include <math.h>
#include <stdlib.h>

#include "native.h"
#include "simd.h"

#define STRIP 16  /* dependents, whose sums with a head stay in registers */
#define AT_ONCE 6 /* heads: they share the loads of the strip */

/* `strip` is [unit][dependent], from the dependent `first` on. */
INLINE void score_strip(const Biaffine *parts, Size nodes, const float *strip, Size first, Size end,
                        float *scores) {
    Size width = parts->width, bins = parts->bin_count;
    for (Size top = 0; top < nodes; top += AT_ONCE) {
        const float *heads[AT_ONCE];
        for (Size i = 0; i < AT_ONCE; i++)
            heads[i] = parts->head + (top + i < nodes ? top + i : top) * width;
        float sums[AT_ONCE][STRIP] = {{0}};
        for (Size k = 0; k < width; k++)
#pragma GCC unroll 6
            for (Size i = 0; i < AT_ONCE; i++)
#pragma omp simd
                for (Size d = 0; d < STRIP; d++) sums[i][d] += heads[i][k] * strip[k * STRIP + d];
        for (Size h = top; h < top + AT_ONCE && h < nodes; h++)
            for (Size d = first; d < end; d++) {
                int64_t bin = parts->bins[d - h];
                float sum = sums[h - top][d - first] + parts->head_distance[h * bins + bin];
                scores[h * nodes + d] = sum + parts->dependent_distance[d * bins + bin];
            }
    }
}

INLINE void score_sentences_body(Biaffine parts, Sentences sentences, float *strip, float *scores) {
    for (Size s = 0; s < sentences.count; s++) {
        Size nodes = sentences.lengths[s] + 1;
        for (Size first = 0; first < nodes; first += STRIP) {
            Size end = first + STRIP < nodes ? first + STRIP : nodes;
            for (Size d = first; d < end; d++)
                for (Size k = 0; k < parts.width; k++)
                    strip[k * STRIP + d - first] = parts.dependent[d * parts.width + k];
            score_strip(&parts, nodes, strip, first, end, scores);
        }
        parts.head += nodes * parts.width;
        parts.dependent += nodes * parts.width;
        parts.head_distance += nodes * parts.bin_count;
        parts.dependent_distance += nodes * parts.bin_count;
        scores += nodes * nodes;
    }
}

KERNEL(score_sentences, (Biaffine parts, Sentences sentences, float *strip, float *scores),
       (parts, sentences, strip, scores))

int score_biaffine(const Biaffine *parts, Sentences sentences, float *scores) {
    uint8_t *memory = calloc(parts->width + 1, STRIP * sizeof(float));
    if (!memory) return -1;
    score_sentences(*parts, sentences, (float *)at_cache_line(memory), scores);
    free(memory);
    return 0;
}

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
