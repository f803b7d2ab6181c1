"""The static oracle of arc-standard with SWAP: lazy (Nivre, Kuhlmann & Hall 2009) or eager."""

from collections.abc import Sequence

import numpy as np

from bilstm_parser.arrays import NONE, Ints, Layout
from bilstm_parser.document.trees import dependents, projective_ranks
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import LEFT, RIGHT, SHIFT, SWAP


def projective_components(heads: Sequence[int]) -> list[int]:
    """For each word, the top of the largest piece that can be built around it without SWAP."""
    missing = [len(children) for children in dependents(heads)]
    top = list(range(len(heads)))
    attached, stack = [], []
    for word in range(1, len(heads)):
        stack.append(word)
        while len(stack) > 1:
            s1, s0 = stack[-2:]
            if heads[s1] == s0 and not missing[s1]:
                done = stack.pop(-2)
            elif heads[s0] == s1 and not missing[s0]:
                done = stack.pop()
            else:
                break
            missing[heads[done]] -= 1
            attached.append(done)
    for word in reversed(attached):  # a head is attached after its dependents
        top[word] = top[heads[word]]
    return top


class SwapOracle:
    """Gives the next gold action for every sentence of a batch."""

    def __init__(
        self, system: ArcStandard, layout: Layout, heads: Ints, labels: Ints, lazy: bool
    ) -> None:
        self.system = system
        self.heads = heads
        self.labels = labels
        self.lazy = lazy
        trees = [heads[span].tolist() for span in layout.spans()]
        self.ranks = np.concatenate([projective_ranks(tree) for tree in trees])
        self.components = np.concatenate([projective_components(tree) for tree in trees])
        words = layout.word_rows
        self.child_count = np.bincount(layout.start_of[words] + heads[words], minlength=layout.size)

    def __call__(self, states: States) -> Ints:
        s0, s1, b0 = states.on_stack(0), states.on_stack(1), states.in_buffer(0)
        row0, row1 = states.start + s0, states.start + s1
        pair = s1 != NONE
        complete0 = states.child_count[states.rows, s0] == self.child_count[row0]
        complete1 = states.child_count[states.rows, s1] == self.child_count[row1]
        left = pair & (self.heads[row1] == s0) & complete1
        right = pair & (self.heads[row0] == s1) & complete0
        swap = (s0 > 0) & (s1 > 0) & (self.ranks[row0] < self.ranks[row1])
        if self.lazy:
            swap &= (b0 == NONE) | (self.components[row0] != self.components[states.start + b0])
        moves = np.select([left, right, swap], [LEFT, RIGHT, SWAP], SHIFT)
        return self.system.action(moves, self.labels[np.where(left, row1, row0)])
