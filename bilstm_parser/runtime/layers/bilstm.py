"""The BiLSTM encoder, and what the parsers on top of it have in common."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import Floats, Ints, Layout
from bilstm_parser.config import BilstmConfig
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.cells import GATES, cell_specs, join_gates
from bilstm_parser.runtime.layers.quantized import Quantized, product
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
        if config.ablated:
            self.word_limit = limits.ABLATED_SENTENCE_WORDS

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

    def sizes(self, lengths: Ints) -> Ints:
        return (lengths + 1) ** 2 if self.config.ablated else lengths + 1

    def ablation_random(self) -> "np.random.Generator | None":
        """None if nothing is drawn, which spares a slow import."""
        return np.random.default_rng(self.config.seed) if self.config.ablated else None

    def reading(self, layout: Layout) -> Reading:
        """With ablation, a search may come to need the pass without any of the nodes."""
        deleted = np.arange(layout.size) if self.config.ablated else None
        return Reading(layout, self.root_last, deleted)

    def encode(self, weights: Weights, batch: Batch, reading: Reading) -> Floats:
        """A vector for each output of the reading, then any for a missing position."""
        # The first layer multiplies each distinct input once, however often it occurs.
        distinct, sources = batch.distinct_rows()
        inputs, sources = embed(weights, batch, distinct), sources[reading.sources]
        count = len(sources)
        vectors = np.empty((count + self.has_missing, self.width), np.float32)
        if not self.config.lstm_layers:
            vectors[:count] = inputs[sources]
        directions = reading.steps(backward=False), reading.steps(backward=True)
        for depth, layer in enumerate(self.layers()):
            outputs = np.empty_like(vectors) if depth else vectors
            for side, name in enumerate(layer):
                steps = directions[side]
                _run_lstm(weights, name, inputs, None if depth else sources, steps, outputs, side)
            if depth and self.residual:
                outputs[:count] += inputs
            vectors, inputs = outputs, outputs[:count]
        if self.has_missing:
            vectors[-1] = np.tanh(dense(weights, "missing", weights["missing"]))
        return vectors


def _run_lstm(
    weights: Weights,
    name: str,
    inputs: Floats,
    sources: Ints | None,
    steps: list[Ints],
    outputs: Floats,
    side: int,
) -> None:
    """Row r reads `inputs[sources[r]]`, or without sources `inputs[r]`."""
    matrix, recurrent, bias = (
        weights[f"{name}.{part}"] for part in ("matrix", "recurrent", "bias")
    )
    count, width = len(steps[0]), recurrent.shape[0]
    cell, hidden = np.zeros((2, count, width), np.float32)
    products = np.zeros((count, len(bias)), np.float32)
    # A step's own products stay in the cache. BLAS would pack the matrix anew for each step.
    by_step = sources is None and isinstance(matrix, Quantized)
    gates = np.empty_like(products) if by_step else product(inputs, matrix)
    in_order = np.arange(count)
    for time, rows in enumerate(steps):
        cell, hidden, products = cell[: len(rows)], hidden[: len(rows)], products[: len(rows)]
        if by_step:
            product(inputs[rows], matrix, out=gates[: len(rows)])
            places = in_order[: len(rows)]
        else:
            places = rows if sources is None else sources[rows]
        if time:
            product(hidden, recurrent, out=products)
        native.lstm_step(gates, places, rows, products, bias, cell, hidden, outputs, side * width)
