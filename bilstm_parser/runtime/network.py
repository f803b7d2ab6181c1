"""What every parser's runtime offers, and how it declares its weights.

Matrices are [inputs, outputs], so a layer is `x @ matrix`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.config import Config
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.transitions.system import Trees
from bilstm_parser.vocabulary import RESERVED, Vocabulary

Weights = Mapping[str, Floats]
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
    outputs = inputs @ weights[f"{name}.matrix"]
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


def embed(weights: Weights, batch: Batch) -> Floats:
    parts = [weights[name][ids] for name, ids in embedding_ids(batch).items() if name in weights]
    return np.concatenate(parts, axis=1)


class Network(ABC, Generic[C]):
    """An architecture without its weights. It holds no state, so threads can share it."""

    has_beam = False  # whether its scores are probabilities, which a beam can add up
    reads_gold = False  # whether it needs the gold tree even to parse
    batch_rows = 4096  # more spreads the cost of a search step; fewer stay in the cache
    word_limit = limits.SENTENCE_WORDS

    def __init__(self, config: C, vocabulary: Vocabulary) -> None:
        self.config = config
        self.vocabulary = vocabulary

    @abstractmethod
    def specs(self) -> Specs:
        """The trained weights."""

    def prepare(self, weights: Weights) -> Weights:
        """The stored weights with whatever `parse` needs worked out in advance."""
        return weights

    @abstractmethod
    def parse(self, weights: Weights, batch: Batch, beam: int) -> Trees:
        """The best tree of each sentence, from prepared weights."""

    def sizes(self, lengths: Ints) -> Ints:
        """The vectors that sentences of these lengths occupy; batches are limited by this."""
        return lengths + 1
