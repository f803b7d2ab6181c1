"""The words' lines in the bytes of CoNLL-U. C reads a column of them, or copies them changed."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.document.column import HASH_SEED, Column


class WordLines(NamedTuple):
    data: bytes
    starts: Ints  # [word]
    width: int

    @classmethod
    def blank(cls, words: int, width: int) -> "WordLines":
        return cls(b"\t".join([b"_"] * width) + b"\n", np.zeros(words, np.int64), width)

    def line(self, word: int) -> str:
        start = int(self.starts[word])
        return self.data[start : self.data.index(b"\n", start)].decode(errors="surrogatepass")

    def read(self, place: int) -> Column:
        places = np.empty(len(self.starts), np.int64)
        values = native.number_cells(self.data, self.starts, place, HASH_SEED, places)
        return Column(values, places)

    def to_bytes(self, columns: Mapping[int, Column], before: Mapping[int, bytes]) -> bytes:
        """With these columns at their places, and with further lines `before` some words."""
        values = list(before.values())
        numbers = np.full((len(self.starts), 1 + self.width), NONE, np.int64)
        numbers[list(before), 0] = np.arange(len(values))
        for place, column in columns.items():
            numbers[:, 1 + place] = column.places + len(values)
            values += map(str.encode, column.values)
        return native.write_lines(self.data, self.starts, numbers, tuple(values))
