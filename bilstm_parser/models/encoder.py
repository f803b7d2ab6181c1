"""The BiLSTM encoder of Kiperwasser & Goldberg 2016, shared by all their kind of parsers."""

from typing import Any

from bilstm_parser.models.backend import Expression, columns, dy
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.models.recurrent import sequence_levels, unroll
from bilstm_parser.runtime.bilstm import BilstmNetwork
from bilstm_parser.runtime.reading import Reading


def encode(
    network: BilstmNetwork[Any], parameters: Parameters, inputs: Expression, reading: Reading
) -> Expression:
    """From a column for each row of the batch to one for each output of the reading.

    The last column stands for a missing position.
    """
    vectors = columns(inputs, reading.sources)
    directions = [sequence_levels(reading.steps(backward)) for backward in (False, True)]
    for layer in network.layers():
        vectors = dy.concatenate(
            [
                unroll(parameters, name, "vanilla", vectors, levels)
                for name, levels in zip(layer, directions, strict=True)
            ]
        )
    missing = dy.tanh(parameters.dense("missing", parameters["missing"]))
    return dy.concatenate_cols([vectors, missing])
