/* An LSTM's step from the sums of its gates, for float32 and 8 bits alike. */
#ifndef BPARSE_LSTM_CELL_H
#define BPARSE_LSTM_CELL_H

#include "native.h"
#include "simd.h"

/* Division is the slowest step, so two fractions are multiplied before it. */
INLINE float product(Fraction a, Fraction b) { return a.top * b.top / (a.bottom * b.bottom); }

typedef Fraction Tanh(float x);

INLINE Fraction sigmoid(Tanh *tanh_of, float x) {
    Fraction half = tanh_of(0.5f * x);
    return (Fraction){half.top + half.bottom, 2.0f * half.bottom};
}

/* Gates lie side by side: input, forget, output, candidate. With three, the forget gate is left
   out, and is 1 - input. The new hidden state is also added to `sums`. */
INLINE void advance_cell(Tanh *tanh_of, const float *gates, Size gate_count, Size width,
                         float *cell, float *hidden, float *sums) {
    const float *candidate = gates + (gate_count - 1) * width, *output = candidate - width;
    if (gate_count == 3) {
#pragma omp simd
        for (Size k = 0; k < width; k++) {
            Fraction change = tanh_of(candidate[k]);
            change.top -= cell[k] * change.bottom;
            cell[k] += product(sigmoid(tanh_of, gates[k]), change);
        }
    } else {
#pragma omp simd
        for (Size k = 0; k < width; k++)
            cell[k] = product(sigmoid(tanh_of, gates[width + k]), (Fraction){cell[k], 1.0f})
                      + product(sigmoid(tanh_of, gates[k]), tanh_of(candidate[k]));
    }
#pragma omp simd
    for (Size k = 0; k < width; k++) {
        hidden[k] = product(sigmoid(tanh_of, output[k]), tanh_of(cell[k]));
        sums[k] += hidden[k];
    }
}

#endif
