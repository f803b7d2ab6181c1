"""The BiLSTM encoder, and what the parsers on top of it have in common."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from bilstm_parser.arrays import Floats, Layout
from bilstm_parser.config import BilstmConfig
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.cells import GATES, cell_specs, join_gates
from bilstm_parser.runtime.layers.lstm import add_layer
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.network import Network, embed
from bilstm_parser.runtime.weights import Specs, Weights, dense, dense_specs, vector
from bilstm_parser.vocabulary.vocabulary import Vocabulary

B = TypeVar("B", bound=BilstmConfig)

FORGET_BIAS = 1.0  # added to the learned bias, as in DyNet's VanillaLSTMBuilder


class BilstmNetwork(Network[B]):
    root_last = False
    cell = "vanilla"
    residual = False  # whether each layer after the first adds its input to its output
    has_missing = True  # whether a last vector stands for a missing position

    def __init__(self, config: B, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.width = 2 * config.lstm_dim if config.lstm_layers else self.input_width

    def layers(self) -> Iterator[tuple[str, str]]:
        """The names of the forward and the backward LSTM of each layer."""
        for layer in range(self.config.lstm_layers):
            yield f"lstm.{layer}.forward", f"lstm.{layer}.backward"

    def specs(self) -> Specs:
        specs = self.input_specs()
        for depth, layer in enumerate(self.layers()):
            for name in layer:
                inputs = self.width if depth else self.input_width
                specs |= cell_specs(name, self.cell, inputs, self.config.lstm_dim)
        if not self.has_missing:
            return specs
        specs["missing"] = vector(self.input_width)
        return specs | dense_specs("missing", self.input_width, self.width)

    def large_matrices(self) -> list[str]:
        names = [name for layer in self.layers() for name in layer]
        return [f"{name}.{part}" for name in names for part in ("matrix", "recurrent")]

    def prepare(self, weights: Weights) -> Weights:
        prepared = dict(weights)
        for layer in self.layers():
            for name in layer:
                prepared |= join_gates(weights, name, self.cell)
                if self.cell != "vanilla":
                    continue
                biases = prepared[f"{name}.bias"].reshape(len(GATES["vanilla"]), -1)
                biases[GATES["vanilla"].index("forget")] += FORGET_BIAS
        return prepared

    def reading(self, layout: Layout) -> Reading:
        return Reading(layout, self.root_last)

    def encode(self, weights: Weights, batch: Batch, reading: Reading) -> Floats:
        """A vector for each output of the reading, then any for a missing position."""
        # Each distinct input is embedded once, however often it occurs.
        distinct, sources = batch.distinct_rows()
        inputs, sources = embed(weights, batch, distinct), sources[reading.sources]
        count = len(sources)
        vectors = np.zeros((count + self.has_missing, self.width), np.float32)
        if not self.config.lstm_layers:
            vectors[:count] = inputs[sources]
        for depth, layer in enumerate(self.layers()):
            if depth and not self.residual:
                vectors = np.zeros_like(vectors)
            add_layer(weights, layer, inputs, sources, reading, vectors)
            inputs, sources = vectors, np.arange(count)
        if self.has_missing:
            vectors[-1] = np.tanh(dense(weights, "missing", weights["missing"]))
        return vectors
