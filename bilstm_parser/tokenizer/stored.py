"""Checking the arrays of a stored tokeniser."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.io.storage import Archive, require


def stored_array(
    archive: Archive, name: str, kind: type[np.integer[Any]], *shape: int | None
) -> NDArray[Any]:
    """None stands for any extent."""
    array: NDArray[Any] = archive.arrays[name]
    fits = array.ndim == len(shape) and all(
        wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
    )
    require(fits and array.dtype == kind, f"the tokeniser's '{name}' has the wrong type or shape")
    return array
