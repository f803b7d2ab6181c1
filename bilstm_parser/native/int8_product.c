/* What all instruction sets share of the 8-bit product: scaling the inputs and the sums. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "int8.h"
#include "simd.h"

#define FEW_ROWS 8 /* they stay in the first-level cache while they are read twice */

int open_block(Int8Block *block, const Int8Matrix *matrix) {
    Size bytes = BLOCK_ROWS * matrix->depth, sums = BLOCK_ROWS * matrix->breadth;
    *block = (Int8Block){.matrix = matrix};
    if (!(block->memory = calloc(bytes + sums * sizeof(int32_t) + CACHE_LINE, 1))) return -1;
    block->bytes = at_cache_line(block->memory);
    block->sums = (int32_t *)(block->bytes + bytes);
    return 0;
}

void close_block(Int8Block *block) { free(block->memory); }

static float quantize_portable(const float *values, Size depth, uint8_t *bytes) {
    float largest = 0.0f, largest_lane = 0.0f;
    for (const float *span = values; span < values + depth; span += SPAN_DEPTH) {
        float lanes[LANES] = {0};
        for (Size k = 0; k < SPAN_DEPTH; k++) {
            lanes[k / 2 % LANES] += span[k] * span[k];
            largest = fmaxf(largest, fabsf(span[k]));
        }
        largest_lane = fmaxf(largest_lane, fmaxf(lanes[0], lanes[1]));
    }
    float step = input_step(largest, largest_lane), per_step = 1.0f / step;
    for (Size k = 0; k < depth; k++) /* the bounds only serve NaN and infinity */
        bytes[k] = (uint8_t)fminf(fmaxf(rintf(values[k] * per_step) + ZERO, 0), UINT8_MAX);
    return step;
}

void quantize_padded(const float *values, const Int8Rows *rows) {
#ifdef HAVE_X86_KERNELS
    if (active_isa != ISA_PORTABLE) {
        quantize_avx2(values, rows);
        return;
    }
#endif
    for (Size r = 0, depth = rows->depth; r < rows->count; r++)
        rows->steps[r] = quantize_portable(values + r * depth, depth, rows->bytes + r * depth);
}

int quantize_rows(const float *values, Size width, const Int8Rows *rows) {
    Size depth = rows->depth;
    float *padded = calloc(FEW_ROWS * depth + 1, sizeof *padded);
    if (!padded) return -1;
    for (Size top = 0; top < rows->count; top += FEW_ROWS) {
        Size count = rows->count - top < FEW_ROWS ? rows->count - top : FEW_ROWS;
        const float *own = values + top * width;
        for (Size r = 0; r < count && width < depth; r++)
            memcpy(padded + r * depth, own + r * width, width * sizeof *own);
        Int8Rows few = {count, depth, rows->bytes + top * depth, rows->steps + top};
        quantize_padded(width < depth ? padded : own, &few);
    }
    free(padded);
    return 0;
}

static void multiply_portable(const Int8Block *block, Size count) {
    const Int8Matrix *matrix = block->matrix;
    for (Size r = 0; r < count; r++) {
        const uint8_t *row = block->bytes + r * matrix->depth;
        for (Size first = 0; first < matrix->columns; first += PANEL_COLUMNS) {
            const int8_t *panel = matrix->panels + first * matrix->depth;
            int32_t sums[PANEL_COLUMNS] = {0};
            for (Size k = 0; k < matrix->rows; k += GROUP_DEPTH)
                for (Size c = 0; c < PANEL_COLUMNS; c++)
                    for (Size g = 0; g < GROUP_DEPTH; g++)
                        sums[c] += (row[k + g] - ZERO)
                                   * panel[k * PANEL_COLUMNS + c * GROUP_DEPTH + g];
            memcpy(block->sums + r * matrix->breadth + first, sums, sizeof sums);
        }
    }
}

void multiply_block(const Int8Block *block, Size count) {
    BlockKernel *multiply = multiply_portable;
#ifdef HAVE_X86_KERNELS
    if (active_isa >= ISA_AVX2) multiply = multiply_avx2;
    if (active_isa >= ISA_AVX512_VNNI) multiply = multiply_vnni;
#endif
#ifdef HAVE_AMX_KERNEL
    if (active_isa >= ISA_AMX) multiply = multiply_amx;
#endif
#ifdef HAVE_NEON_KERNEL
    if (active_isa == ISA_NEON_DOT) multiply = multiply_neon;
#endif
    multiply(block, count);
}

INLINE void scale_sums_body(const Int8Block *block, Size count, const float *bias, float floor,
                            float *outputs) {
    Size columns = block->matrix->columns;
    const float *scales = block->matrix->scales;
    for (Size r = 0; r < count; r++) {
        const int32_t *sums = block->sums + r * block->matrix->breadth;
        float step = block->steps[r], *row = outputs + r * columns;
#pragma omp simd
        for (Size c = 0; c < columns; c++) {
            float value = sums[c] * (scales[c] * step) + bias[c];
            row[c] = floor > value ? floor : value;
        }
    }
}

KERNEL(scale_sums,
       (const Int8Block *block, Size count, const float *bias, float floor, float *outputs),
       (block, count, bias, floor, outputs))

int int8_product(const Int8Rows *inputs, const Int8Matrix *matrix, const float *bias, float floor,
                 float *outputs) {
    Int8Block block;
    if (open_block(&block, matrix) < 0) return -1;
    for (Size top = 0; top < inputs->count; top += BLOCK_ROWS) {
        Size count = inputs->count - top < BLOCK_ROWS ? inputs->count - top : BLOCK_ROWS;
        for (Size r = 0; r < count; r++) put_row(&block, r, inputs, top + r);
        multiply_block(&block, count);
        scale_sums(&block, count, bias, floor, outputs + top * matrix->columns);
    }
    close_block(&block);
    return 0;
}
