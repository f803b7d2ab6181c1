/* For each row of scores, the first best column among those that its mask allows. */
#include <float.h>
#include <math.h>

#include "native.h"
#include "simd.h"

/* An allowed score beats a barred one even if it is NaN or minus infinity. */
INLINE float masked(float score, int8_t allowed) {
    float finite = score > -FLT_MAX ? score : -FLT_MAX;
    return allowed ? finite : -INFINITY;
}

INLINE void best_in_mask_body(const float *scores, Size count, Size columns, const int8_t *masks,
                              const int64_t *mask_of, int64_t *best) {
    for (Size r = 0; r < count; r++) {
        const float *row = scores + r * columns;
        const int8_t *mask = masks + mask_of[r] * columns;
        float highest = -INFINITY;
#pragma omp simd reduction(max : highest)
        for (Size c = 0; c < columns; c++) {
            float score = masked(row[c], mask[c]);
            highest = score > highest ? score : highest;
        }
        Size c = 0;
        while (c < columns - 1 && masked(row[c], mask[c]) != highest) c++;
        best[r] = c;
    }
}

KERNEL(best_in_mask,
       (const float *scores, Size count, Size columns, const int8_t *masks, const int64_t *mask_of,
        int64_t *best),
       (scores, count, columns, masks, mask_of, best))
