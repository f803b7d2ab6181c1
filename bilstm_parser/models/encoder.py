"""The BiLSTM encoder of Kiperwasser & Goldberg 2016, shared by all their kind of parsers."""

from typing import Any, NamedTuple

from bilstm_parser.arrays import Layout
from bilstm_parser.models.backend import Expression, columns, dy
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.models.recurrent import sequence_levels, unroll
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.layers.reading import Reading


class Dropout(NamedTuple):
    inputs: float = 0
    between_layers: float = 0
    recurrent: float = 0

    @classmethod
    def everywhere(cls, rate: float) -> "Dropout":
        return cls(rate, rate, rate)


_NO_DROPOUT = Dropout()


def drop_by_sentence(vectors: Expression, layout: Layout, rate: float) -> Expression:
    """With one mask for all the words of a sentence (Gal & Ghahramani 2016)."""
    if not rate:
        return vectors
    (width, *_), _ = vectors.dim()
    masks = dy.dropout(dy.ones((width, len(layout.lengths))), rate)
    return dy.cmult(vectors, columns(masks, layout.sentence_of))


def encode(
    network: BilstmNetwork[Any],
    parameters: Parameters,
    inputs: Expression,
    reading: Reading,
    dropout: Dropout = _NO_DROPOUT,
) -> Expression:
    """From a column for each row of the batch to one for each output of the reading.

    If the network has one, a last column stands for a missing position.
    """
    vectors = columns(inputs, reading.sources)
    directions = [sequence_levels(reading.steps(backward)) for backward in (False, True)]
    for depth, layer in enumerate(network.layers()):
        rate = dropout.between_layers if depth else dropout.inputs
        inputs = drop_by_sentence(vectors, reading.layout, rate)
        sides = dict(zip(layer, directions, strict=True))
        outputs = unroll(parameters, network.cell, inputs, sides, dropout.recurrent)
        vectors = vectors + outputs if network.residual and depth else outputs
    if not network.has_missing:
        return vectors
    missing = dy.tanh(parameters.dense("missing", parameters["missing"]))
    return dy.concatenate_cols([vectors, missing])
