/* The 8-bit product of a block and a panel with AMX. Its sums equal those of AVX2. */
#include "int8.h"
#include "simd.h"

#ifdef HAVE_AMX_KERNEL
#include <immintrin.h>

#define AMX __attribute__((target("amx-tile,amx-int8,avx512f,avx512vnni")))
#define TILE_ROWS 16
#define TILE_DEPTH 64

/* The tiles, which the instructions want as literals. A last odd span has shallower ones. */
#define UPPER_SUMS 0
#define LOWER_SUMS 1
#define UPPER 2
#define LOWER 3
#define WEIGHTS 4
#define LAST_UPPER 5
#define LAST_LOWER 6
#define LAST_WEIGHTS 7

static const struct {
    uint8_t palette, reserved[15];
    uint16_t row_bytes[16];
    uint8_t rows[16];
} SHAPES = {.palette = 1,
            .row_bytes = {64, 64, 64, 64, 64, SPAN_DEPTH, SPAN_DEPTH, 64},
            .rows = {16, 16, 16, 16, 16, 16, 16, SPAN_DEPTH / GROUP_DEPTH}};

AMX void open_tiles(void) { _tile_loadconfig(&SHAPES); }
AMX void close_tiles(void) { _tile_release(); }

#define ADD_PRODUCTS(upper, lower, weights)                                       \
    do {                                                                          \
        _tile_loadd(weights, panel + k * PANEL_COLUMNS, PANEL_COLUMNS * GROUP_DEPTH); \
        _tile_loadd(upper, rows + k, depth);                                      \
        _tile_dpbusd(UPPER_SUMS, upper, weights);                                 \
        if (count <= TILE_ROWS) break;                                            \
        _tile_loadd(lower, rows + TILE_ROWS * depth + k, depth);                  \
        _tile_dpbusd(LOWER_SUMS, lower, weights);                                 \
    } while (0)

AMX void multiply_panel_amx(const uint8_t *rows, Size count, Size depth, const int8_t *panel,
                            const int16_t *lane_sums, int32_t sums[BLOCK_ROWS][PANEL_COLUMNS]) {
    _tile_zero(UPPER_SUMS);
    _tile_zero(LOWER_SUMS);
    Size k = 0;
    for (; k + TILE_DEPTH <= depth; k += TILE_DEPTH) ADD_PRODUCTS(UPPER, LOWER, WEIGHTS);
    if (k < depth) ADD_PRODUCTS(LAST_UPPER, LAST_LOWER, LAST_WEIGHTS);
    __m512i offsets = _mm512_setzero_si512(); /* what the inputs' ZERO has added */
    for (Size span = 0; span < depth / SPAN_DEPTH; span++) {
        __m512i own = _mm512_loadu_si512(lane_sums + span * PANEL_COLUMNS * LANES);
        offsets = _mm512_dpwssd_epi32(offsets, own, _mm512_set1_epi16(ZERO));
    }
    _tile_stored(UPPER_SUMS, sums, sizeof *sums);
    if (count > TILE_ROWS) _tile_stored(LOWER_SUMS, sums + TILE_ROWS, sizeof *sums);
    for (Size r = 0; r < count; r++)
        _mm512_storeu_si512(sums[r], _mm512_sub_epi32(_mm512_loadu_si512(sums[r]), offsets));
}
#endif
