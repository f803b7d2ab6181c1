/* Matrix products in 8-bit integers; runtime/layers/quantized.py prepares the weights.
   Each input row has its own scale and the sums are exact, so no row affects another.

   AVX2 is fastest while it can add in 16 bits. In each span of SPAN_DEPTH inputs, a column keeps
   two such sums, called lanes: one for the first two of every four inputs, and one for the
   others. Inputs and weights are scaled until the product of their Euclidean norms in any lane
   fits 16 bits. By the Cauchy-Schwarz inequality, the lane's sum then fits too. */
#ifndef BPARSE_INT8_H
#define BPARSE_INT8_H

#include <math.h>

#include "native.h"

#define PANEL_COLUMNS 16
#define GROUP_DEPTH 4
#define SPAN_DEPTH 32
#define LANES 2
#define INPUT_NORM 205 /* before rounding, which adds 2 at most; quantized.py has the weights' */
#define ZERO 128       /* the byte that stands for 0, since the instructions want unsigned inputs */
#define BLOCK_ROWS 32  /* multiplied at a time: they and a panel stay in the first-level cache */

/* Padded with zeros to whole panels and to `depth` rows, which are whole spans. */
typedef struct {
    Size rows, depth, columns;
    const int8_t *panels;     /* [panel][group of rows][column in the panel][row in the group] */
    const int16_t *lane_sums; /* of the weights: [panel][span][column in the panel][lane] */
    const float *scales;      /* by column */
} Int8Matrix;

/* Up to BLOCK_ROWS rows of inputs. */
typedef struct {
    Size width, depth;
    uint8_t *bytes; /* [BLOCK_ROWS][depth] */
    float *padded;  /* room for one row and zeros after it */
    float steps[BLOCK_ROWS]; /* the value of one step, for each row */
} Int8Block;

int open_block(Int8Block *block, const Int8Matrix *matrix); /* close it even if this fails */
void close_block(Int8Block *block);
void quantize_row(const float *values, Int8Block *block, Size row);
/* outputs = max(floor, block * matrix + bias), for `count` rows; `bias` may be NULL. */
void multiply_block(const Int8Block *block, Size count, const Int8Matrix *matrix,
                    const float *bias, float floor, float *outputs);

/* The value of one step, from a row's largest magnitude and the largest sum of squares in a lane.
   It has a floor, since the squares of smaller values would vanish. */
static inline float input_step(float largest, float largest_lane) {
    float by_size = largest / 127.0f, by_norm = sqrtf(largest_lane) / INPUT_NORM;
    float step = by_size > by_norm ? by_size : by_norm;
    return step > 1e-18f ? step : 1e-18f;
}

/* Returns the value of one step. NaN, infinity and values past 1e18 give meaningless bytes. */
typedef float RowKernel(const float *values, Size depth, uint8_t *bytes);
RowKernel quantize_avx2;

/* These may also fill the sums of rows past `count`. */
typedef void PanelKernel(const uint8_t *rows, Size count, Size depth, const int8_t *panel,
                         const int16_t *lane_sums, int32_t sums[BLOCK_ROWS][PANEL_COLUMNS]);
PanelKernel multiply_panel_avx2, multiply_panel_vnni, multiply_panel_amx;
void open_tiles(void), close_tiles(void); /* around the calls of the AMX kernel */

int int8_product(const float *inputs, Size count, const Int8Matrix *matrix, const float *bias,
                 float floor, float *outputs);

typedef struct {
    const Int8Matrix *matrix; /* NULL if the inputs have been multiplied already */
    const Int8Matrix *recurrent;
    const float *bias;
    Size gate_count;
} Int8Lstm;

/* steps[time][sequence] is a row, or -1 once the sequence has ended; longer sequences come
   first. Row r reads inputs[sources[r]] and writes outputs[r]. */
int int8_lstm(const Int8Lstm *lstm, const float *inputs, const int64_t *sources,
              const int64_t *steps, Size times, Size sequences, float *outputs, Size output_stride);

#endif
