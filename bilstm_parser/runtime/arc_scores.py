"""The arc scores of a batch in one array, so that C takes all its sentences in one call."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Floats, Ints, Layout
from bilstm_parser.decoders.completion import barred_arcs, complete


@dataclass(frozen=True)
class ArcScores:
    layout: Layout
    values: Floats  # each sentence's [head, dependent], end to end

    def __iter__(self) -> Iterator[Floats]:
        """A view of each sentence's [head, dependent]."""
        start = 0
        for nodes in (self.layout.lengths + 1).tolist():
            yield self.values[start : start + nodes * nodes].reshape(nodes, nodes)
            start += nodes * nodes

    def best_trees(self, fixed: Ints, single_root: bool, crossing_cost: float) -> Ints:
        """A head for each row. `fixed` has the heads to keep, as in decoders/completion.py."""
        heads = np.empty(self.layout.size, np.int64)
        if (fixed == NONE).all():
            native.best_trees(self.values, self.layout.lengths, single_root, crossing_cost, heads)
            return heads
        for scores, span in zip(self, self.layout.spans(), strict=True):
            heads[span] = complete(scores, fixed[span], single_root, crossing_cost)
        return heads

    def head_options(self, fixed: Ints, single_root: bool) -> Floats:
        """Each word's scores of all heads, end to end, with -inf for those that it cannot have."""
        allowed = self
        if (fixed != NONE).any():
            allowed = ArcScores(self.layout, self.values.copy())
            for scores, span in zip(allowed, self.layout.spans(), strict=True):
                scores[barred_arcs(fixed[span], single_root)] = -np.inf
        options = np.empty(len(self.values) - self.layout.size, np.float32)
        native.head_options(allowed.values, self.layout.lengths, options)
        return options
