"""One part of a word's input vector, which follows from one of its columns."""

from abc import ABC, abstractmethod
from enum import Enum, auto
from typing import ClassVar

import numpy as np

from bilstm_parser.arrays import Floats, Ints, Layout
from bilstm_parser.config import Config
from bilstm_parser.document.sentence import FORM
from bilstm_parser.runtime.inputs.cache import IdCache
from bilstm_parser.runtime.weights import Shapes, Specs
from bilstm_parser.vocabulary.vocabulary import ROOT, Vocabulary


class Kind(Enum):
    """What an input gives for each word."""

    ROW = auto()  # the id of a row in its table
    ADDED_ROWS = auto()  # several ids, whose rows are added to the input before
    VECTOR = auto()  # float32 values, which may depend on the word's sentence


class Input(ABC):
    kind: ClassVar[Kind] = Kind.VECTOR
    name: ClassVar[str]  # in a batch, and of any table among the weights
    column: ClassVar[int] = FORM
    width = 0  # the values that it appends to the vector

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        self.config = config
        self.vocabulary = vocabulary

    @classmethod
    def applies(cls, config: Config, vocabulary: Vocabulary) -> bool:
        return True

    def check(self) -> None:  # noqa: B027 (most inputs need nothing)
        """Raise if something outside the model file is missing."""

    def specs(self) -> Specs:
        return {}

    def untrained_shapes(self) -> Shapes:
        return {}

    @abstractmethod
    def encode(self, values: list[str], places: Ints, layout: Layout) -> Ints | Floats:
        """Ids or a vector for each row of the layout, from what `Document.read` gives."""


class TableInput(Input):
    """Rows of a table, which depend on nothing but the word's own value in the column."""

    kind = Kind.ROW
    id_of_root: ClassVar[int] = ROOT
    has_unknown_row: ClassVar[bool] = True  # which training teaches by dropout
    dropout = 0.0  # in training, an id seen n times is unknown with chance dropout / (dropout + n)
    singleton_dropout = 0.0  # and with at least this chance if n is 1

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self._cache = IdCache()

    @abstractmethod
    def look_up(self, values: list[str]) -> Ints:
        """The id of a row for each, or several."""

    def ids(self, values: list[str]) -> Ints:
        """For each of these distinct values of the column."""
        return self._cache.ids(values, self.look_up)

    def encode(self, values: list[str], places: Ints, layout: Layout) -> Ints:
        ids = self.ids(values)
        of_root = np.full((1, *ids.shape[1:]), self.id_of_root, np.int64)
        return np.concatenate([ids, of_root]).take(layout.with_roots(places), axis=0)
