/* The 8-bit product of a block with AVX-512 VNNI. Its sums equal those of AVX2. */
#include "int8.h"
#include "simd.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#include <string.h>

#define VNNI TARGET("avx512f,avx512vnni")
#define TILE_ROWS 8 /* with two panels, enough independent sums to hide the instruction's latency */

/* `rows` is a constant, so that the loops over them unroll. */
VNNI INLINE void multiply_tile(const Int8Block *block, Size top, Size rows, Size first) {
    const Int8Matrix *matrix = block->matrix;
    Size depth = matrix->depth;
    const int8_t *panels = matrix->panels + first * depth;
    __m512i left[TILE_ROWS], right[TILE_ROWS];
#pragma GCC unroll 8
    for (Size r = 0; r < rows; r++) {
        left[r] = _mm512_loadu_si512(matrix->offsets + first);
        right[r] = _mm512_loadu_si512(matrix->offsets + first + PANEL_COLUMNS);
    }
    for (Size k = 0; k < matrix->rows; k += GROUP_DEPTH) {
        __m512i left_weights = _mm512_loadu_si512(panels + k * PANEL_COLUMNS);
        __m512i right_weights = _mm512_loadu_si512(panels + (depth + k) * PANEL_COLUMNS);
#pragma GCC unroll 8
        for (Size r = 0; r < rows; r++) {
            int32_t bytes;
            memcpy(&bytes, block->bytes + (top + r) * depth + k, sizeof bytes);
            left[r] = _mm512_dpbusd_epi32(left[r], _mm512_set1_epi32(bytes), left_weights);
            right[r] = _mm512_dpbusd_epi32(right[r], _mm512_set1_epi32(bytes), right_weights);
        }
    }
#pragma GCC unroll 8
    for (Size r = 0; r < rows; r++) {
        int32_t *sums = block->sums + (top + r) * matrix->breadth + first;
        _mm512_storeu_si512(sums, left[r]);
        _mm512_storeu_si512(sums + PANEL_COLUMNS, right[r]);
    }
}

VNNI void multiply_vnni(const Int8Block *block, Size count) {
    for (Size first = 0; first < block->matrix->breadth; first += BREADTH_UNIT)
        for (Size top = 0; top < count; top += TILE_ROWS) {
            if (count - top > TILE_ROWS / 2) multiply_tile(block, top, TILE_ROWS, first);
            else multiply_tile(block, top, TILE_ROWS / 2, first);
        }
}
#endif
