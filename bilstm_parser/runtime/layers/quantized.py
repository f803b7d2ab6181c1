"""Matrices in 8 bits, for `native/int8_product.c`, and the one product that takes either kind."""

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Floats
from bilstm_parser.errors import ConfigError, quote

PRECISIONS = ("auto", "int8", "float32")
_PANEL_COLUMNS, _GROUP_DEPTH = 16, 4  # as in native.h
_LARGEST = 127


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
        padded = np.pad(matrix, ((0, -rows % _GROUP_DEPTH), (0, -columns % _PANEL_COLUMNS)))
        # AVX2 adds the products of two neighbouring weights in 16 bits. With inputs of up to 255,
        # the two weights may sum to 128, of which rounding takes one.
        half = padded / np.float32(2)  # or the largest floats would overflow
        reach = np.maximum(abs(half).max(axis=0), abs(half[::2] + half[1::2]).max(axis=0))
        self.scales = np.maximum(reach * np.float32(2 / _LARGEST), np.finfo(np.float32).tiny)
        steps = np.rint(padded / self.scales).astype(np.int8)
        self.column_sums = steps.sum(axis=0, dtype=np.int32)
        groups = steps.reshape(-1, _GROUP_DEPTH, len(self.scales) // _PANEL_COLUMNS, _PANEL_COLUMNS)
        self.panels = groups.transpose(2, 0, 3, 1).reshape(-1)


def product(inputs: Floats, matrix: Floats | Quantized, out: Floats | None = None) -> Floats:
    if not isinstance(matrix, Quantized):
        return np.matmul(inputs, matrix, out=out)
    if out is None:
        out = np.empty((len(inputs), matrix.shape[1]), np.float32)
    native.int8_product(inputs, matrix.panels, matrix.scales, matrix.column_sums, out)
    return out
