/* One time step of a batch of LSTMs, after the matrix products. */
#include "native.h"
#include "simd.h"

#define FLOATS_IN_CACHE_LINE 16

/* Sequence b reads inputs[sources[rows[b]]] and writes outputs[rows[b]].
   `recurrent` is overwritten. Gates lie side by side: input, forget, output, candidate. */
INLINE void lstm_step_body(const float *inputs, const int64_t *sources, const int64_t *rows,
                           float *recurrent, const float *bias, Size count, Size width,
                           float *cell, float *hidden, float *outputs, Size output_stride) {
    for (Size b = 0; b < count; b++) {
        const float *x = inputs + sources[rows[b]] * 4 * width;
        float *gates = recurrent + b * 4 * width, *c = cell + b * width, *h = hidden + b * width;
        float *out = outputs + rows[b] * output_stride;
        if (b + 1 < count) /* rows lie far apart, where the processor cannot foresee them */
            for (Size k = 0; k < 4 * width; k += FLOATS_IN_CACHE_LINE)
                PREFETCH(inputs + sources[rows[b + 1]] * 4 * width + k);
#pragma omp simd
        for (Size k = 0; k < 3 * width; k++) gates[k] = fast_sigmoid(x[k] + bias[k] + gates[k]);
#pragma omp simd
        for (Size k = 3 * width; k < 4 * width; k++)
            gates[k] = fast_tanh(x[k] + bias[k] + gates[k]);
#pragma omp simd
        for (Size k = 0; k < width; k++) {
            c[k] = gates[k] * gates[3 * width + k] + gates[width + k] * c[k];
            out[k] = h[k] = gates[2 * width + k] * fast_tanh(c[k]);
        }
    }
}

KERNEL(lstm_step,
       (const float *inputs, const int64_t *sources, const int64_t *rows, float *recurrent,
        const float *bias, Size count, Size width, float *cell, float *hidden, float *outputs,
        Size output_stride),
       (inputs, sources, rows, recurrent, bias, count, width, cell, hidden, outputs, output_stride))
