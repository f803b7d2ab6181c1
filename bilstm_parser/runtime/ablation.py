"""Which node an ablated model deletes from the BiLSTM's input for each decision.

The positions are those of Falenska & Kuhn's Figure 6. Among several candidates one is drawn.
"""

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.transitions.states import States


class ReadingWithGaps(Reading):
    """The sentences of a batch, then a further pass over a sentence for each deleted row."""

    def __init__(self, layout: Layout, root_last: bool, deleted: Ints) -> None:
        self.layout, self._root_last = layout, root_last
        self._deleted = deleted = np.unique(deleted[deleted != NONE])
        passes = Layout(layout.lengths[layout.sentence_of[deleted]] - 1)
        gaps = layout.node_of[deleted]
        kept = passes.node_of + (passes.node_of >= gaps[passes.sentence_of])
        kept_rows = layout.start_of[deleted][passes.sentence_of] + kept
        self.sources = np.concatenate([np.arange(layout.size), kept_rows])
        self._pass_start = np.zeros(layout.size + 1, np.int64)
        self._pass_start[deleted] = layout.size + passes.starts
        has_root = np.concatenate([np.ones(len(layout.lengths), bool), gaps != 0])
        self._arrange(
            Layout(np.concatenate([layout.lengths, passes.lengths])), has_root & root_last
        )

    def locate(self, rows: Ints, deleted: Ints) -> Ints:
        """[decision, slot]: the outputs for these rows in the pass without each deleted row.

        A deleted row itself keeps its intact output.
        """
        deleted = deleted[:, None]
        moved = self._pass_start[deleted] + self.layout.node_of[rows] - (rows > deleted)
        return np.where((deleted == NONE) | (rows == NONE) | (rows == deleted), rows, moved)

    def narrowed(self, outputs: Ints) -> tuple["ReadingWithGaps", Ints]:
        """A reading with only the passes that hold these outputs, and their places in it."""
        further = outputs >= self.layout.size
        starts = self._pass_start[self._deleted]
        deleted = self._deleted[np.searchsorted(starts, outputs[further], side="right") - 1]
        narrow, places = ReadingWithGaps(self.layout, self._root_last, deleted), outputs.copy()
        places[further] += narrow._pass_start[deleted] - self._pass_start[deleted]
        return narrow, places


def transition_candidates(position: str, states: States) -> Bools:
    """[row, node]. Unlike a feature slot, a child position has a side and no stand-in."""
    area = states.on_stack if position[0] == "s" else states.in_buffer
    item = position.rstrip("LR~")
    anchor = area(int(item[1:]))[:, None]
    nodes = np.arange(states.heads.shape[1])
    if position == item:
        return np.asarray(nodes == anchor)
    left = "L" in position
    children = (states.heads == anchor) & (anchor != NONE)
    children &= nodes < anchor if left else nodes > anchor
    outermost = (states.lowest if left else states.highest)[states.rows, 0, anchor[:, 0]]
    is_outermost = nodes == outermost[:, None]
    return np.asarray(children & (~is_outermost if position.endswith("~") else is_outermost))


def graph_candidates(position: str, gold: Ints, heads: Ints, dependents: Ints) -> Bools:
    """[arc, node] for candidate arcs of one sentence, whose gold heads are `gold`."""
    nodes, h, d = np.arange(len(gold)), heads[:, None], dependents[:, None]
    structural = {
        "h": nodes == h,
        "d": nodes == d,
        "s": (gold == h) & (nodes != d),
        "c": gold == d,
        "g": nodes == gold[h],
    }
    if position in structural:
        return np.asarray(structural[position])
    near = abs(nodes - (h if position[0] == "h" else d)) == int(position[-1])
    return np.asarray(near & (nodes != 0) & ~np.any(list(structural.values()), axis=0))


def draw(candidates: Bools, random: "np.random.Generator") -> Ints:
    """One candidate from each row, or NONE."""
    counts = candidates.sum(axis=1)
    chosen = (random.random(len(counts)) * counts).astype(np.int64)
    return np.where(counts, (candidates.cumsum(axis=1) > chosen[:, None]).argmax(axis=1), NONE)
