/* All arc scores of a sentence under the biaffine scorer. */
#include "native.h"
#include "simd.h"

INLINE void score_biaffine_body(const Biaffine *parts, float *scores) {
    Size nodes = parts->nodes, width = parts->width, bins = parts->bin_count;
    for (Size h = 0; h < nodes; h++)
        for (Size d = 0; d < nodes; d++) {
            const float *head = parts->head + h * width, *dependent = parts->dependent + d * width;
            float sum = 0.0f;
#pragma omp simd reduction(+ : sum)
            for (Size k = 0; k < width; k++) sum += head[k] * dependent[k];
            int64_t bin = parts->bins[d - h];
            scores[h * nodes + d] = sum + parts->head_distance[h * bins + bin]
                                    + parts->dependent_distance[d * bins + bin];
        }
}

KERNEL(score_biaffine, (const Biaffine *parts, float *scores), (parts, scores))
