"""A whole treebank as a document: four bytes a cell, from FORM to DEPREL, and their statistics."""

import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints
from bilstm_parser.document.attributes import Attributes
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, Sentence
from bilstm_parser.document.trees import is_projective

_COLUMNS = range(FORM, DEPREL + 1)
_LEAST_CHANCE = 0.001


class Corpus(Document):
    @staticmethod
    def of(blocks: Iterable[Sentence]) -> "Corpus":
        source, lengths = "", array("q")
        numbers = {c: defaultdict[str, int](itertools.count().__next__) for c in _COLUMNS}
        places = {column: array("i") for column in _COLUMNS}
        for sentence in filter(len, blocks):
            source = source or sentence.source
            lengths.append(len(sentence))
            for column in _COLUMNS:
                places[column].extend(map(numbers[column].__getitem__, sentence.column(column)))
        columns = {c: Column(list(numbers[c]), np.array(places[c], np.int32)) for c in _COLUMNS}
        return Corpus(np.array(lengths, np.int64), Attributes.plain(source, len(lengths)), columns)

    @property
    def source(self) -> str:
        """Of the first sentence, for messages."""
        return next((origin.source for origin in self.attributes.origins), "")

    def followed_by(self, other: "Corpus") -> "Corpus":
        columns = {}
        for column, own in self.columns.items():
            values = list(dict.fromkeys(own.values + other.columns[column].values))
            moved = other.columns[column].ids({value: n for n, value in enumerate(values)})
            columns[column] = Column(values, np.concatenate([own.places, moved], dtype=np.int32))
        lengths = np.concatenate([self.lengths, other.lengths])
        return Corpus(lengths, Attributes.plain(self.source, len(lengths)), columns)

    def with_column(self, column: int, cells: Iterable[str]) -> "Corpus":
        values, places = Column.of(list(cells))
        return replace(
            self, columns={**self.columns, column: Column(values, places.astype(np.int32))}
        )

    def chunks(self) -> Iterator[bytes | memoryview]:
        """All that it holds, for a checksum."""
        yield self.lengths.data
        for column in _COLUMNS:
            yield "\n".join(self.columns[column].values).encode()
            yield self.columns[column].places.data

    def read(self, column: int) -> Column:
        """Only the values in use, since a minibatch shares those of the whole treebank."""
        values, places = super().read(column)
        used, places = np.unique(places, return_inverse=True)
        return Column([values[place] for place in used.tolist()], places)

    def counts(self, column: int) -> Counter[str]:
        values, places = self.columns[column]
        used, counts = np.unique(places, return_counts=True)
        return Counter(
            dict(zip([values[place] for place in used.tolist()], counts.tolist(), strict=True))
        )

    def joint_counts(self, *columns: int) -> Counter[tuple[str, ...]]:
        """Of the values that words have in these columns together, as they first came."""
        places = Counter(zip(*(self.columns[c].places.data for c in columns), strict=True))
        values = [self.columns[column].values for column in columns]
        return Counter({tuple(map(list.__getitem__, values, key)): n for key, n in places.items()})

    def annotated(self, column: int) -> Bools:
        """Which sentences have this column. In FEATS, _ is also a value: that of no features.

        A sentence lacks the column if it is _ throughout, and too long for that to be chance.
        """
        blanks = np.add.reduceat(self.holds(column, BLANK), self.first_words, dtype=np.int64)
        filled = blanks < self.lengths
        if not filled.any():
            return filled
        usual_share = blanks[filled].sum() / self.lengths[filled].sum()
        return filled | (usual_share**self.lengths > _LEAST_CHANCE)

    @cached_property
    def crossing(self) -> Bools:
        """Which trees have crossing arcs."""
        sentences = np.split(self.heads(), self.first_words[1:])
        return np.array([not is_projective([NONE, *heads.tolist()]) for heads in sentences])

    @cached_property
    def root_counts(self) -> Ints:
        return np.add.reduceat(self.heads() == 0, self.first_words, dtype=np.int64)
