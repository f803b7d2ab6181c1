/* A matrix product in 8-bit integers; runtime/quantized.py prepares the weights.
   Each input row has its own scale and the sums are exact, so no row affects another. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "native.h"
#include "simd.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#endif

#define TILE_ROWS 4
#define BLOCK_ROWS 64 /* quantised at a time: they and a panel stay in the first-level cache */
#define ZERO 128      /* the byte that stands for 0, since the instruction wants unsigned inputs */

typedef int32_t Tile[TILE_ROWS][PANEL_COLUMNS];

/* Returns the value of one step. NaN and infinity give meaningless bytes, but no fault. */
INLINE float quantize_row(const float *row, Size width, uint8_t *restrict bytes) {
    int32_t largest_bits = 0; /* without their signs, floats order as their bits do */
#pragma omp simd reduction(max : largest_bits)
    for (Size k = 0; k < width; k++) {
        int32_t bits;
        memcpy(&bits, row + k, sizeof bits);
        bits &= INT32_MAX;
        largest_bits = bits > largest_bits ? bits : largest_bits;
    }
    float largest;
    memcpy(&largest, &largest_bits, sizeof largest);
    if (!(largest > 1e-30f && isfinite(largest))) {
        memset(bytes, ZERO, width);
        return largest;
    }
    float steps = 127.0f / largest;
    for (Size k = 0; k < width; k++) bytes[k] = (uint8_t)(int32_t)(row[k] * steps + (ZERO + 0.5f));
    return largest / 127.0f;
}

static void multiply_portable(const uint8_t *rows, Size depth, const int8_t *panel, Tile sums) {
    memset(sums, 0, sizeof(Tile));
    for (Size r = 0; r < TILE_ROWS; r++)
        for (Size k = 0; k < depth; k += GROUP_DEPTH)
            for (Size c = 0; c < PANEL_COLUMNS; c++)
                for (Size g = 0; g < GROUP_DEPTH; g++)
                    sums[r][c] +=
                        rows[r * depth + k + g] * panel[k * PANEL_COLUMNS + c * GROUP_DEPTH + g];
}

#ifdef HAVE_X86_KERNELS
#define AVX2 __attribute__((target("avx2")))

typedef struct {
    __m256i left, right;
} Columns; /* those of a panel, in two registers */

/* The weights are scaled so that the 16-bit sum of two products cannot saturate. */
AVX2 INLINE Columns add_group(Columns totals, const uint8_t *group, Columns weights) {
    int32_t bytes;
    memcpy(&bytes, group, sizeof bytes);
    __m256i inputs = _mm256_set1_epi32(bytes), ones = _mm256_set1_epi16(1);
    __m256i left = _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights.left), ones);
    __m256i right = _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights.right), ones);
    left = _mm256_add_epi32(totals.left, left);
    right = _mm256_add_epi32(totals.right, right);
    __asm__("" : "+x"(left), "+x"(right)); /* or GCC copies every total on every turn */
    return (Columns){left, right};
}

AVX2 INLINE void store(Columns totals, int32_t *sums) {
    _mm256_storeu_si256((__m256i *)sums, totals.left);
    _mm256_storeu_si256((__m256i *)sums + 1, totals.right);
}

/* Four variables and not an array, which GCC would keep in memory. */
AVX2 static void multiply_avx2(const uint8_t *rows, Size depth, const int8_t *panel, Tile sums) {
    Columns a = {_mm256_setzero_si256(), _mm256_setzero_si256()}, b = a, c = a, d = a;
    for (Size k = 0; k < depth; k += GROUP_DEPTH) {
        const __m256i *group = (const __m256i *)(panel + k * PANEL_COLUMNS);
        Columns weights = {_mm256_loadu_si256(group), _mm256_loadu_si256(group + 1)};
        a = add_group(a, rows + k, weights);
        b = add_group(b, rows + depth + k, weights);
        c = add_group(c, rows + 2 * depth + k, weights);
        d = add_group(d, rows + 3 * depth + k, weights);
    }
    store(a, sums[0]);
    store(b, sums[1]);
    store(c, sums[2]);
    store(d, sums[3]);
}
#endif

INLINE void multiply(const uint8_t *rows, Size depth, const int8_t *panel, Tile sums) {
#ifdef HAVE_X86_KERNELS
    if (active_isa != ISA_PORTABLE) {
        multiply_avx2(rows, depth, panel, sums);
        return;
    }
#endif
    multiply_portable(rows, depth, panel, sums);
}

INLINE void scale_sums(const int32_t *sums, Size count, const Int8Matrix *matrix, Size first,
                       float step, float *restrict outputs) {
    const float *scales = matrix->scales + first;
    const int32_t *column_sums = matrix->column_sums + first;
#pragma omp simd
    for (Size c = 0; c < count; c++) /* unsigned, so that no sums whatever can overflow */
        outputs[c] = (int32_t)(sums[c] - ZERO * (uint32_t)column_sums[c]) * (scales[c] * step);
}

INLINE void int8_block_body(const float *inputs, Size count, const Int8Matrix *matrix,
                            uint8_t *bytes, float *outputs) {
    Size depth = matrix->depth, columns = matrix->columns;
    float steps[BLOCK_ROWS];
    for (Size r = 0; r < count; r++)
        steps[r] = quantize_row(inputs + r * matrix->rows, matrix->rows, bytes + r * depth);
    for (Size first = 0; first < columns; first += PANEL_COLUMNS)
        for (Size top = 0; top < count; top += TILE_ROWS) {
            Tile sums;
            multiply(bytes + top * depth, depth, matrix->panels + first * depth, sums);
            for (Size r = top; r < top + TILE_ROWS && r < count; r++) {
                float *row = outputs + r * columns + first;
                if (first + PANEL_COLUMNS <= columns) /* a constant count unrolls */
                    scale_sums(sums[r - top], PANEL_COLUMNS, matrix, first, steps[r], row);
                else
                    scale_sums(sums[r - top], columns - first, matrix, first, steps[r], row);
            }
        }
}

KERNEL(int8_block,
       (const float *inputs, Size count, const Int8Matrix *matrix, uint8_t *bytes, float *outputs),
       (inputs, count, matrix, bytes, outputs))

int int8_product(const float *inputs, Size count, const Int8Matrix *matrix, float *outputs) {
    uint8_t *bytes = calloc(BLOCK_ROWS * matrix->depth + 1, 1);
    if (!bytes) return -1;
    for (Size top = 0; top < count; top += BLOCK_ROWS)
        int8_block(inputs + top * matrix->rows, count - top < BLOCK_ROWS ? count - top : BLOCK_ROWS,
                   matrix, bytes, outputs + top * matrix->columns);
    free(bytes);
    return 0;
}
