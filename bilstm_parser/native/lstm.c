/* One time step of a batch of LSTMs, after the matrix products. */
#include "native.h"
#include "simd.h"

/* Sequence b reads inputs[rows[b]] and writes outputs[rows[b]].
   Gates lie side by side: input, forget, output, candidate. */
INLINE void lstm_step_body(const float *inputs, const int64_t *rows, const float *recurrent,
                           Size count, Size width, float *cell, float *hidden, float *outputs,
                           Size output_stride) {
    for (Size b = 0; b < count; b++) {
        const float *x = inputs + rows[b] * 4 * width, *r = recurrent + b * 4 * width;
        float *c = cell + b * width, *h = hidden + b * width;
        float *out = outputs + rows[b] * output_stride;
#pragma omp simd
        for (Size k = 0; k < width; k++)
            c[k] = fast_sigmoid(x[k] + r[k]) * fast_tanh(x[3 * width + k] + r[3 * width + k])
                   + fast_sigmoid(x[width + k] + r[width + k]) * c[k];
#pragma omp simd
        for (Size k = 0; k < width; k++)
            out[k] = h[k] = fast_sigmoid(x[2 * width + k] + r[2 * width + k]) * fast_tanh(c[k]);
    }
}

KERNEL(lstm_step,
       (const float *inputs, const int64_t *rows, const float *recurrent, Size count, Size width,
        float *cell, float *hidden, float *outputs, Size output_stride),
       (inputs, rows, recurrent, count, width, cell, hidden, outputs, output_stride))
