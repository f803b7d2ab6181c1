/* One time step of a batch of LSTMs, after the matrix products. */
#include "lstm_cell.h"

/* Sequence b reads inputs[sources[b]] and adds to outputs[rows[b]]. `recurrent` is overwritten. */
INLINE void lstm_step_body(const float *inputs, const int64_t *sources, const int64_t *rows,
                           float *recurrent, const float *bias, Size count, Size width,
                           Size gate_count, float *cell, float *hidden, float *outputs,
                           Size output_stride) {
    Size all = gate_count * width;
    for (Size b = 0; b < count; b++) {
        const float *x = inputs + sources[b] * all;
        float *gates = recurrent + b * all, *sums = outputs + rows[b] * output_stride;
        prefetch_floats(sums, width);
        if (b + 1 < count) prefetch_floats(inputs + sources[b + 1] * all, all);
#pragma omp simd
        for (Size k = 0; k < all; k++) gates[k] += x[k] + bias[k];
        advance_cell(tanh_fraction, gates, gate_count, width, cell + b * width, hidden + b * width,
                     sums);
    }
}

KERNEL(lstm_step,
       (const float *inputs, const int64_t *sources, const int64_t *rows, float *recurrent,
        const float *bias, Size count, Size width, Size gate_count, float *cell, float *hidden,
        float *outputs, Size output_stride),
       (inputs, sources, rows, recurrent, bias, count, width, gate_count, cell, hidden, outputs,
        output_stride))
