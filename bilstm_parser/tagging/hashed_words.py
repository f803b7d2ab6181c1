"""Words kept as hashes, so that a model answers for a word without giving the word away."""

import hashlib
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import native
from bilstm_parser.arrays import Ints
from bilstm_parser.hash_index import Index
from bilstm_parser.io.storage import Archive, require


def word_hash(word: str) -> int:
    return zlib.crc32(word.encode("utf-8", "surrogatepass"))


def finder(keys: Ints, dropped_bits: int = 0) -> Callable[[str], tuple[int, int]]:
    """For sorted hashes without their lowest bits: the span of a word's hash among them."""
    index = Index(((keys << dropped_bits) - 2**31) << 32).parts
    kept_bits = -1 << dropped_bits
    return lambda word: native.key_range(index, word_hash(word) & kept_bits)


def sealed(data: bytes, word: str) -> bytes:
    """Bytes that can be read only by sealing them again with the same word."""
    mask = hashlib.shake_128(word.encode("utf-8", "surrogatepass")).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))


def packed(*columns: Ints) -> NDArray[np.uint8]:
    """[column, byte, row], for numbers below 2**32. Bytes of one rank compress well together."""
    rows = np.array(columns, "<u4").reshape(len(columns), -1, 1)
    return np.ascontiguousarray(rows.view(np.uint8).transpose(0, 2, 1))


def unpacked(archive: Archive, name: str, *limits: int) -> list[Ints]:
    """The columns that were `packed`. The numbers in each must lie below its limit."""
    planes = archive.array(name, np.uint8, len(limits), 4, None)
    joined = np.stack(list(planes.transpose(1, 0, 2)), axis=-1).view("<u4")
    columns: Any = joined[..., 0].astype(np.int64)
    require((columns.max(axis=1, initial=-1) < limits).all(), f"its array '{name}' is malformed")
    return list(columns)
