"""The BiLSTM encoder, and what the parsers on top of it have in common."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import Floats, Ints, Layout
from bilstm_parser.config import BilstmConfig
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.cells import GATES, cell_specs, join_gates
from bilstm_parser.runtime.network import (
    Network,
    Specs,
    Weights,
    dense,
    dense_specs,
    embed,
    embedding_specs,
    embedding_width,
    vector,
)
from bilstm_parser.runtime.reading import Reading
from bilstm_parser.vocabulary import Vocabulary

B = TypeVar("B", bound=BilstmConfig)

FORGET_BIAS = 1.0  # added to the learned bias, as in DyNet's VanillaLSTMBuilder


class BilstmNetwork(Network[B]):
    root_last = False

    def __init__(self, config: B, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.input_width = embedding_width(config, vocabulary)
        self.width = 2 * config.lstm_dim if config.lstm_layers else self.input_width
        if config.ablated:
            self.word_limit = limits.ABLATED_SENTENCE_WORDS

    def layers(self) -> Iterator[tuple[str, str]]:
        """The names of the forward and the backward LSTM of each layer."""
        for layer in range(self.config.lstm_layers):
            yield f"lstm.{layer}.forward", f"lstm.{layer}.backward"

    def specs(self) -> Specs:
        specs = embedding_specs(self.config, self.vocabulary)
        for depth, layer in enumerate(self.layers()):
            for name in layer:
                inputs = self.width if depth else self.input_width
                specs |= cell_specs(name, "vanilla", inputs, self.config.lstm_dim)
        specs["missing"] = vector(self.input_width)
        return specs | dense_specs("missing", self.input_width, self.width)

    def prepare(self, weights: Weights) -> Weights:
        prepared = dict(weights)
        for layer in self.layers():
            for name in layer:
                prepared |= join_gates(weights, name, "vanilla")
                biases = prepared[f"{name}.bias"].reshape(len(GATES["vanilla"]), -1)
                biases[GATES["vanilla"].index("forget")] += FORGET_BIAS
        return prepared

    def sizes(self, lengths: Ints) -> Ints:
        return (lengths + 1) ** 2 if self.config.ablated else lengths + 1

    def reading(self, layout: Layout) -> Reading:
        """With ablation, a search may come to need the pass without any of the nodes."""
        deleted = np.arange(layout.size) if self.config.ablated else None
        return Reading(layout, self.root_last, deleted)

    def encode(self, weights: Weights, batch: Batch, reading: Reading) -> Floats:
        """A vector for each output of the reading, then the one for a missing position."""
        # The first layer multiplies each distinct input once, however often it occurs.
        distinct, sources = batch.distinct_rows()
        inputs, sources = embed(weights, batch)[distinct], sources[reading.sources]
        vectors = np.empty((len(sources) + 1, self.width), np.float32)
        if not self.config.lstm_layers:
            vectors[:-1] = inputs[sources]
        directions = reading.steps(backward=False), reading.steps(backward=True)
        for layer in self.layers():
            # Both products come first, so that the layer can overwrite its own input.
            gates = [inputs @ weights[f"{name}.matrix"] for name in layer]
            inputs = vectors[:-1]
            for side, name in enumerate(layer):
                _run_lstm(weights, name, gates[side], sources, directions[side], inputs, side)
            sources = np.arange(len(inputs))
            del gates  # before the next layer's are made
        vectors[-1] = np.tanh(dense(weights, "missing", weights["missing"]))
        return vectors


def _run_lstm(
    weights: Weights,
    name: str,
    gates: Floats,
    sources: Ints,
    steps: list[Ints],
    outputs: Floats,
    side: int,
) -> None:
    recurrent, bias = weights[f"{name}.recurrent"], weights[f"{name}.bias"]
    width = len(recurrent)
    cell, hidden = np.zeros((2, len(steps[0]), width), np.float32)
    products = np.zeros((len(steps[0]), 4 * width), np.float32)
    for time, rows in enumerate(steps):
        cell, hidden, products = cell[: len(rows)], hidden[: len(rows)], products[: len(rows)]
        if time:
            np.matmul(hidden, recurrent, out=products)
        native.lstm_step(gates, sources, rows, products, bias, cell, hidden, outputs, side * width)
