"""Parser configurations as arrays, one row for each sentence or beam hypothesis."""

from dataclasses import dataclass, field, fields

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout, where


@dataclass
class States:
    """Per-node tables end in a spare column of NONE, so that looking up NONE gives NONE."""

    sentence: Ints
    start: Ints  # the row of the sentence's ROOT in the batch layout
    length: Ints
    stack: Ints  # bottom first
    stack_size: Ints
    buffer: Ints  # front last
    buffer_size: Ints
    heads: Ints
    labels: Ints
    child_count: Ints
    swaps: Ints
    # [row, rank, node]: the two lowest- and the two highest-numbered dependents so far
    lowest: Ints
    highest: Ints
    memory: dict[str, Ints] = field(default_factory=dict)  # a scorer's own per-row arrays

    @classmethod
    def initial(cls, layout: Layout, root_last: bool, children: bool) -> "States":
        """All words in the buffer; ROOT on the stack, or else at the end of the buffer.

        Without `children`, the tables `lowest` and `highest` stay empty, which saves time.
        """
        lengths = layout.lengths
        count, width = len(lengths), int(lengths.max()) + 2

        def blank(*shape: int) -> Ints:
            return np.full((count, *shape), NONE, np.int64)

        buffer_size = lengths + root_last
        places = np.arange(width)
        buffer = np.where(places < buffer_size[:, None], buffer_size[:, None] - places, NONE)
        stack = blank(width)
        (buffer if root_last else stack)[:, 0] = 0
        return cls(
            sentence=np.arange(count),
            start=layout.starts,
            length=lengths,
            stack=stack,
            stack_size=np.full(count, int(not root_last), np.int64),
            buffer=buffer,
            buffer_size=buffer_size,
            heads=blank(width),
            labels=blank(width),
            child_count=np.zeros((count, width), np.int64),
            swaps=np.zeros(count, np.int64),
            lowest=blank(2 * children, width),
            highest=blank(2 * children, width),
        )

    def __len__(self) -> int:
        return len(self.sentence)

    def __post_init__(self) -> None:
        self.rows: Ints = np.arange(len(self.sentence))
        # Features, legality and moves all ask for the same few items at every step.
        self._items: dict[tuple[bool, int], Ints] = {}

    def without(self, finished: Bools) -> "States":
        """Long sentences come first, so the rest is mostly a slice, which needs no copy."""
        rows = where(~finished)
        return self.take(rows if len(rows) and rows[-1] >= len(rows) else slice(len(rows)))

    def take(self, rows: Ints | slice) -> "States":
        names = [field.name for field in fields(self) if field.name != "memory"]
        memory = {name: array[rows] for name, array in self.memory.items()}
        return States(**{name: getattr(self, name)[rows] for name in names}, memory=memory)

    def on_stack(self, depth: int) -> Ints:
        return self._item(True, depth)

    def in_buffer(self, depth: int) -> Ints:
        return self._item(False, depth)

    def moved(self) -> None:
        """Call this after changing the stack or the buffer."""
        self._items.clear()

    def _item(self, on_stack: bool, depth: int) -> Ints:
        if (on_stack, depth) not in self._items:
            area, size = (
                (self.stack, self.stack_size) if on_stack else (self.buffer, self.buffer_size)
            )
            self._items[on_stack, depth] = area[self.rows, np.maximum(size - (depth + 1), NONE)]
        return self._items[on_stack, depth]

    def shift(self, rows: Ints) -> None:
        self.buffer_size[rows] -= 1
        self.stack[rows, self.stack_size[rows]] = self.buffer[rows, self.buffer_size[rows]]
        self.stack_size[rows] += 1

    def attach(self, rows: Ints, heads: Ints, dependents: Ints, labels: Ints) -> None:
        self.heads[rows, dependents] = heads
        self.labels[rows, dependents] = labels
        self.child_count[rows, heads] += 1
        if not self.lowest.size:
            return
        # Read as unsigned, NONE is the highest number, so it loses every contest for lowest.
        for table, keep, pass_on, new in (
            (self.lowest.view(np.uint64), np.minimum, np.maximum, dependents.view(np.uint64)),
            (self.highest, np.maximum, np.minimum, dependents),
        ):
            first = table[rows, 0, heads]
            table[rows, 0, heads] = keep(first, new)
            table[rows, 1, heads] = keep(table[rows, 1, heads], pass_on(first, new))
