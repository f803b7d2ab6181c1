"""The ids of each distinct value, worked out once."""

import threading
from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np

from bilstm_parser.arrays import NONE, Ints, where

_MOST_VALUES = 100_000
_MOST_CHARACTERS = 2_000_000


class IdCache(threading.local):
    """Of bounded size. Each thread sees its own, and a copy in another process starts empty."""

    def __init__(self) -> None:
        self._forget()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return IdCache, ()

    def ids(self, values: Sequence[str], look_up: Callable[[list[str]], Ints]) -> Ints:
        if len(self._places) > _MOST_VALUES or self._characters > _MOST_CHARACTERS:
            self._forget()
        places = np.fromiter(map(self._places.get, values, repeat(NONE)), np.int64, len(values))
        if len(unseen := where(places == NONE)):
            new = [values[number] for number in unseen.tolist()]
            found, first = look_up(new), len(self._places)
            end = first + len(new)
            if end > len(self._ids):
                self._ids: Ints = np.resize(self._ids, (2 * end, *found.shape[1:]))
            self._ids[first:end], places[unseen] = found, np.arange(first, end)
            self._places.update(zip(new, range(first, end), strict=True))
            self._characters += sum(map(len, new))
        return self._ids.take(places, axis=0)

    def _forget(self) -> None:
        self._places: dict[str, int] = {}
        self._characters = 0
        self._ids = np.empty(0, np.int64)
