"""The edges of a document's trees or of its DEPS, as arrays. Words are counted through it."""

from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import NONE, Ints, where
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPS


class Groups:
    """Items by their keys, which are numbers below `size`. It joins one array with another."""

    def __init__(self, keys: Ints, size: int) -> None:
        self.sizes = np.bincount(keys, minlength=size)
        self._ends = np.cumsum(self.sizes)
        self._items = np.argsort(keys, kind="stable")

    def pairs(self, wanted: Ints) -> tuple[Ints, Ints]:
        """Each place in `wanted`, once with each item that has its key."""
        counts = self.sizes[wanted]
        places = np.repeat(np.arange(len(wanted)), counts)
        shifts = self._ends[wanted] - np.cumsum(counts)
        return places, self._items[np.arange(len(places)) + shifts[places]]


class Edges(NamedTuple):
    heads: Ints  # as in HEAD, with 0 for ROOT
    dependents: Ints
    labels: Column


def chain_ends(steps: Ints) -> Ints:
    """Where following `steps` ends, at a place that points to itself, or else within a cycle."""
    for _ in range(len(steps).bit_length()):
        further = steps.take(steps)
        if np.array_equal(further, steps):
            break
        steps = further
    return steps


def deps_items(cell: str) -> list[tuple[int, str]]:
    """The heads and labels in a cell of DEPS, without edges from empty nodes."""
    items = (item.partition(":") for item in cell.split("|"))
    return [(int(head), label) for head, _, label in items if label and is_node_number(head)]


def is_node_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 9


def write_deps(document: Document, edges: Edges) -> None:
    """Sorted by head and label, and without repeats, as the format demands."""
    labels = sorted(set(edges.labels.values))
    ranks = edges.labels.ids({label: rank for rank, label in enumerate(labels)})
    keys, items = np.unique(edges.heads * len(labels) + ranks, return_inverse=True)
    heads, ranks = np.divmod(keys, len(labels))
    cells = [f"{h}:{labels[r]}" for h, r in zip(heads.tolist(), ranks.tolist(), strict=True)]
    places = np.full(document.size, NONE)
    places[edges.dependents] = items
    has_several = np.bincount(edges.dependents)[edges.dependents] > 1
    words, items = np.divmod(
        np.unique(edges.dependents[has_several] * len(keys) + items[has_several]), len(keys)
    )
    texts = [cells[item] for item in items.tolist()]
    starts = where(np.diff(words, prepend=NONE) != 0)
    places[words[starts]] = len(cells) + np.arange(len(starts))
    bounds = [*starts.tolist(), len(texts)]
    cells += ["|".join(texts[bounds[n] : bounds[n + 1]]) for n in range(len(starts))]
    document.write(DEPS, cells, places)


def feature_in(cell: str, name: str) -> str:
    """Its value in a cell of FEATS or MISC, or _."""
    _, found, rest = f"|{cell}".partition(f"|{name}=")
    return rest.partition("|")[0] if found else BLANK
