"""Which node an ablated model deletes from the BiLSTM's input for each decision.

The positions are those of Falenska & Kuhn's Figure 6. Among several candidates one is drawn.
"""

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints
from bilstm_parser.transitions.states import States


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
