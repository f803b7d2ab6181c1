"""Arc-standard with SWAP (Nivre 2009), with ROOT first or, as in Dyer et al. 2015, last."""

import numpy as np

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import LEFT, RIGHT, SHIFT, SWAP, System

# Keeps parsing linear under any weights. It cannot bind below 42 words.
SWAPS_PER_WORD = 20


class ArcStandard(System):
    def legal(self, states: States) -> Bools:
        s0, s1 = states.on_stack(0), states.on_stack(1)
        two_words = (s0 > 0) & (s1 > 0)
        legal = np.empty((len(states), 4), bool)
        legal[:, SHIFT] = states.buffer_size > 0
        legal[:, LEFT] = s1 > 0
        legal[:, RIGHT] = two_words
        legal[:, SWAP] = two_words & (s1 < s0) & (states.swaps < SWAPS_PER_WORD * states.length)
        legal[:, SWAP] &= self.swap
        if not self.root_last:
            legal[:, RIGHT] |= (s1 == 0) & ((states.buffer_size == 0) | (not self.single_root))
        elif self.single_root:
            legal[:, SHIFT] &= (states.buffer_size > 1) | (states.stack_size == 1)
        return legal

    def heads(self, states: States) -> tuple[Ints, Ints]:
        return states.on_stack(0), states.on_stack(1)

    def arc(self, states: States, left: Bools) -> tuple[Ints, Ints]:
        s0, s1 = self.heads(states)
        return np.where(left, s0, s1), np.where(left, s1, s0)

    def _move(self, states: States, actions: Ints) -> None:
        moves = self.move_of[actions]
        # SWAP treats the stack as LEFT does: s0 stays and s1 goes.
        kept, removed = self.arc(states, moves != RIGHT)
        rows = where(moves != SHIFT)
        states.stack_size[rows] -= 1
        states.stack[rows, states.stack_size[rows] - 1] = kept[rows]
        rows = where(self.is_arc[actions])
        states.attach(rows, kept[rows], removed[rows], self.label_of[actions[rows]])
        rows = where(moves == SWAP)
        if len(rows):
            states.buffer[rows, states.buffer_size[rows]] = removed[rows]
            states.buffer_size[rows] += 1
            states.swaps[rows] += 1
        states.shift(where(moves == SHIFT))
