/* A whole LSTM in 8 bits. A block of sequences runs to its end before the next one starts, so
   that its states and gates never leave the cache. */
#include <stdlib.h>
#include <string.h>

#include "int8.h"
#include "lstm_cell.h"

typedef struct {
    Int8Block inputs, states;
    float *cells, *hidden; /* BLOCK_ROWS rows of each; those of `hidden` are padded with zeros */
    float *gates;          /* of one sequence */
    Size used, filled;     /* rows of `inputs`, which may hold several time steps */
} Workspace;

/* From the sums of both products to the next states, and to the outputs of these rows. */
INLINE void advance_block_body(const Int8Lstm *lstm, Workspace *work, const int64_t *rows,
                               Size count) {
    const Int8Matrix *recurrent = lstm->recurrent;
    const float *input_scales = lstm->matrix->scales, *state_scales = recurrent->scales;
    const float *bias = lstm->bias;
    Size width = recurrent->rows, all = recurrent->columns;
    float *gates = work->gates;
    for (Size s = 0; s < count; s++) {
        float *outputs = lstm->outputs + rows[s] * lstm->output_stride;
        if (s + 1 < count) prefetch_floats(lstm->outputs + rows[s + 1] * lstm->output_stride, width);
        const int32_t *by_input = work->inputs.sums + (work->used + s) * recurrent->breadth;
        const int32_t *by_state = work->states.sums + s * recurrent->breadth;
        float input_step = work->inputs.steps[work->used + s], state_step = work->states.steps[s];
#pragma omp simd
        for (Size k = 0; k < all; k++)
            gates[k] = bias[k] + by_input[k] * (input_scales[k] * input_step)
                       + by_state[k] * (state_scales[k] * state_step);
        advance_cell(rough_tanh_fraction, gates, lstm->gate_count, width, work->cells + s * width,
                     work->hidden + s * recurrent->depth, outputs);
    }
}

KERNEL(advance_block, (const Int8Lstm *lstm, Workspace *work, const int64_t *rows, Size count),
       (lstm, work, rows, count))

static Size still_running(const int64_t *rows, Size count) {
    Size running = 0;
    while (running < count && rows[running] >= 0) running++;
    return running;
}

/* For as many time steps as fit, so that few sequences do not leave the product's tiles empty. */
static void multiply_inputs(const Int8Rows *inputs, const int64_t *sources, const int64_t *rows,
                            Size times, Size sequences, Size count, Workspace *work) {
    work->used = work->filled = 0;
    for (Size time = 0; time < times; time++) {
        const int64_t *own = rows + time * sequences;
        count = still_running(own, count);
        if (!count || work->filled + count > BLOCK_ROWS) break;
        for (Size s = 0; s < count; s++)
            put_row(&work->inputs, work->filled++, inputs, sources[own[s]]);
    }
    multiply_block(&work->inputs, work->filled);
}

static void run_block(const Int8Lstm *lstm, const Int8Rows *inputs, const int64_t *sources,
                      const int64_t *steps, Size times, Size sequences, Size count,
                      Workspace *work) {
    memset(work->cells, 0, count * lstm->recurrent->rows * sizeof(float));
    memset(work->states.steps, 0, sizeof work->states.steps); /* old sums then add nothing */
    work->used = work->filled = 0;
    for (Size time = 0; time < times; time++) {
        const int64_t *rows = steps + time * sequences;
        if (!(count = still_running(rows, count))) return;
        if (work->used == work->filled)
            multiply_inputs(inputs, sources, rows, times - time, sequences, count, work);
        if (time) {
            Int8Block *states = &work->states;
            Int8Rows bytes = {count, lstm->recurrent->depth, states->bytes, states->steps};
            quantize_padded(work->hidden, &bytes);
            multiply_block(states, count);
        }
        advance_block(lstm, work, rows, count);
        work->used += count;
    }
}

int int8_lstm(const Int8Lstm *lstm, const Int8Rows *inputs, const int64_t *sources,
              const int64_t *steps, Size times, Size sequences) {
    const Int8Matrix *recurrent = lstm->recurrent;
    Size floats = recurrent->breadth + BLOCK_ROWS * (recurrent->depth + recurrent->rows);
    uint8_t *memory = calloc(floats * sizeof(float) + CACHE_LINE, 1);
    if (!memory) return -1;
    Workspace work = {.gates = (float *)at_cache_line(memory)};
    work.hidden = work.gates + recurrent->breadth;
    work.cells = work.hidden + BLOCK_ROWS * recurrent->depth;
    int status = open_block(&work.states, recurrent);
    if (!status) status = open_block(&work.inputs, lstm->matrix);
    for (Size first = 0; !status && times && first < sequences; first += BLOCK_ROWS) {
        Size count = sequences - first < BLOCK_ROWS ? sequences - first : BLOCK_ROWS;
        run_block(lstm, inputs, sources, steps + first, times, sequences, count, &work);
    }
    close_block(&work.inputs);
    close_block(&work.states);
    free(memory);
    return status;
}
