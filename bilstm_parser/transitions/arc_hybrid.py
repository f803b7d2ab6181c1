"""Arc-hybrid with ROOT last, and its dynamic oracle (Goldberg & Nivre 2013)."""

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout, where
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import LEFT, RIGHT, SHIFT, System


class ArcHybrid(System):
    def __init__(self, label_count: int, single_root: bool) -> None:
        super().__init__(label_count, single_root, swap=False, root_last=True)

    def legal(self, states: States) -> Bools:
        legal = np.zeros((len(states), 4), bool)
        legal[:, SHIFT] = states.buffer_size > 1
        legal[:, RIGHT] = states.stack_size > 1
        legal[:, LEFT] = states.stack_size > 0
        if self.single_root:
            legal[:, LEFT] &= legal[:, SHIFT] | ~legal[:, RIGHT]
        return legal

    def heads(self, states: States) -> tuple[Ints, Ints]:
        return states.in_buffer(0), states.on_stack(1)

    def arc(self, states: States, left: Bools) -> tuple[Ints, Ints]:
        return np.where(left, *self.heads(states)), states.on_stack(0)

    def _move(self, states: States, actions: Ints) -> None:
        moves = self.move_of[actions]
        heads, dependents = self.arc(states, moves == LEFT)
        rows = where(moves != SHIFT)
        states.attach(rows, heads[rows], dependents[rows], self.label_of[actions[rows]])
        states.stack_size[rows] -= 1
        states.shift(where(moves == SHIFT))


class DynamicOracle:
    """Judges every action in any state, for projective gold trees."""

    def __init__(self, system: ArcHybrid, layout: Layout, heads: Ints, labels: Ints) -> None:
        self.system = system
        self.labels = labels
        self.heads = np.full((len(layout.lengths), layout.lengths.max() + 2), NONE)
        self.heads[layout.sentence_of, layout.node_of] = heads

    def costs(self, states: States) -> Ints:
        """[row, move]: the gold arcs that a legal move newly puts out of reach."""
        gold, rows = self.heads[states.sentence], states.rows
        s0, s1, b0 = states.on_stack(0), states.on_stack(1), states.in_buffer(0)
        nodes = np.arange(gold.shape[1])
        buffered = (nodes > (states.length + 1 - states.buffer_size)[:, None]) | (nodes == 0)
        stacked = ~buffered & (states.heads == NONE)
        s0_head, b0_head = gold[rows, s0], gold[rows, b0]
        s0_head_waits = buffered[rows, s0_head]
        b0_loses_head = stacked[rows, b0_head] & (b0_head != s0)
        if self.system.single_root:  # then only the bottom of the stack can reach ROOT
            s0_head_waits &= (s0_head != 0) | (s1 == NONE)
            b0_loses_head |= (b0_head == 0) & (s0 != NONE)
        orphans = (buffered & (gold == s0[:, None])).sum(axis=1)
        costs = np.zeros((len(states), 4), np.int64)
        costs[:, SHIFT] = (stacked & (gold == b0[:, None])).sum(axis=1) + b0_loses_head
        costs[:, LEFT] = orphans + ((s0_head == s1) | (s0_head_waits & (s0_head != b0)))
        costs[:, RIGHT] = orphans + s0_head_waits
        return costs

    def correct(self, states: States, legal_moves: Bools) -> Bools:
        """[row, action]: free of cost and, for an arc, with the gold label of s0."""
        system = self.system
        free = legal_moves & (self.costs(states) == 0)
        gold_labels = self.labels[states.start + states.on_stack(0)]
        well_labelled = ~system.is_arc | (system.label_of == gold_labels[:, None])
        return np.asarray(free[:, system.move_of] & well_labelled)
