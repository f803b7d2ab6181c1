/* Matrix products in 8-bit integers; runtime/layers/quantized.py prepares the weights.
   Each input row has its own scale and the sums are exact, so no row affects another.

   AVX2 is fastest while it can add in 16 bits. In each span of SPAN_DEPTH inputs, a column keeps
   two such sums, called lanes: one for the first two of every four inputs, and one for the
   others. Inputs and weights are scaled until the product of their Euclidean norms in any lane
   fits 16 bits. By the Cauchy-Schwarz inequality, the lane's sum then fits too. */
#ifndef BPARSE_INT8_H
#define BPARSE_INT8_H

#include <math.h>
#include <string.h>

#include "native.h"

#define PANEL_COLUMNS 16
#define GROUP_DEPTH 4
#define SPAN_DEPTH 32
#define LANES 2
#define INPUT_NORM 205 /* before rounding, which adds 2 at most; quantized.py has the weights' */
#define ZERO 128       /* the byte that stands for 0, since the instructions want unsigned inputs */
#define BLOCK_ROWS 32  /* multiplied at a time: they and a panel stay in the first-level cache */
#define DEPTH_UNIT 64  /* what AMX takes at a time, of each row */
#define BREADTH_UNIT (2 * PANEL_COLUMNS)

typedef struct {
    Size rows, columns;
    Size depth, breadth;      /* those two, padded with zeros to whole units */
    const int8_t *panels;     /* [panel][group of rows][column in the panel][row in the group] */
    const int16_t *lane_sums; /* of the weights: [panel][span][column in the panel][lane] */
    const int32_t *offsets;   /* by column: they take back what the inputs' ZERO adds */
    const float *scales;      /* by column */
} Int8Matrix;

/* Inputs, which are quantised once for all the matrices that read them. */
typedef struct {
    Size count, depth;
    uint8_t *bytes;
    float *steps; /* the value of one step, for each row */
} Int8Rows;

/* Up to BLOCK_ROWS rows of inputs, and their sums with a matrix. */
typedef struct {
    const Int8Matrix *matrix;
    uint8_t *memory;
    uint8_t *bytes; /* [BLOCK_ROWS][depth] */
    int32_t *sums;  /* [BLOCK_ROWS][breadth] */
    float steps[BLOCK_ROWS];
} Int8Block;

int open_block(Int8Block *block, const Int8Matrix *matrix);
void close_block(Int8Block *block);

static inline void put_row(Int8Block *block, Size place, const Int8Rows *rows, Size row) {
    Size depth = rows->depth;
    uint8_t *target = block->bytes + place * depth;
    const uint8_t *source = rows->bytes + row * depth;
    for (Size k = 0; k < depth; k += DEPTH_UNIT) memcpy(target + k, source + k, DEPTH_UNIT);
    block->steps[place] = rows->steps[row];
}

/* The value of one step, from a row's largest magnitude and the largest sum of squares in a lane.
   It has a floor, since the squares of smaller values would vanish. */
static inline float input_step(float largest, float largest_lane) {
    float by_size = largest / 127.0f, by_norm = sqrtf(largest_lane) / INPUT_NORM;
    float step = by_size > by_norm ? by_size : by_norm;
    return step > 1e-18f ? step : 1e-18f;
}

/* NaN, infinity and values past 1e18 give meaningless bytes. */
int quantize_rows(const float *values, Size width, const Int8Rows *rows);
/* For values that are as wide as the rows are deep. */
typedef void RowKernel(const float *values, const Int8Rows *rows);
RowKernel quantize_padded, quantize_avx2;

/* These may also fill the sums of rows past `count`. */
typedef void BlockKernel(const Int8Block *block, Size count);
BlockKernel multiply_block, multiply_avx2, multiply_vnni, multiply_amx, multiply_neon;

/* outputs = max(floor, inputs * matrix + bias) */
int int8_product(const Int8Rows *inputs, const Int8Matrix *matrix, const float *bias, float floor,
                 float *outputs);

typedef struct {
    const Int8Matrix *matrix, *recurrent;
    const float *bias;
    Size gate_count;
    float *outputs;
    Size output_stride;
} Int8Lstm;

/* steps[time][sequence] is a row, or -1 once the sequence has ended; longer sequences come
   first. Row r reads inputs[sources[r]] and adds to outputs[r]. */
int int8_lstm(const Int8Lstm *lstm, const Int8Rows *inputs, const int64_t *sources,
              const int64_t *steps, Size times, Size sequences);

#endif
