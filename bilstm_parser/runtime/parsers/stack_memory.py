"""Which item each action pushes onto which state of the three stack LSTMs (Dyer et al. 2015).

Nothing is overwritten: a push makes a new state from its parent, and a pop only moves a pointer.
"""

from typing import Final, Protocol

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import RIGHT, SHIFT, SWAP

STACKS: Final = ("stack", "buffer", "history")
GUARD: Final = 0  # the state at the bottom of each stack


class Machine(Protocol):
    """Carries the pushes out, or records them. The first items are the rows of the batch."""

    def push(self, stack: str, parents: Ints, items: Ints) -> Ints:
        """The new states. The history's items are actions."""

    def compose(self, heads: Ints, dependents: Ints, actions: Ints) -> Ints:
        """The new items."""


class StackMemory:
    """Keeps `states.memory[stack][row, size]`, the state of a stack when it has that size."""

    def __init__(self, system: ArcStandard, machine: Machine, composition: bool) -> None:
        self.system = system
        self.machine = machine
        self.composition = composition

    def start(self, states: States) -> None:
        items = states.start[:, None] + np.arange(states.stack.shape[1])
        buffer = np.full_like(items, GUARD)
        for size in range(states.buffer_size.max()):
            rows = np.flatnonzero(states.buffer_size > size)
            pushed = items[rows, states.buffer[rows, size]]
            buffer[rows, size + 1] = self.machine.push("buffer", buffer[rows, size], pushed)
        states.memory = {
            "items": items,
            "stack": np.full_like(items, GUARD),
            "buffer": buffer,
            "history": np.full(len(states), GUARD, np.int64),
        }

    @staticmethod
    def tops(states: States) -> tuple[Ints, Ints, Ints]:
        """The state that sums up each of STACKS."""
        memory, rows = states.memory, states.rows
        return (
            memory["stack"][rows, states.stack_size],
            memory["buffer"][rows, states.buffer_size],
            memory["history"],
        )

    def advance(self, states: States, actions: Ints) -> None:
        items, stack, buffer = (states.memory[name] for name in ("items", "stack", "buffer"))
        moves = self.system.move_of[actions]
        kept, removed = self.system.arc(states, moves != RIGHT)

        rows = np.flatnonzero(self.system.is_arc[actions])
        if self.composition and len(rows):
            pair = items[rows, kept[rows]], items[rows, removed[rows]]
            items[rows, kept[rows]] = self.machine.compose(*pair, actions[rows])

        rows = np.flatnonzero(moves == SWAP)
        if len(rows):
            size, pushed = states.buffer_size[rows], items[rows, removed[rows]]
            buffer[rows, size + 1] = self.machine.push("buffer", buffer[rows, size], pushed)

        rows, shifts = states.rows, moves == SHIFT
        size = np.where(shifts, states.stack_size, states.stack_size - 2)
        pushed = items[rows, np.where(shifts, states.in_buffer(0), kept)]
        stack[rows, size + 1] = self.machine.push("stack", stack[rows, size], pushed)
        states.memory["history"] = self.machine.push("history", states.memory["history"], actions)
