"""What every parser's runtime offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.config import Config
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.inputs import inputs_of
from bilstm_parser.runtime.inputs.input import Kind
from bilstm_parser.runtime.layers.quantized import BLOCK_ROWS
from bilstm_parser.runtime.weights import Shapes, Specs, Weights
from bilstm_parser.transitions.system import System, Trees
from bilstm_parser.vocabulary.vocabulary import Vocabulary

C = TypeVar("C", bound=Config)


def embed(weights: Weights, batch: Batch, rows: Ints | None = None) -> Floats:
    """[row, value]: the input vectors of these rows, or of all."""
    parts: list[Floats] = []
    for name, of_all in batch.inputs.items():
        ids = of_all if rows is None else of_all.take(rows, axis=0)
        if batch.kinds[name] is Kind.VECTOR:
            parts.append(ids)
        elif batch.kinds[name] is Kind.ADDED_ROWS:
            native.add_rows(weights[name], np.ascontiguousarray(ids), parts[-1])
        elif name in weights:
            parts.append(weights[name].take(ids, axis=0))
    return np.concatenate(parts, axis=1)


def check_beam(config: Config, beam: int) -> None:
    if type(beam) is not int or not 1 <= beam <= limits.BEAM:
        raise ConfigError(f"beam is {quote(beam)}; it must be from 1 to {limits.BEAM:,}")
    if beam > 1 and not config.takes_beam:
        raise ConfigError(
            f"{config.arch} has no beam search, which needs action probabilities; leave out --beam"
        )


class Prediction(NamedTuple):
    """A value for each row of a layout."""

    heads: Ints
    labels: Ints
    classes: Mapping[str, Ints] = {}  # by the name of each `ColumnHead` that was run
    probabilities: Floats | None = None  # [row, (the head, the label given that head)]


class Network(ABC, Generic[C]):
    """An architecture without its weights. Its caches belong to threads, so they can share it."""

    system: System | None = None  # of a transition parser
    batch_rows = 4096  # more spreads the cost of a search step; fewer stay in the cache
    batch_unit = BLOCK_ROWS  # sentences: the 8-bit product is fastest on a multiple of this
    word_limit = limits.SENTENCE_WORDS

    def __init__(self, config: C, vocabulary: Vocabulary) -> None:
        self.config = config
        self.vocabulary = vocabulary
        self.inputs = inputs_of(config, vocabulary)
        self.input_width = sum(part.width for part in self.inputs)

    @abstractmethod
    def specs(self) -> Specs:
        """The trained weights."""

    def input_specs(self) -> Specs:
        return {name: spec for part in self.inputs for name, spec in part.specs().items()}

    def untrained_shapes(self) -> Shapes:
        """Of the arrays that are stored with the trained ones."""
        return {n: shape for part in self.inputs for n, shape in part.untrained_shapes().items()}

    def large_matrices(self) -> list[str]:
        """The prepared weights that may be quantised: only `product` reads them."""
        return []

    def calibrated(self, weights: Weights, dev: Batch) -> Weights:
        """The weights, with any confidence fitted to these gold trees."""
        return weights

    def prepare(self, weights: Weights) -> Weights:
        """The stored weights with whatever `parse` needs worked out in advance."""
        return weights

    @abstractmethod
    def parse(self, weights: Weights, batch: Batch, beam: int) -> Trees:
        """The best tree of each sentence, from prepared weights."""

    def predict(
        self, weights: Weights, batch: Batch, beam: int, confidence: bool, all_columns: bool = False
    ) -> Prediction:
        """Without `all_columns`, no column head runs but that of UPOS."""
        return Prediction(*self.parse(weights, batch, beam))

    def sizes(self, lengths: Ints) -> Ints:
        """The vectors that sentences of these lengths occupy; batches are limited by this."""
        return lengths + 1
