"""Matrices in 8 bits, for `native/int8.h`, and the one product that takes either kind."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import native
from bilstm_parser.arrays import Floats
from bilstm_parser.errors import ConfigError, quote

T = TypeVar("T", np.int8, np.int16)
Int8Rows = tuple[NDArray[np.int8], Floats, int]  # the bytes, each row's step, and the true width

PRECISIONS = ("auto", "int8", "float32")
# As in int8.h.
BLOCK_ROWS = 32
_PANEL_COLUMNS, _GROUP_DEPTH, _SPAN_DEPTH, _LANES = 16, 4, 32, 2
_DEPTH_UNIT, _BREADTH_UNIT, _ZERO = 64, 32, 128
_LARGEST = 127
_LANE_NORM = 156  # rounding adds 2 at most, and 158 times the inputs' 207 fits 16 bits
_CACHE_LINE = 64


def chosen_precision(precision: str) -> str:
    if precision not in PRECISIONS:
        raise ConfigError(f"precision is {quote(precision)}; choose from {', '.join(PRECISIONS)}")
    if precision != "auto":
        return precision
    return "float32" if native.kernels() == "portable" else "int8"  # BLAS beats that kernel


class Quantized:
    """An [inputs, outputs] matrix with a scale for each column."""

    def __init__(self, matrix: Floats) -> None:
        self.shape = rows, columns = matrix.shape
        padded = np.pad(matrix, ((0, -rows % _DEPTH_UNIT), (0, -columns % _BREADTH_UNIT)))
        largest = np.maximum(abs(padded).max(axis=0), np.finfo(np.float32).tiny)
        padded /= largest  # so that no sum below overflows
        # [span, group, lane, row in the pair, column]
        pairs = padded.reshape(-1, _SPAN_DEPTH // _GROUP_DEPTH, _LANES, 2, len(largest))
        # AVX2 adds the products of two neighbouring weights in 16 bits. With inputs of up to 255,
        # the two weights may sum to 128, of which rounding takes one.
        reach = np.maximum(abs(pairs.sum(axis=3)).max(axis=(0, 1, 2)), 1)
        norms = np.sqrt(np.square(pairs).sum(axis=(1, 3)).max(axis=(0, 1)))
        step = np.maximum(reach / _LARGEST, norms / _LANE_NORM)
        steps = np.rint(pairs / step).astype(np.int8)
        lane_sums = steps.sum(axis=(1, 3), dtype=np.int16)
        self.parts = (
            _by_panel(steps.reshape(-1, _GROUP_DEPTH, len(step))),
            _by_panel(lane_sums),
            lane_sums.sum(axis=(0, 1), dtype=np.int32) * -_ZERO,
            step * largest,
        )


def _by_panel(values: NDArray[T]) -> NDArray[T]:
    """From [outer, inner, column] to [panel, outer, column in the panel, inner], flattened.

    It starts at a cache line, since a load that straddles two takes twice as long.
    """
    panels = values.reshape(*values.shape[:2], -1, _PANEL_COLUMNS).transpose(2, 0, 3, 1)
    room = np.empty(values.size + _CACHE_LINE, values.dtype)
    start = -room.__array_interface__["data"][0] % _CACHE_LINE // room.itemsize
    flat = room[start : start + values.size]
    flat.reshape(panels.shape)[...] = panels
    return flat


class QuantizableInputs:
    """Inputs that several matrices multiply. They are quantised once at most."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self._quantized: Int8Rows | None = None

    @property
    def quantized(self) -> Int8Rows:
        """Not a `cached_property`, whose one lock in Python 3.11 would make threads take turns."""
        if self._quantized is None:
            count, width = self.values.shape
            rows = np.empty((count, width + -width % _DEPTH_UNIT), np.int8)
            steps = np.empty(count, np.float32)
            native.quantize_rows(self.values, rows, steps)
            self._quantized = rows, steps, width
        return self._quantized


def product(
    inputs: Floats | QuantizableInputs,
    matrix: Floats | Quantized,
    bias: Floats | None = None,
    rectified: bool = False,
) -> Floats:
    inputs = inputs if isinstance(inputs, QuantizableInputs) else QuantizableInputs(inputs)
    if isinstance(matrix, Quantized):
        outputs = np.empty((len(inputs.values), matrix.shape[1]), np.float32)
        bias = np.zeros(matrix.shape[1], np.float32) if bias is None else bias
        native.int8_product(inputs.quantized, matrix.parts, bias, rectified, outputs)
        return outputs
    outputs = inputs.values @ matrix
    if bias is not None:
        outputs += bias
    return np.maximum(outputs, 0, out=outputs) if rectified else outputs
