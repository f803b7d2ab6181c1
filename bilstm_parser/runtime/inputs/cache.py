"""The ids of each distinct value, worked out once."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from bilstm_parser.arrays import Ints

_MOST_VALUES = 100_000
_MOST_CHARACTERS = 2_000_000


class IdCache(threading.local):
    """Of bounded size. Each thread sees its own, and a copy in another process starts empty."""

    def __init__(self) -> None:
        self._forget()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return IdCache, ()

    def ids(self, values: Sequence[str], look_up: Callable[[str], int | list[int]]) -> Ints:
        if len(self._places) > _MOST_VALUES or self._characters > _MOST_CHARACTERS:
            self._forget()
        places = self._places
        if new := [value for value in values if value not in places]:
            found = np.array(list(map(look_up, new)), np.int64)
            first, end = len(places), len(places) + len(new)
            if end > len(self._ids):
                self._ids: Ints = np.resize(self._ids, (2 * end, *found.shape[1:]))
            self._ids[first:end] = found
            places.update(zip(new, range(first, end), strict=True))
            self._characters += sum(map(len, new))
        return self._ids[list(map(places.__getitem__, values))]

    def _forget(self) -> None:
        self._places: dict[str, int] = {}
        self._characters = 0
        self._ids = np.empty(0, np.int64)
