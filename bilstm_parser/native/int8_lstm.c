/* A whole LSTM in 8 bits. A block of sequences runs to its end before the next one starts, so
   that its states and gates never leave the cache. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "int8.h"

typedef struct {
    Int8Block inputs, hidden;
    float *input_gates, *recurrent_gates, *cells, *hiddens; /* BLOCK_ROWS rows of each */
} Workspace;

static void run_block(const Int8Lstm *lstm, const float *inputs, const int64_t *sources,
                      const int64_t *steps, Size times, Size sequences, Size count,
                      Workspace *work, float *outputs, Size output_stride) {
    Size width = lstm->recurrent->rows, all_gates = lstm->recurrent->columns;
    memset(work->cells, 0, count * width * sizeof(float));
    memset(work->recurrent_gates, 0, count * all_gates * sizeof(float));
    for (Size time = 0; time < times; time++) {
        const int64_t *rows = steps + time * sequences;
        Size running = 0;
        while (running < count && rows[running] >= 0) running++;
        if (!(count = running)) return;

        int64_t places[BLOCK_ROWS]; /* of each sequence's products with its input */
        for (Size s = 0; s < count; s++) places[s] = lstm->matrix ? s : sources[rows[s]];
        if (lstm->matrix) {
            for (Size s = 0; s < count; s++)
                quantize_row(inputs + sources[rows[s]] * lstm->matrix->rows, &work->inputs, s);
            multiply_block(&work->inputs, count, lstm->matrix, NULL, -INFINITY, work->input_gates);
        }
        if (time) {
            for (Size s = 0; s < count; s++)
                quantize_row(work->hiddens + s * width, &work->hidden, s);
            multiply_block(&work->hidden, count, lstm->recurrent, NULL, -INFINITY,
                           work->recurrent_gates);
        }
        lstm_step(lstm->matrix ? work->input_gates : inputs, places, rows, work->recurrent_gates,
                  lstm->bias, count, width, lstm->gate_count, work->cells, work->hiddens, outputs,
                  output_stride);
    }
}

int int8_lstm(const Int8Lstm *lstm, const float *inputs, const int64_t *sources,
              const int64_t *steps, Size times, Size sequences, float *outputs,
              Size output_stride) {
    Size states = BLOCK_ROWS * lstm->recurrent->rows, gates = BLOCK_ROWS * lstm->recurrent->columns;
    float *floats = malloc((2 * gates + 2 * states + 1) * sizeof(float));
    if (!floats) return -1;
    Workspace work = {.input_gates = floats, .recurrent_gates = floats + gates};
    work.cells = floats + 2 * gates;
    work.hiddens = work.cells + states;
    int status = open_block(&work.hidden, lstm->recurrent);
    if (!status && lstm->matrix) status = open_block(&work.inputs, lstm->matrix);
    for (Size first = 0; !status && times && first < sequences; first += BLOCK_ROWS) {
        Size count = sequences - first < BLOCK_ROWS ? sequences - first : BLOCK_ROWS;
        run_block(lstm, inputs, sources, steps + first, times, sequences, count, &work, outputs,
                  output_stride);
    }
    close_block(&work.inputs);
    close_block(&work.hidden);
    free(floats);
    return status;
}
