"""The words of a treebank as integer arrays: four bytes a cell, and each value stored once."""

import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Bools, Ints
from bilstm_parser.document.columns import ReadableColumns
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, Sentence
from bilstm_parser.document.trees import is_projective

_COLUMNS = range(FORM, DEPREL + 1)
_LEAST_CHANCE = 0.001


@dataclass
class Corpus(ReadableColumns):
    source: str  # of the first sentence, for messages
    lengths: Ints
    _values: Mapping[int, list[str]]  # for each column, in the order in which they came
    _places: Mapping[int, NDArray[np.int32]]  # of each word's value among them

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Corpus":
        source, lengths = "", array("q")
        numbers = {c: defaultdict[str, int](itertools.count().__next__) for c in _COLUMNS}
        places = {column: array("i") for column in _COLUMNS}
        for sentence in filter(len, sentences):
            source = source or sentence.source
            lengths.append(len(sentence))
            for column in _COLUMNS:
                places[column].extend(map(numbers[column].__getitem__, sentence.column(column)))
        return cls(
            source,
            np.array(lengths, np.int64),
            {column: list(numbers[column]) for column in _COLUMNS},
            {column: np.array(places[column], np.int32) for column in _COLUMNS},
        )

    def followed_by(self, other: "Corpus") -> "Corpus":
        values, places = {}, {}
        for column in _COLUMNS:
            values[column] = list(dict.fromkeys(self._values[column] + other._values[column]))
            numbers = {value: number for number, value in enumerate(values[column])}
            moved = np.array([numbers[value] for value in other._values[column]], np.int32)
            places[column] = np.concatenate([self._places[column], moved[other._places[column]]])
        return Corpus(self.source, np.concatenate([self.lengths, other.lengths]), values, places)

    def with_column(self, column: int, cells: Iterable[str]) -> "Corpus":
        numbers = defaultdict[str, int](itertools.count().__next__)
        places = {**self._places, column: np.fromiter(map(numbers.__getitem__, cells), np.int32)}
        return Corpus(self.source, self.lengths, {**self._values, column: list(numbers)}, places)

    def chunks(self) -> Iterator[bytes | memoryview]:
        """All that it holds, for a checksum."""
        yield self.lengths.data
        for column in _COLUMNS:
            yield "\n".join(self._values[column]).encode()
            yield self._places[column].data

    def select(self, sentences: Ints) -> "Corpus":
        lengths = self.lengths[sentences]
        shifts = self._starts[sentences] - (np.cumsum(lengths) - lengths)
        words = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
        places = {column: own[words] for column, own in self._places.items()}
        return Corpus(self.source, lengths, self._values, places)

    def read(self, column: int) -> tuple[list[str], Ints]:
        used, places = np.unique(self._places[column], return_inverse=True)
        return [self._values[column][place] for place in used.tolist()], places

    def counts(self, column: int) -> Counter[str]:
        used, counts = np.unique(self._places[column], return_counts=True)
        values = [self._values[column][place] for place in used.tolist()]
        return Counter(dict(zip(values, counts.tolist(), strict=True)))

    def joint_counts(self, *columns: int) -> Counter[tuple[str, ...]]:
        """Of the values that words have in these columns together, as they first came."""
        places = Counter(zip(*(self._places[column].data for column in columns), strict=True))
        values = [self._values[column] for column in columns]
        return Counter({tuple(map(list.__getitem__, values, key)): n for key, n in places.items()})

    def annotated(self, column: int) -> Bools:
        """Which sentences have this column. In FEATS, _ is also a value: that of no features.

        A sentence lacks the column if it is _ throughout, and too long for that to be chance.
        """
        blanks = np.add.reduceat(self.holds(column, BLANK), self._starts, dtype=np.int64)
        filled = blanks < self.lengths
        if not filled.any():
            return filled
        usual_share = blanks[filled].sum() / self.lengths[filled].sum()
        return filled | (usual_share**self.lengths > _LEAST_CHANCE)

    @cached_property
    def crossing(self) -> Bools:
        """Which trees have crossing arcs."""
        sentences = np.split(self.heads(), self._starts[1:])
        return np.array([not is_projective([NONE, *heads.tolist()]) for heads in sentences])

    @cached_property
    def root_counts(self) -> Ints:
        return np.add.reduceat(self.heads() == 0, self._starts, dtype=np.int64)

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths
