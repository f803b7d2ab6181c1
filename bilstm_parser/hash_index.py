"""Finding hashes among sorted ones, several times as fast as a binary search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import NONE, Ints, where


@dataclass(frozen=True)
class Index:
    keys: Ints

    def find(self, hashes: Ints) -> Ints:
        """The place of each among the keys, or NONE."""
        keys, shift, bucket_starts = self._buckets
        places = bucket_starts.take((hashes >> shift) + len(bucket_starts) // 2)
        behind = where(keys.take(places) < hashes)
        while len(behind):
            places[behind] += 1
            behind = behind[keys[places[behind]] < hashes[behind]]
        return np.where((keys.take(places) == hashes) & (places < len(self.keys)), places, NONE)

    @cached_property
    def _buckets(self) -> tuple[Ints, int, Ints]:
        bits = len(self.keys).bit_length() + 2
        shift, count = 64 - bits, 1 << bits
        buckets = (self.keys >> shift) + count // 2  # by the top bits of a key, which has a sign
        sizes = np.bincount(buckets, minlength=count)
        return np.append(self.keys, np.iinfo(np.int64).max), shift, np.cumsum(sizes) - sizes
