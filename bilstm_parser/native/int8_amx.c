/* The 8-bit product of a block with AMX. Its sums equal those of AVX2. */
#include "int8.h"
#include "simd.h"

#ifdef HAVE_AMX_KERNEL
#include <immintrin.h>

#define AMX TARGET("amx-tile,amx-int8")
#define TILE_ROWS 16
#define ROW_BYTES 64

/* The tiles, which the instructions want as literals. Four hold sums. */
#define UPPER_LEFT 0
#define UPPER_RIGHT 1
#define LOWER_LEFT 2
#define LOWER_RIGHT 3
#define UPPER 4
#define LOWER 5
#define LEFT 6
#define RIGHT 7

static const struct {
    uint8_t palette, reserved[15];
    uint16_t row_bytes[16];
    uint8_t rows[16];
} SHAPES = {.palette = 1,
            .row_bytes = {64, 64, 64, 64, 64, 64, 64, 64},
            .rows = {16, 16, 16, 16, 16, 16, 16, 16}};

AMX void multiply_amx(const Int8Block *block, Size count) {
    const Int8Matrix *matrix = block->matrix;
    Size depth = matrix->depth, breadth = matrix->breadth, stride = breadth * sizeof(int32_t);
    const uint8_t *upper = block->bytes, *lower = upper + TILE_ROWS * depth;
    int has_lower = count > TILE_ROWS;
    _tile_loadconfig(&SHAPES);
    for (Size first = 0; first < breadth; first += BREADTH_UNIT) {
        const int8_t *left = matrix->panels + first * depth, *right = left + PANEL_COLUMNS * depth;
        const int32_t *offsets = matrix->offsets + first;
        _tile_loadd(UPPER_LEFT, offsets, 0); /* with no stride, every row gets the same */
        _tile_loadd(UPPER_RIGHT, offsets + PANEL_COLUMNS, 0);
        _tile_loadd(LOWER_LEFT, offsets, 0);
        _tile_loadd(LOWER_RIGHT, offsets + PANEL_COLUMNS, 0);
        for (Size k = 0; k < depth; k += DEPTH_UNIT) {
            /* Streamed, so that the weights do not push the rows out of the cache. */
            _tile_stream_loadd(LEFT, left + k * PANEL_COLUMNS, ROW_BYTES);
            _tile_loadd(UPPER, upper + k, depth);
            _tile_dpbusd(UPPER_LEFT, UPPER, LEFT);
            _tile_stream_loadd(RIGHT, right + k * PANEL_COLUMNS, ROW_BYTES);
            _tile_dpbusd(UPPER_RIGHT, UPPER, RIGHT);
            if (!has_lower) continue;
            _tile_loadd(LOWER, lower + k, depth);
            _tile_dpbusd(LOWER_LEFT, LOWER, LEFT);
            _tile_dpbusd(LOWER_RIGHT, LOWER, RIGHT);
        }
        int32_t *sums = block->sums + first;
        _tile_stored(UPPER_LEFT, sums, stride);
        _tile_stored(UPPER_RIGHT, sums + PANEL_COLUMNS, stride);
        if (!has_lower) continue;
        _tile_stored(LOWER_LEFT, sums + TILE_ROWS * breadth, stride);
        _tile_stored(LOWER_RIGHT, sums + TILE_ROWS * breadth + PANEL_COLUMNS, stride);
    }
    _tile_release();
}
#endif
