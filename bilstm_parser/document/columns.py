"""The words of many sentences, read and written a column at a time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import NONE, Bools, Floats, Ints
from bilstm_parser.document.sentence import (
    BLANK,
    FORM,
    HEAD,
    ID,
    MISC,
    STANDARD,
    ColumnOrder,
    Sentence,
)

_HASH_SEED = hash(__name__)  # differs between runs, so that no input is always slow
_RANGE_LINE = re.compile(rb"^([0-9]+-[0-9]+)\t", re.MULTILINE)


class ReadableColumns(ABC):
    lengths: Ints  # of the sentences

    @abstractmethod
    def read(self, column: int) -> tuple[list[str], Ints]:
        """The distinct values as they came, and each word's place among them."""

    def holds(self, column: int, value: str) -> Bools:
        return self.ids(column, {value: 0}) == 0

    def ids(self, column: int, known: Mapping[str, int]) -> Ints:
        """For each word. A value that is not known has NONE."""
        values, places = self.read(column)
        return np.array([known.get(value, NONE) for value in values], np.int64)[places]

    def heads(self) -> Ints:
        """For each word of trees that were checked. A HEAD that is _ is NONE."""
        values, places = self.read(HEAD)
        return np.array([NONE if value == BLANK else int(value) for value in values])[places]


class Columns(ReadableColumns):
    @abstractmethod
    def write(self, column: int, values: Sequence[str], places: Ints) -> None:
        """A word whose place is NONE keeps its value."""

    @abstractmethod
    def in_multiword_token(self, word: int) -> bool:
        """It searches the sentence, so ask it of few words."""


class SentenceColumns(Columns):
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.lengths = np.array([len(sentence.words) for sentence in sentences], np.int64)
        self._words = [word for sentence in sentences for word in sentence.words]
        self._sentences = sentences

    def read(self, column: int) -> tuple[list[str], Ints]:
        cells = [word[column] for word in self._words]
        places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
        return list(places), np.fromiter(map(places.__getitem__, cells), np.int64, len(cells))

    def write(self, column: int, values: Sequence[str], places: Ints) -> None:
        for word, place in zip(self._words, places.tolist(), strict=True):
            if place != NONE:
                word[column] = values[place]

    def in_multiword_token(self, word: int) -> bool:
        sentence = self._sentences[int(np.searchsorted(np.cumsum(self.lengths), word, "right"))]
        ranges = (row[ID] for row in sentence.other_rows().values() if "-" in row[ID])
        return _in_ranges(int(self._words[word][ID]), ranges)


class ArrayColumns(Columns):
    """From word forms alone, with no object for a word."""

    def __init__(
        self, forms: Sequence[str], places: Ints, lengths: Ints, in_multiword: Bools
    ) -> None:
        self.lengths = lengths
        self._in_multiword = in_multiword
        self._blank = [BLANK], np.zeros(len(places), np.int64)
        self._columns = {FORM: _in_use(forms, places)}

    def read(self, column: int) -> tuple[list[str], Ints]:
        return self._columns.get(column, self._blank)

    def write(self, column: int, values: Sequence[str], places: Ints) -> None:
        old_values, old_places = self.read(column)
        places = np.where(places == NONE, old_places, places + len(old_values))
        self._columns[column] = _in_use([*old_values, *values], places)

    def in_multiword_token(self, word: int) -> bool:
        return bool(self._in_multiword[word])


def _in_use(values: Sequence[str], places: Ints) -> tuple[list[str], Ints]:
    """The values that some word has, each once, and the new places."""
    used = np.flatnonzero(np.bincount(places))
    numbers: dict[str, int] = {}
    new_places = np.zeros(len(values), np.int64)
    new_places[used] = [numbers.setdefault(values[place], len(numbers)) for place in used.tolist()]
    return list(numbers), new_places[places]


class TextColumns(Columns):
    """In the bytes of CoNLL-U that the reader would take as it is, with no object for a word."""

    def __init__(
        self, text: bytes, starts: Ints, lengths: Ints, order: ColumnOrder = STANDARD
    ) -> None:
        self.lengths = lengths
        self._order = order
        self.text = text  # as it came
        self.probabilities: Floats | None = None  # to be written: [word, (head, label)]
        self._starts = starts
        self._read: dict[int, tuple[list[str], Ints]] = {}
        self._values: list[bytes] = []
        self._places = np.full((len(starts), len(order.names)), NONE, np.int64)

    @classmethod
    def of(cls, text: str, order: ColumnOrder = STANDARD) -> "TextColumns | None":
        """None for text that needs the reader: to be tidied, or to be told what is wrong."""
        if order.added or order.places[ID] != 0:
            return None
        try:
            data = text.encode()
        except UnicodeEncodeError:
            return None
        width = len(order.names)
        most_words = len(data) // (2 * width)  # a cell and its tab take two bytes at least
        starts, lengths = np.empty((2, most_words), np.int64)
        count = native.find_words(
            data, width, limits.SENTENCE_WORDS, limits.SENTENCE_LINES, starts, lengths
        )
        if count <= 0:
            return None
        return cls(data, starts[: lengths[:count].sum()], lengths[:count], order)

    def read(self, column: int) -> tuple[list[str], Ints]:
        if column not in self._read:
            values, places = [BLANK], np.zeros(len(self._starts), np.int64)
            if (cell := self._order.places.get(column)) is not None:
                values = native.number_cells(self.text, self._starts, cell, _HASH_SEED, places)
            self._read[column] = values, places
        return self._read[column]

    def write(self, column: int, values: Sequence[str], places: Ints) -> None:
        if (cell := self._order.places.get(column)) is not None:
            np.copyto(self._places[:, cell], places + len(self._values), where=places != NONE)
            self._values += map(str.encode, values)

    def in_multiword_token(self, word: int) -> bool:
        text, start = self.text, int(self._starts[word])
        ranges = _RANGE_LINE.findall(text, text.rfind(b"\n\n", 0, start) + 1, start)
        return _in_ranges(int(text[start : text.index(b"\t", start)]), map(bytes.decode, ranges))

    @property
    def takes_confidence(self) -> bool:
        return self._order.places.get(MISC) == len(self._order.names) - 1

    def to_bytes(self) -> bytes:
        text = native.replace_cells(self.text, self._starts, self._places, tuple(self._values))
        if self.probabilities is None:
            return text
        return native.add_confidence(text, self.lengths, self.probabilities)


def _in_ranges(number: int, ranges: Iterable[str]) -> bool:
    ends = (text.split("-") for text in ranges)
    return any(int(first) <= number <= int(last) for first, last in ends)
