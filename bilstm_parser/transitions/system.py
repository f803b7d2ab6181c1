"""What all transition systems share: moves, labelled actions and the loop that derives trees."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Final

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout
from bilstm_parser.transitions.states import States

SHIFT: Final = 0
LEFT: Final = 1
RIGHT: Final = 2
SWAP: Final = 3

Trees = tuple[Ints, Ints]  # the head and the label of each row of a layout


class System(ABC):
    """An action is a move with its label: SHIFT, all LEFTs, all RIGHTs, then SWAP if it exists."""

    def __init__(self, label_count: int, single_root: bool, swap: bool, root_last: bool) -> None:
        self.single_root = single_root
        self.swap = swap
        self.root_last = root_last
        sizes = [1, label_count, label_count, int(swap)]
        self.move_of: Ints = np.repeat([SHIFT, LEFT, RIGHT, SWAP], sizes)
        self._first_action: Ints = np.cumsum(sizes) - sizes
        self.is_arc: Bools = (self.move_of == LEFT) | (self.move_of == RIGHT)
        offsets = np.arange(len(self.move_of)) - self._first_action[self.move_of]
        self.label_of: Ints = np.where(self.is_arc, offsets, NONE)

    @abstractmethod
    def legal(self, states: States) -> Bools:
        """[row, move], for unfinished states."""

    @abstractmethod
    def heads(self, states: States) -> tuple[Ints, Ints]:
        """The node that LEFT would make a head in each row, and the one that RIGHT would."""

    @abstractmethod
    def arc(self, states: States, left: Bools) -> tuple[Ints, Ints]:
        """The head and dependent that LEFT (where `left`) or RIGHT would join in each row."""

    @abstractmethod
    def _move(self, states: States, actions: Ints) -> None:
        """Change the arrays. Stack and buffer items read here are those from before the move."""

    def apply(self, states: States, actions: Ints) -> None:
        """Take one legal action in each row."""
        self._move(states, actions)
        states.moved()

    def action(self, moves: Ints, labels: Ints) -> Ints:
        return self._first_action[moves] + np.where((moves == LEFT) | (moves == RIGHT), labels, 0)

    def initial(self, layout: Layout, children: bool = True) -> States:
        return States.initial(layout, self.root_last, children)

    def finished(self, states: States) -> Bools:
        return np.asarray(states.stack_size + states.buffer_size == 1)

    def derive(self, layout: Layout, states: States, choose: Callable[[States], Ints]) -> Trees:
        """Run from `states` to the end. `choose` sees only the unfinished sentences."""
        trees = empty_trees(layout)
        while len(states):
            self.apply(states, choose(states))
            finished = self.finished(states)
            if finished.any():
                copy_trees(states, np.flatnonzero(finished), trees)
                states = states.without(finished)
        return trees


def empty_trees(layout: Layout) -> Trees:
    return np.full(layout.size, NONE, np.int64), np.full(layout.size, NONE, np.int64)


def copy_trees(states: States, rows: Ints, trees: Trees) -> None:
    which, nodes = np.nonzero(states.heads[rows] != NONE)
    sources = rows[which]
    for column, table in zip(trees, (states.heads, states.labels), strict=True):
        column[states.start[sources] + nodes] = table[sources, nodes]
