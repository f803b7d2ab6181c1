"""A column of many words: a list of values, and each word's place among them."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Ints, where

HASH_SEED = hash(__name__)  # differs between runs, so that no input is always slow


class Column(NamedTuple):
    values: list[str]  # once a column is changed, some may be unused or come twice
    places: Ints

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Column":
        places = defaultdict[str, int](itertools.count().__next__)
        numbers = np.fromiter(map(places.__getitem__, cells), np.int64, len(cells))
        return cls(list(places), numbers)

    @classmethod
    def of_spans(cls, text: str, starts: Ints, ends: Ints) -> "Column":
        data, places = text.encode("utf-32-le", "surrogatepass"), np.empty(len(starts), np.int64)
        return cls(native.number_spans(data, starts, ends, HASH_SEED, places), places)

    @classmethod
    def filled(cls, value: str, size: int) -> "Column":
        return cls([value], np.zeros(size, np.int64))

    @classmethod
    def of_numbers(cls, numbers: Ints) -> "Column":
        """For small numbers, such as IDs."""
        return cls(list(map(str, range(numbers.max(initial=0) + 1))), numbers)

    def cells(self, convert: Callable[[str], Any] | None = None) -> list[Any]:
        """For each word. `convert` sees each value once."""
        values = self.values if convert is None else map(convert, self.values)
        return np.fromiter(values, object, len(self.values))[self.places].tolist()

    def numbers(self, number_of: Callable[[str], int]) -> Ints:
        return np.array(list(map(number_of, self.values)), np.int64)[self.places]

    def ids(self, known: Mapping[str, int]) -> Ints:
        """A value that is not known has NONE."""
        return np.array([known.get(value, NONE) for value in self.values], np.int64)[self.places]

    def mapped(self, change: Callable[[str], str]) -> "Column":
        return Column(list(map(change, self.values)), self.places)

    def select(self, words: Ints) -> "Column":
        return Column(self.values, self.places[words])

    def replaced(self, words: Ints, other: "Column") -> "Column":
        """With the cells of `other` at these words."""
        places = self.places.copy()
        places[words] = other.places + len(self.values)
        return Column(self.values + other.values, places)

    def merged(self) -> "Column":
        """With each value once."""
        return Column.of(self.values).select(self.places)

    def in_use(self) -> "Column":
        """Without the values that no word has."""
        is_used = np.bincount(self.places) > 0
        values = [self.values[place] for place in where(is_used).tolist()]
        return Column(values, (is_used.cumsum() - 1)[self.places])
