"""The order in which a BiLSTM reads a batch."""

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout


class Reading:
    """An output for each row of the layout. `sources` has the row that each output reads."""

    def __init__(self, layout: Layout, root_last: bool) -> None:
        self.layout = layout
        self.sources: Ints = np.arange(layout.size)
        self._arrange(layout, np.full(len(layout.lengths), root_last))

    def _arrange(self, sequences: Layout, first_comes_last: Bools) -> None:
        order = np.argsort(-sequences.lengths, kind="stable")
        self._sizes = sequences.lengths[order] + 1
        self._starts = sequences.starts[order]
        self._first = first_comes_last[order].astype(np.int64)
        self._tables: tuple[Ints, Ints] | None = None

    def step_table(self, backward: bool) -> Ints:
        """[time, sequence]: the row that is read, or NONE past the end. Longest sequences first."""
        if self._tables is None:
            sizes, times = self._sizes, np.arange(self._sizes[0])[:, None]
            places = np.array([times + self._first, sizes - 1 - times + self._first])
            places[places == sizes] = 0  # ROOT may come last
            tables = np.where(times < sizes, self._starts + places, NONE)
            self._tables = tables[0], tables[1]
        return self._tables[backward]

    def steps(self, backward: bool) -> list[Ints]:
        """The rows read at each time step, with no padding."""
        table = self.step_table(backward)
        counts = (table != NONE).sum(axis=1).tolist()
        return [step[:count] for step, count in zip(table, counts, strict=True)]
