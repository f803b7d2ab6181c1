"""Weights in few bits, for a model that is to be passed around.

A table's values take four bits, and have a step for each row. A matrix's take eight, and have a
step for each column. Most of a table's values lie near zero, so compression saves more still.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import native
from bilstm_parser.arrays import Floats
from bilstm_parser.io.storage import Archive, require
from bilstm_parser.runtime.weights import VECTORS, Shapes, Weights

Arrays = dict[str, NDArray[Any]]

_TABLES = "words", "grams", VECTORS
# Tables are sorted by frequency, and their first rows make up most of any text.
_FREQUENT_SHARE = 1 / 8
_FINE_STEP, _COARSE_STEP = 0.35, 0.65  # in root mean squares of a row
_LARGEST_NIBBLE, _LARGEST_BYTE = 7, 127
_NIBBLE_ZERO = 8
_SMALLEST_MATRIX = 4096  # values
_HALF = np.finfo(np.float16)


class SmallWeights(dict[str, Floats]):
    """The values, with the arrays that store them: saving again then rounds nothing anew."""

    def __init__(self, values: Weights, stored: Arrays) -> None:
        super().__init__(values)
        self.stored = stored

    def __reduce__(self) -> tuple[type, tuple[Weights, Arrays]]:
        return SmallWeights, (dict(self), self.stored)

    @classmethod
    def of(cls, weights: Weights) -> "SmallWeights":
        if isinstance(weights, SmallWeights):
            return weights
        stored: Arrays = {}
        for name, array in weights.items():
            if name in _TABLES:
                stored[f"nibbles/{name}"], stored[f"steps/{name}"] = _in_nibbles(array)
            elif array.ndim == 2 and array.size >= _SMALLEST_MATRIX:
                stored[f"bytes/{name}"], stored[f"steps/{name}"] = _in_bytes(array)
            else:
                stored[f"values/{name}"] = _in_half_precision(array)
        return cls._from_stored(stored, {name: array.shape for name, array in weights.items()})

    def add_to(self, archive: Archive) -> None:
        halved = {
            name: array.astype(np.float16) if array.dtype == np.float32 else array
            for name, array in self.stored.items()
        }
        archive.add_group("small", halved)
        archive.compressed = True

    @classmethod
    def from_archive(cls, archive: Archive, shapes: Shapes) -> "SmallWeights":
        return cls._from_stored(archive.group("small"), shapes)

    @classmethod
    def _from_stored(cls, stored: Arrays, shapes: Shapes) -> "SmallWeights":
        arrays = Archive({}, stored)
        values = {}
        for name, shape in shapes.items():
            if f"nibbles/{name}" in stored:
                rows, width = shape
                pairs = arrays.array(f"nibbles/{name}", np.uint8, rows, (width + 1) // 2)
                steps = arrays.array(f"steps/{name}", np.float32, rows)
                values[name] = np.empty(shape, np.float32)
                native.expand_nibbles(
                    np.ascontiguousarray(pairs).view(np.int8), steps, values[name]
                )
            elif f"bytes/{name}" in stored:
                steps = arrays.array(f"steps/{name}", np.float32, shape[-1])
                values[name] = arrays.array(f"bytes/{name}", np.int8, *shape) * steps
            else:
                require(f"values/{name}" in stored, "its arrays do not match its settings")
                values[name] = stored[f"values/{name}"]
        return cls(values, stored)


def _in_nibbles(table: Floats) -> tuple[NDArray[np.uint8], Floats]:
    is_frequent = np.arange(len(table)) < _FREQUENT_SHARE * len(table)
    steps = np.sqrt(np.square(table).mean(axis=1)) * np.where(is_frequent, _FINE_STEP, _COARSE_STEP)
    steps = _as_steps(np.maximum(steps, abs(table).max(axis=1) / _LARGEST_NIBBLE))
    levels = np.rint(table / steps[:, None]).clip(-_LARGEST_NIBBLE, _LARGEST_NIBBLE)
    nibbles = (np.pad(levels, ((0, 0), (0, table.shape[1] % 2))) + _NIBBLE_ZERO).astype(np.uint8)
    return (nibbles[:, ::2] << 4) | nibbles[:, 1::2], steps


def _in_bytes(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    steps = _as_steps(abs(matrix).max(axis=0) / _LARGEST_BYTE)
    return np.rint(matrix / steps).clip(-_LARGEST_BYTE, _LARGEST_BYTE).astype(np.int8), steps


def _as_steps(sizes: Floats) -> Floats:
    return _in_half_precision(np.maximum(sizes, _HALF.tiny))


def _in_half_precision(array: Floats) -> Floats:
    return array.clip(-_HALF.max, _HALF.max).astype(np.float16).astype(np.float32)
