"""One direction of one layer of the BiLSTM, in float32 or in 8 bits."""

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.runtime.layers.quantized import Quantized, product
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.weights import Weights


def run_lstm(
    weights: Weights,
    name: str,
    inputs: Floats,
    sources: Ints,
    reading: Reading,
    backward: bool,
    outputs: Floats,
) -> None:
    """Row r reads `inputs[sources[r]]`, and writes this direction's half of `outputs[r]`."""
    matrix, recurrent, bias = (
        weights[f"{name}.{part}"] for part in ("matrix", "recurrent", "bias")
    )
    if isinstance(matrix, Quantized):
        # Inputs that several rows share are multiplied beforehand. The others are multiplied
        # step by step, which keeps their products in the cache.
        shared = len(inputs) < len(sources)
        inputs, parts = (product(inputs, matrix), None) if shared else (inputs, matrix.parts)
        table = reading.step_table(backward)
        native.int8_lstm(inputs, sources, table, parts, recurrent.parts, bias, outputs, backward)
        return
    gates, steps, width = inputs @ matrix, reading.steps(backward), len(recurrent)
    cell, hidden = np.zeros((2, len(steps[0]), width), np.float32)
    products = np.zeros((len(cell), len(bias)), np.float32)
    column = width if backward else 0
    for time, rows in enumerate(steps):
        cell, hidden, products = cell[: len(rows)], hidden[: len(rows)], products[: len(rows)]
        if time:
            np.matmul(hidden, recurrent, out=products)
        native.lstm_step(gates, sources[rows], rows, products, bias, cell, hidden, outputs, column)
