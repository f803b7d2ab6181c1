/* One time step of a batch of LSTMs, after the matrix products. */
#include "native.h"
#include "simd.h"

#define FLOATS_IN_CACHE_LINE 16

/* Sequence b reads inputs[sources[b]] and writes outputs[rows[b]]. `recurrent` is
   overwritten. Gates lie side by side: input, forget, output, candidate. With three, the
   forget gate is left out, and is 1 - input. */
INLINE void lstm_step_body(const float *inputs, const int64_t *sources, const int64_t *rows,
                           float *recurrent, const float *bias, Size count, Size width,
                           Size gate_count, float *cell, float *hidden, float *outputs,
                           Size output_stride) {
    Size all = gate_count * width, last = all - width;
    for (Size b = 0; b < count; b++) {
        const float *x = inputs + sources[b] * all;
        float *gates = recurrent + b * all, *c = cell + b * width, *h = hidden + b * width;
        float *out = outputs + rows[b] * output_stride;
        if (b + 1 < count) { /* rows lie far apart, where the processor cannot foresee them */
            for (Size k = 0; k < all; k += FLOATS_IN_CACHE_LINE)
                PREFETCH(inputs + sources[b + 1] * all + k);
            for (Size k = 0; k < width; k += FLOATS_IN_CACHE_LINE)
                PREFETCH(outputs + rows[b + 1] * output_stride + k);
        }
#pragma omp simd
        for (Size k = 0; k < last; k++) gates[k] = fast_sigmoid(x[k] + bias[k] + gates[k]);
#pragma omp simd
        for (Size k = last; k < all; k++) gates[k] = fast_tanh(x[k] + bias[k] + gates[k]);
        float kept = gate_count == 3, sign = gate_count == 3 ? -1.0f : 1.0f;
        const float *forget = gates + (gate_count - 3) * width;
#pragma omp simd
        for (Size k = 0; k < width; k++) {
            c[k] = gates[k] * gates[last + k] + (kept + sign * forget[k]) * c[k];
            out[k] = h[k] = gates[last - width + k] * fast_tanh(c[k]);
        }
    }
}

KERNEL(lstm_step,
       (const float *inputs, const int64_t *sources, const int64_t *rows, float *recurrent,
        const float *bias, Size count, Size width, Size gate_count, float *cell, float *hidden,
        float *outputs, Size output_stride),
       (inputs, sources, rows, recurrent, bias, count, width, gate_count, cell, hidden, outputs,
        output_stride))
