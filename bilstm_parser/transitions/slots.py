"""Feature slots: positions in a configuration, such as s0, b1, s0L, s1R2 or s0LL."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.transitions.states import States

SLOT_SYNTAX = (
    "s (stack) or b (buffer), a depth from 0 to 99, then up to three steps to a child: "
    "L or R for the outermost, L2 or R2 for the next; for example s0, b1, s0L, s1R2, s0LL"
)
_SLOT = re.compile(r"([sb])(0|[1-9][0-9]?)((?:[LR]2?){0,3})")


class Step(NamedTuple):
    left: bool
    rank: int  # 0 is the outermost child


class Slot(NamedTuple):
    on_stack: bool
    depth: int
    path: tuple[Step, ...] = ()


def parse_slot(name: str) -> Slot | None:
    match = _SLOT.fullmatch(name)
    if match is None:
        return None
    steps = re.findall("([LR])(2?)", match[3])
    path = tuple(Step(side == "L", len(second)) for side, second in steps)
    return Slot(match[1] == "s", int(match[2]), path)


@dataclass(frozen=True)
class Slots:
    slots: tuple[Slot, ...]
    either_side: bool  # L is the lowest-numbered child even if it lies to the right
    stand_in: bool  # a node without that child stands in for it

    @classmethod
    def named(cls, names: Sequence[str], either_side: bool, stand_in: bool) -> "Slots":
        slots = tuple(slot for slot in map(parse_slot, names) if slot)
        if len(slots) != len(names):
            raise ValueError(f"a slot is {SLOT_SYNTAX}")
        return cls(slots, either_side, stand_in)

    def __len__(self) -> int:
        return len(self.slots)

    def nodes(self, states: States) -> Ints:
        """[row, slot]: the node in each slot, or NONE."""
        found: dict[Slot, Ints] = {}  # slots share the beginnings of their paths
        nodes = np.empty((len(states), len(self.slots)), np.int64)
        for column, slot in enumerate(self.slots):
            nodes[:, column] = self._find(slot, states, found)
        return nodes

    def _find(self, slot: Slot, states: States, found: dict[Slot, Ints]) -> Ints:
        if slot not in found:
            if slot.path:
                parents = self._find(Slot(slot.on_stack, slot.depth, slot.path[:-1]), states, found)
                found[slot] = self._child(states, parents, slot.path[-1])
            else:
                found[slot] = (states.on_stack if slot.on_stack else states.in_buffer)(slot.depth)
        return found[slot]

    def _child(self, states: States, parents: Ints, step: Step) -> Ints:
        table = states.lowest if step.left else states.highest
        children = table[states.rows, step.rank, parents]
        if not self.either_side:
            on_that_side = children < parents if step.left else children > parents
            children = np.where(on_that_side, children, NONE)
        return np.where(children == NONE, parents, children) if self.stand_in else children
