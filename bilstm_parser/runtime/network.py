"""What every parser's runtime offers, and how it declares its weights.

Matrices are [inputs, outputs], so a layer is `x @ matrix`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.config import ChenManningConfig, Config, StackLstmConfig
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.quantized import product
from bilstm_parser.transitions.system import System, Trees
from bilstm_parser.vocabulary.vocabulary import RESERVED, Vocabulary

Weights = Mapping[str, Any]  # float32 arrays; once prepared, a large matrix may be `Quantized`
C = TypeVar("C", bound=Config)

VECTORS = "vectors"  # the pretrained vectors: stored with the weights, but never trained


class Spec(NamedTuple):
    shape: tuple[int, ...]
    bound: float  # initial values are uniform in ±bound
    sparse: bool = False  # an embedding table: an update moves only the rows that were used


Specs = dict[str, Spec]


def matrix(inputs: int, outputs: int) -> Spec:
    return Spec((inputs, outputs), math.sqrt(6 / (inputs + outputs)))


def vector(size: int) -> Spec:
    return Spec((size,), math.sqrt(3 / size))


def table(rows: int, width: int) -> Spec:
    return Spec((rows, width), math.sqrt(3 / width), sparse=True)


def dense_specs(name: str, inputs: int, outputs: int) -> Specs:
    return {f"{name}.matrix": matrix(inputs, outputs), f"{name}.bias": vector(outputs)}


def dense(weights: Weights, name: str, inputs: Floats) -> Floats:
    outputs = product(inputs, weights[f"{name}.matrix"])
    outputs += weights[f"{name}.bias"]
    return outputs


def embedding_specs(config: Config, vocabulary: Vocabulary) -> Specs:
    specs = {"words": table(RESERVED + len(vocabulary.words), config.word_dim)}
    if config.tag_dim:
        specs["tags"] = table(RESERVED + len(vocabulary.tags), config.tag_dim)
    return specs


def embedding_width(config: Config, vocabulary: Vocabulary) -> int:
    return config.word_dim + config.tag_dim + vocabulary.vector_dim


def embedding_ids(batch: Batch) -> dict[str, Ints]:
    """The rows to look up, in the order in which the tables that exist are joined."""
    return {"words": batch.words, "tags": batch.tags, VECTORS: batch.vectors}


def embed(weights: Weights, batch: Batch, rows: Ints | slice = slice(None)) -> Floats:
    wanted = embedding_ids(batch).items()
    parts = [weights[name][ids[rows]] for name, ids in wanted if name in weights]
    if "grams" in weights:
        native.add_rows(weights["grams"], np.ascontiguousarray(batch.grams[rows]), parts[0])
    return np.concatenate(parts, axis=1)


def check_beam(config: Config, beam: int) -> None:
    if type(beam) is not int or not 1 <= beam <= limits.BEAM:
        raise ConfigError(f"beam is {quote(beam)}; it must be from 1 to {limits.BEAM:,}")
    if beam > 1 and not isinstance(config, StackLstmConfig | ChenManningConfig):
        raise ConfigError(
            f"{config.arch} has no beam search, which needs action probabilities; leave out --beam"
        )


class Prediction(NamedTuple):
    """A value for each row of a layout."""

    heads: Ints
    labels: Ints
    tags: Ints | None = None  # places in `Vocabulary.tags`
    probabilities: Floats | None = None  # [row, (the head, the label given that head)]


class Network(ABC, Generic[C]):
    """An architecture without its weights. It holds no state, so threads can share it."""

    system: System | None = None  # of a transition parser
    has_confidence = False
    reads_gold = False  # whether it needs the gold tree even to parse
    tags_itself = False  # or else the model holds a CRF
    batch_rows = 4096  # more spreads the cost of a search step; fewer stay in the cache
    word_limit = limits.SENTENCE_WORDS

    def __init__(self, config: C, vocabulary: Vocabulary) -> None:
        self.config = config
        self.vocabulary = vocabulary

    @abstractmethod
    def specs(self) -> Specs:
        """The trained weights."""

    def untrained_shapes(self) -> dict[str, tuple[int, ...]]:
        """Of the arrays that are stored with the trained ones."""
        shape = len(self.vocabulary.vector_words) + 1, self.vocabulary.vector_dim
        return {VECTORS: shape} if self.vocabulary.vector_dim else {}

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

    def predict(self, weights: Weights, batch: Batch, beam: int, confidence: bool) -> Prediction:
        return Prediction(*self.parse(weights, batch, beam))

    def sizes(self, lengths: Ints) -> Ints:
        """The vectors that sentences of these lengths occupy; batches are limited by this."""
        return lengths + 1
