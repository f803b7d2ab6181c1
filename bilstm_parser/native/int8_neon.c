/* The 8-bit product of a block with NEON's dot products. Its sums equal those of AVX2. */
#include "int8.h"
#include "simd.h"

#ifdef HAVE_NEON_KERNEL
#include <arm_neon.h>

#if defined(__ARM_FEATURE_DOTPROD)
#define DOT
#elif defined(__clang__)
#define DOT TARGET("dotprod")
#else
#define DOT TARGET("arch=armv8.2-a+dotprod")
#endif
#define TILE_ROWS 4   /* their sums fill half of the registers */
#define STEP_DEPTH 16 /* the inputs in one register: four groups */

typedef struct {
    int32x4_t a, b, c, d;
} Columns; /* those of a panel, in four registers */

/* The instruction takes signed inputs, so the sums need no offsets. */
DOT INLINE int8x16_t signed_inputs(const uint8_t *bytes) {
    return vreinterpretq_s8_u8(vsubq_u8(vld1q_u8(bytes), vdupq_n_u8(ZERO)));
}

/* Four columns by one of the four groups, whose number the instruction wants as a literal. */
#define ADD_GROUP(sums, group) \
    vdotq_laneq_s32(sums, vld1q_s8(weights + group * GROUP_DEPTH * PANEL_COLUMNS), inputs, group)

DOT INLINE int32x4_t add_groups(int32x4_t sums, int8x16_t inputs, const int8_t *weights) {
    return ADD_GROUP(ADD_GROUP(ADD_GROUP(ADD_GROUP(sums, 0), 1), 2), 3);
}

DOT INLINE Columns add_step(Columns sums, const uint8_t *bytes, const int8_t *weights) {
    int8x16_t inputs = signed_inputs(bytes);
    return (Columns){add_groups(sums.a, inputs, weights), add_groups(sums.b, inputs, weights + 16),
                     add_groups(sums.c, inputs, weights + 32),
                     add_groups(sums.d, inputs, weights + 48)};
}

DOT INLINE void store(int32_t *sums, Columns columns) {
    vst1q_s32(sums, columns.a);
    vst1q_s32(sums + 4, columns.b);
    vst1q_s32(sums + 8, columns.c);
    vst1q_s32(sums + 12, columns.d);
}

DOT INLINE void multiply_tile(const Int8Block *block, Size top, Size first) {
    const Int8Matrix *matrix = block->matrix;
    Size depth = matrix->depth, breadth = matrix->breadth;
    const uint8_t *rows = block->bytes + top * depth;
    int32x4_t zero = vdupq_n_s32(0);
    Columns a = {zero, zero, zero, zero}, b = a, c = a, d = a;
    for (Size k = 0; k < matrix->rows; k += STEP_DEPTH) {
        const int8_t *weights = matrix->panels + first * depth + k * PANEL_COLUMNS;
        a = add_step(a, rows + k, weights);
        b = add_step(b, rows + depth + k, weights);
        c = add_step(c, rows + 2 * depth + k, weights);
        d = add_step(d, rows + 3 * depth + k, weights);
    }
    int32_t *sums = block->sums + top * breadth + first;
    store(sums, a);
    store(sums + breadth, b);
    store(sums + 2 * breadth, c);
    store(sums + 3 * breadth, d);
}

DOT void multiply_neon(const Int8Block *block, Size count) {
    for (Size first = 0; first < block->matrix->columns; first += PANEL_COLUMNS)
        for (Size top = 0; top < count; top += TILE_ROWS) multiply_tile(block, top, first);
}
#endif
