"""The one import of DyNet, and the passage of arrays to and from it.

DyNet is column-major, so its dimensions are an array's shape reversed: a batch of vectors is
[vector, unit] in NumPy and a matrix with one column for each vector here.
"""

import math
import os
import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.errors import TrainingError
from bilstm_parser.extras import require_training

_FIRST_POOL_MB = 128  # the pools grow on demand
SHARE_WEIGHTS = "_BPARSE_SHARE_WEIGHTS"  # if this variable is set, forks share all parameters

require_training("this command")
# DyNet makes the processor round subnormals to zero. NumPy 1.26 warns of that, unless it
# has looked at its types before.
for _kind in (np.float16, np.float32, np.float64):
    np.finfo(_kind)

_arguments, sys.argv = sys.argv, sys.argv[:1]  # DyNet would act on any --dynet-* flag
try:
    import dynet_config

    _shared = SHARE_WEIGHTS in os.environ
    dynet_config.set(mem=_FIRST_POOL_MB, random_seed=1, shared_parameters=_shared)
    import dynet
finally:
    sys.argv = _arguments

dy: Any = dynet
Expression: TypeAlias = Any
_GRAPH_LOCK = threading.RLock()  # DyNet has one graph for each process


def is_out_of_memory(error: RuntimeError) -> bool:
    return "memory allocation failed" in str(error)


@contextmanager
def using_dynet() -> Iterator[None]:
    """Hold the process's one graph, and explain a lack of memory."""
    try:
        with _GRAPH_LOCK:
            yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise TrainingError(
            "DyNet ran out of memory; use a smaller model or batch size, or split long sentences"
        ) from None


def values(expression: Expression) -> Floats:
    """[column, row] of a matrix. Several times faster than `npvalue`."""
    dimensions, _ = expression.dim()
    flat = struct.pack(f"{math.prod(dimensions)}f", *expression.vec_value())
    return np.frombuffer(flat, np.float32).reshape(-1, dimensions[0])


def constant(array: Floats) -> Expression:
    return dy.inputTensor(array.T)


def product(left: Expression, right: Expression) -> Expression:
    """Use this, not `left * right`, which adds 0 times whatever its memory held before.

    A NaN from a failed run would otherwise turn up in every later run of the process.
    """
    (rows, *_), _ = left.dim()
    (_, *count), _ = right.dim()
    return dy.affine_transform([dy.zeros((rows, *count)), left, right])


def drop_out(matrix: Expression, rate: float) -> Expression:
    return dy.dropout(matrix, rate) if rate else matrix


def as_batch(matrix: Expression) -> Expression:
    """Each column as an element of a batch, in the same memory.

    DyNet picks from batches and joins them several times faster than rows or columns.
    """
    (rows, *count), _ = matrix.dim()
    return dy.reshape(matrix, (rows,), batch_size=math.prod(count))


def pick(batch: Expression, indices: Ints) -> Expression:
    return dy.pick_batch_elems(batch, indices.tolist())


def as_matrix(batch: Expression, stacked: int = 1) -> Expression:
    """A column for each element of a batch, or for each `stacked` elements in a row."""
    (rows, *_), count = batch.dim()
    return dy.reshape(batch, (rows * stacked, count // stacked))


def columns(matrix: Expression, indices: Ints) -> Expression:
    return as_matrix(pick(as_batch(matrix), indices))


def entries(matrix: Expression, column_ids: Ints, row_ids: Ints) -> Expression:
    """Single values of a matrix, as one row. The ids broadcast against each other."""
    dimensions, _ = matrix.dim()
    flat = dy.reshape(matrix, (1, math.prod(dimensions)))
    return columns(flat, (column_ids * dimensions[0] + row_ids).reshape(-1))
