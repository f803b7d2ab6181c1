/* The 8-bit product of a block and a panel with AVX-512 VNNI. Its sums equal those of AVX2. */
#include "int8.h"
#include "simd.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#include <string.h>

#define VNNI __attribute__((target("avx512f,avx512vnni")))
#define TILE_ROWS 8 /* enough independent sums to hide the instruction's latency */

VNNI INLINE __m512i add_group(__m512i totals, const uint8_t *group, __m512i weights) {
    int32_t bytes;
    memcpy(&bytes, group, sizeof bytes);
    return _mm512_dpbusd_epi32(totals, _mm512_set1_epi32(bytes), weights);
}

VNNI void multiply_panel_vnni(const uint8_t *rows, Size count, Size depth, const int8_t *panel,
                              const int16_t *lane_sums, int32_t sums[BLOCK_ROWS][PANEL_COLUMNS]) {
    __m512i start = _mm512_setzero_si512();
    for (Size span = 0; span < depth / SPAN_DEPTH; span++) {
        __m512i own = _mm512_loadu_si512(lane_sums + span * PANEL_COLUMNS * LANES);
        start = _mm512_dpwssd_epi32(start, own, _mm512_set1_epi16(-ZERO));
    }
    for (Size top = 0; top < count; top += TILE_ROWS) {
        __m512i totals[TILE_ROWS];
#pragma GCC unroll 8
        for (Size r = 0; r < TILE_ROWS; r++) totals[r] = start;
        for (Size k = 0; k < depth; k += GROUP_DEPTH) {
            __m512i weights = _mm512_loadu_si512(panel + k * PANEL_COLUMNS);
#pragma GCC unroll 8
            for (Size r = 0; r < TILE_ROWS; r++)
                totals[r] = add_group(totals[r], rows + (top + r) * depth + k, weights);
        }
#pragma GCC unroll 8
        for (Size r = 0; r < TILE_ROWS; r++) _mm512_storeu_si512(sums[top + r], totals[r]);
    }
}
#endif
