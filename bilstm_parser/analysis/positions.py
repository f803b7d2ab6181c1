"""The groups by which impact is averaged. Each function names the group of every node."""

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.runtime.ablation import graph_candidates, transition_candidates
from bilstm_parser.transitions.states import States

Names = NDArray[np.str_]  # [target, node]; empty for a node in no group

RELATIONS = {"h": "head", "g": "grandparent", "c": "child", "s": "sibling"}
OTHER = "other"
FARTHEST = 15
_NAME = "U7"  # the longest is s1999L~


def configuration_positions(states: States) -> Names:
    """Stack and buffer items, and their dependents so far."""
    names = np.zeros(states.heads.shape, _NAME)
    for area, item_at, sizes in (
        ("s", states.on_stack, states.stack_size),
        ("b", states.in_buffer, states.buffer_size),
    ):
        for depth in range(sizes.max()):
            item, nodes = f"{area}{depth}", item_at(depth)
            rows = np.flatnonzero(nodes != NONE)
            names[rows, nodes[rows]] = item
            if states.child_count[rows, nodes[rows]].any():
                for child in ("L", "L~", "R", "R~"):
                    names[transition_candidates(item + child, states)] = item + child
    return names[:, :-1]  # without the spare column


def tree_positions(heads: Ints) -> Names:
    """h, d, c, s or g for the arc of each word."""
    words = np.arange(1, len(heads))
    names = np.zeros((len(words), len(heads)), _NAME)
    for position in "hdcsg":
        names[graph_candidates(position, heads, heads[words], words)] = position
    return names


def arc_positions(heads: Ints) -> list[Names]:
    """The tree positions; then each remaining word by its distance from h, and from d."""
    structural, nodes = tree_positions(heads), np.arange(len(heads))
    remaining = (structural == "") & (nodes != 0)
    layers = [structural]
    for role, anchors in (("h", heads[1:]), ("d", nodes[1:])):
        by_distance = np.array([f"{role}±{distance}" for distance in nodes])
        layers.append(np.where(remaining, by_distance[abs(nodes - anchors[:, None])], ""))
    return layers


def relations(heads: Ints) -> Names:
    """Such as `head -2`: what word j is to word i, and i - j. ROOT is in no group."""
    positions, nodes = tree_positions(heads), np.arange(len(heads))
    kinds = np.select([positions == key for key in RELATIONS], range(len(RELATIONS)), -1)
    distances = (nodes[1:, None] - nodes).clip(-FARTHEST, FARTHEST)
    names = _RELATION_NAMES[kinds, distances + FARTHEST]
    names[:, 0] = ""
    return names


_RELATION_NAMES = np.array(
    [
        [f"{relation} {distance}" for distance in range(-FARTHEST, FARTHEST + 1)]
        for relation in (*RELATIONS.values(), OTHER)
    ]
)
