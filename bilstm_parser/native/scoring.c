/* The hidden and output layer of the arc and sibling MLP, from per-word projections. */
#include "native.h"
#include "simd.h"

/* scores[r] = output . tanh(base + rows[r] + extra_rows[r]); extra_rows may be NULL. */
INLINE void score_rows_body(const float *base, const float *rows, const float *extra_rows,
                            Size count, const float *output, Size width, float *scores) {
    for (Size r = 0; r < count; r++) {
        const float *row = rows + r * width;
        float sum = 0.0f;
        if (extra_rows) {
            const float *extra = extra_rows + r * width;
#pragma omp simd reduction(+ : sum)
            for (Size k = 0; k < width; k++)
                sum += output[k] * fast_tanh(base[k] + row[k] + extra[k]);
        } else {
#pragma omp simd reduction(+ : sum)
            for (Size k = 0; k < width; k++) sum += output[k] * fast_tanh(base[k] + row[k]);
        }
        scores[r] = sum;
    }
}

KERNEL(score_rows,
       (const float *base, const float *rows, const float *extra_rows, Size count,
        const float *output, Size width, float *scores),
       (base, rows, extra_rows, count, output, width, scores))

int score_arcs(const Projections *parts, float *scores) {
    Size nodes = parts->nodes, width = parts->width;
    for (Size h = 0; h < nodes; h++) {
        if ((h + 1) % SLOW_NODES == 0 && interrupted()) return -1;
        const float *distances = parts->distance ? parts->distance + (1 - h) * width : NULL;
        scores[h * nodes] = 0.0f; /* ROOT is never a dependent */
        score_rows(parts->head + h * width, parts->dependent + width, distances, nodes - 1,
                   parts->output, width, scores + h * nodes + 1);
    }
    return 0;
}

INLINE void apply_tanh_body(float *values, Size count) {
#pragma omp simd
    for (Size k = 0; k < count; k++) values[k] = fast_tanh(values[k]);
}

KERNEL(apply_tanh, (float *values, Size count), (values, count))
