"""The order in which a BiLSTM reads a batch."""

import numpy as np

from bilstm_parser.arrays import NONE, Ints, Layout


class Reading:
    """The sentences of a batch, then a further pass over a sentence for each deleted row.

    The first `layout.size` outputs are those of the intact sentences, row for row.
    """

    def __init__(self, layout: Layout, root_last: bool, deleted: Ints | None = None) -> None:
        self.layout, self._root_last = layout, root_last
        deleted = np.empty(0, np.int64) if deleted is None else np.unique(deleted[deleted != NONE])
        self._deleted = deleted
        passes = Layout(layout.lengths[layout.sentence_of[deleted]] - 1)
        gaps = layout.node_of[deleted]
        kept = passes.node_of + (passes.node_of >= gaps[passes.sentence_of])
        kept_rows = layout.start_of[deleted][passes.sentence_of] + kept
        self.sources: Ints = np.concatenate([np.arange(layout.size), kept_rows])
        self._pass_start = np.zeros(layout.size + 1, np.int64)
        self._pass_start[deleted] = layout.size + passes.starts

        sizes = np.concatenate([layout.lengths, passes.lengths]) + 1
        order = np.argsort(-sizes, kind="stable")
        self._sizes = sizes[order]
        self._starts = np.concatenate([layout.starts, layout.size + passes.starts])[order]
        has_root = np.concatenate([np.ones(len(layout.lengths), bool), gaps != 0])
        self._first = (has_root[order] & root_last).astype(np.int64)

    def step_table(self, backward: bool) -> Ints:
        """[time, sequence]: the row that is read, or NONE past the end. Longest sequences first."""
        times = np.arange(self._sizes[0])[:, None]
        places = self._sizes - 1 - times if backward else times
        places = places + self._first
        rows = self._starts + np.where(places == self._sizes, 0, places)  # ROOT may come last
        return np.where(times < self._sizes, rows, NONE)

    def steps(self, backward: bool) -> list[Ints]:
        """The rows read at each time step, with no padding."""
        table = self.step_table(backward)
        counts = (table != NONE).sum(axis=1).tolist()
        return [step[:count] for step, count in zip(table, counts, strict=True)]

    def locate(self, rows: Ints, deleted: Ints | None) -> Ints:
        """[decision, slot]: the outputs for these rows in the pass without each deleted row.

        A deleted row itself keeps its intact output.
        """
        if deleted is None:
            return rows
        deleted = deleted[:, None]
        moved = self._pass_start[deleted] + self.layout.node_of[rows] - (rows > deleted)
        return np.where((deleted == NONE) | (rows == NONE) | (rows == deleted), rows, moved)

    def narrowed(self, outputs: Ints) -> tuple["Reading", Ints]:
        """A reading with only the passes that hold these outputs, and their places in it."""
        further = outputs >= self.layout.size
        starts = self._pass_start[self._deleted]
        deleted = self._deleted[np.searchsorted(starts, outputs[further], side="right") - 1]
        narrow, places = Reading(self.layout, self._root_last, deleted), outputs.copy()
        places[further] += narrow._pass_start[deleted] - self._pass_start[deleted]
        return narrow, places
