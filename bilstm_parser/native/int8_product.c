/* What all instruction sets share of the 8-bit product: scaling the inputs and the sums. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "int8.h"
#include "simd.h"

int open_block(Int8Block *block, const Int8Matrix *matrix) {
    *block = (Int8Block){.width = matrix->rows, .depth = matrix->depth};
    block->bytes = calloc(BLOCK_ROWS * block->depth + 1, 1);
    block->padded = calloc(block->depth + 1, sizeof(float));
    return block->bytes && block->padded ? 0 : -1;
}

void close_block(Int8Block *block) {
    free(block->bytes);
    free(block->padded);
}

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

void quantize_row(const float *values, Int8Block *block, Size row) {
    RowKernel *quantize = quantize_portable;
#ifdef HAVE_X86_KERNELS
    if (active_isa != ISA_PORTABLE) quantize = quantize_avx2;
#endif
    if (block->width < block->depth)
        values = memcpy(block->padded, values, block->width * sizeof *values);
    block->steps[row] = quantize(values, block->depth, block->bytes + row * block->depth);
}

static void multiply_panel_portable(const uint8_t *rows, Size count, Size depth,
                                    const int8_t *panel, const int16_t *lane_sums,
                                    int32_t sums[BLOCK_ROWS][PANEL_COLUMNS]) {
    (void)lane_sums;
    memset(sums, 0, count * sizeof *sums);
    for (Size r = 0; r < count; r++)
        for (Size k = 0; k < depth; k += GROUP_DEPTH)
            for (Size c = 0; c < PANEL_COLUMNS; c++)
                for (Size g = 0; g < GROUP_DEPTH; g++)
                    sums[r][c] += (rows[r * depth + k + g] - ZERO)
                                  * panel[k * PANEL_COLUMNS + c * GROUP_DEPTH + g];
}

static PanelKernel *panel_kernel(void) {
#ifdef HAVE_AMX_KERNEL
    if (active_isa == ISA_AMX) return multiply_panel_amx;
#endif
#ifdef HAVE_X86_KERNELS
    if (active_isa == ISA_AVX512_VNNI) return multiply_panel_vnni;
    if (active_isa != ISA_PORTABLE) return multiply_panel_avx2;
#endif
    return multiply_panel_portable;
}

INLINE void scale_sums(const int32_t *sums, Size count, const float *scales, float step,
                       const float *bias, float floor, float *restrict outputs) {
#pragma omp simd
    for (Size c = 0; c < count; c++) {
        float value = sums[c] * (scales[c] * step) + bias[c];
        outputs[c] = floor > value ? floor : value;
    }
}

INLINE void multiply_block_body(const Int8Block *block, Size count, const Int8Matrix *matrix,
                                const float *bias, float floor, float *outputs) {
    static const float no_bias[PANEL_COLUMNS];
    Size depth = matrix->depth, columns = matrix->columns;
    PanelKernel *multiply_panel = panel_kernel();
#ifdef HAVE_AMX_KERNEL
    if (multiply_panel == multiply_panel_amx) open_tiles();
#endif
    for (Size first = 0; first < columns; first += PANEL_COLUMNS) {
        _Alignas(64) int32_t sums[BLOCK_ROWS][PANEL_COLUMNS];
        multiply_panel(block->bytes, count, depth, matrix->panels + first * depth,
                       matrix->lane_sums + first * depth / SPAN_DEPTH * LANES, sums);
        const float *scales = matrix->scales + first, *own_bias = bias ? bias + first : no_bias;
        for (Size r = 0; r < count; r++) {
            float step = block->steps[r], *row = outputs + r * columns + first;
            if (first + PANEL_COLUMNS <= columns) /* a constant count unrolls */
                scale_sums(sums[r], PANEL_COLUMNS, scales, step, own_bias, floor, row);
            else
                scale_sums(sums[r], columns - first, scales, step, own_bias, floor, row);
        }
    }
#ifdef HAVE_AMX_KERNEL
    if (multiply_panel == multiply_panel_amx) close_tiles();
#endif
}

KERNEL(multiply_block,
       (const Int8Block *block, Size count, const Int8Matrix *matrix, const float *bias,
        float floor, float *outputs),
       (block, count, matrix, bias, floor, outputs))

int int8_product(const float *inputs, Size count, const Int8Matrix *matrix, const float *bias,
                 float floor, float *outputs) {
    Int8Block block;
    int status = open_block(&block, matrix);
    for (Size top = 0; !status && top < count; top += BLOCK_ROWS) {
        Size rows = count - top < BLOCK_ROWS ? count - top : BLOCK_ROWS;
        for (Size r = 0; r < rows; r++) quantize_row(inputs + (top + r) * matrix->rows, &block, r);
        multiply_block(&block, rows, matrix, bias, floor, outputs + top * matrix->columns);
    }
    close_block(&block);
    return status;
}
