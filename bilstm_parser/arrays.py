"""Array types and the flat layout of a batch.

Node 0 of a sentence is ROOT. A batch lays its sentences end to end, each as ROOT and then its
words, so one row number names any node. `lengths` always counts words, without ROOT.
"""

from typing import Final

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

NONE: Final = -1  # no node: the head of ROOT, or a position that does not exist
NOT_ROOT: Final = -2  # in place of a head that is to be kept: any but ROOT
_MOST_KEYS = 1 << 62


class Layout:
    """Where each sentence and node of a batch lies."""

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        self.starts: Ints = np.cumsum(lengths + 1) - lengths - 1
        self.size = int(lengths.sum()) + len(lengths)
        self.sentence_of: Ints = np.repeat(np.arange(len(lengths)), lengths + 1)
        self.start_of: Ints = self.starts[self.sentence_of]
        self.node_of: Ints = np.arange(self.size) - self.start_of
        self.word_rows: Ints = np.flatnonzero(self.node_of)

    def spans(self) -> list[slice]:
        return list(map(slice, self.starts.tolist(), (self.starts + self.lengths + 1).tolist()))

    def with_roots(self, values: Ints) -> Ints:
        """From a value for each word to one for each row, which for ROOT is NONE."""
        rows = np.full(self.size, NONE, np.int64)
        rows[self.word_rows] = values
        return rows

    def rows_in(self, whole: "Layout", sentences: Ints) -> Ints:
        """Where each row lies in `whole`, of which this layout holds these sentences."""
        return whole.starts[sentences][self.sentence_of] + self.node_of

    def neighbours(self, rows: Ints, offset: int) -> Ints:
        """The rows `offset` places further on, or NONE outside the sentence."""
        nodes = self.node_of[rows] + offset
        inside = (nodes >= 0) & (nodes <= self.lengths[self.sentence_of[rows]])
        return np.where(inside, rows + offset, NONE)


def rows_of(nodes: Ints, starts: Ints) -> Ints:
    """Turn node numbers into rows; NONE stays NONE."""
    return np.where(nodes == NONE, NONE, nodes + starts)


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The first place of each key, by rising key, and each key's rank. Faster than `np.unique`."""
    order = np.argsort(keys)
    ordered = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = np.cumsum(is_new) - 1
    return np.minimum.reduceat(order, where(is_new)), ranks


def kinds(*columns: Ints) -> Ints:
    """A small number for each word, which is equal where all the columns are."""
    keys, count = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if count * size > _MOST_KEYS:
            keys, count = distinct(keys)[1], len(keys)
        keys, count = keys * size + column, count * size
    return distinct(keys)[1] if count > 4 * len(keys) > 0 else keys


def where(flags: Bools) -> Ints:
    """`np.flatnonzero` of a vector, at a third of its cost for each call."""
    return flags.nonzero()[0]
