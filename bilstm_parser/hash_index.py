"""Finding hashes among sorted ones, several times as fast as a binary search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import native
from bilstm_parser.arrays import Ints


@dataclass(frozen=True)
class Index:
    keys: Ints

    def find(self, hashes: Ints) -> Ints:
        """The place of each among the keys, or NONE."""
        places = np.empty(len(hashes), np.int64)
        native.find_keys(self.parts, np.ascontiguousarray(hashes), places)
        return places

    @cached_property
    def parts(self) -> tuple[Ints, NDArray[np.int32]]:
        """For `native/hash_index.h`."""
        keys, starts = np.ascontiguousarray(self.keys), np.empty(2 * len(self.keys) + 1, np.int32)
        native.fill_buckets(keys, starts)
        return keys, starts
