"""One layer of the BiLSTM, in float32 or in 8 bits."""

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.runtime.layers.quantized import QuantizableInputs, Quantized
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.weights import Weights


def add_layer(
    weights: Weights,
    names: tuple[str, str],
    inputs: Floats,
    sources: Ints,
    reading: Reading,
    outputs: Floats,
) -> None:
    """Row r reads `inputs[sources[r]]` and adds to `outputs[r]`. The two arrays may be one."""
    forward, backward = (
        [weights[f"{name}.{part}"] for part in ("matrix", "recurrent", "bias")] for name in names
    )
    is_quantized = isinstance(forward[0], Quantized)
    shared = QuantizableInputs(inputs.copy() if inputs is outputs and not is_quantized else inputs)
    for is_backward, (matrix, recurrent, bias) in ((False, forward), (True, backward)):
        if is_quantized:
            table, parts = reading.step_table(is_backward), (matrix.parts, recurrent.parts)
            native.int8_lstm(shared.quantized, sources, table, *parts, bias, outputs, is_backward)
        else:
            gates = shared.values @ matrix
            _add_direction(gates, sources, reading, is_backward, recurrent, bias, outputs)


def _add_direction(
    gates: Floats,
    sources: Ints,
    reading: Reading,
    backward: bool,
    recurrent: Floats,
    bias: Floats,
    outputs: Floats,
) -> None:
    steps, width = reading.steps(backward), len(recurrent)
    cell, hidden = np.zeros((2, len(steps[0]), width), np.float32)
    products = np.zeros((len(cell), len(bias)), np.float32)
    column = width if backward else 0
    for time, rows in enumerate(steps):
        cell, hidden, products = cell[: len(rows)], hidden[: len(rows)], products[: len(rows)]
        if time:
            np.matmul(hidden, recurrent, out=products)
        native.lstm_step(gates, sources[rows], rows, products, bias, cell, hidden, outputs, column)
