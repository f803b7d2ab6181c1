/* sums[i] += table[rows[i][slot]] over all slots, with no temporary. Negative rows are skipped. */
#include "native.h"
#include "simd.h"

INLINE void add_rows_body(const float *table, const int64_t *rows, Size count, Size slots,
                          Size width, float *sums) {
    for (Size i = 0; i < count; i++) {
        float *sum = sums + i * width;
        for (Size slot = 0; slot < slots; slot++) {
            int64_t row = rows[i * slots + slot];
            int64_t later = i + 1 < count ? rows[(i + 1) * slots + slot] : -1;
            if (later >= 0) prefetch_floats(table + later * width, width);
            if (row < 0) continue;
#pragma omp simd
            for (Size k = 0; k < width; k++) sum[k] += table[row * width + k];
        }
    }
}

KERNEL(add_rows,
       (const float *table, const int64_t *rows, Size count, Size slots, Size width, float *sums),
       (table, rows, count, slots, width, sums))
