"""Lists of texts that a model holds only as hashes, so that nobody can read them out of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.hash_index import Index
from bilstm_parser.vocabulary.spelling import text_hashes


@dataclass(frozen=True, eq=False)
class HashedTexts:
    hashes: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "HashedTexts":
        return cls(text_hashes(list(texts)))

    def __len__(self) -> int:
        return len(self.hashes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HashedTexts) and np.array_equal(self.hashes, other.hashes)

    def __contains__(self, text: str) -> bool:
        return bool(self.places([text])[0] != NONE)

    def places(self, texts: list[str]) -> Ints:
        """Of each text in the list, or NONE."""
        return self.find(text_hashes(texts))

    def find(self, hashes: Ints) -> Ints:
        index, places = self._index
        return places[index.find(hashes.reshape(-1))].reshape(hashes.shape)

    def followed_by(self, other: "HashedTexts") -> "HashedTexts":
        """Those of `other` that are new come last."""
        new = other.hashes[self.find(other.hashes) == NONE]
        return HashedTexts(np.concatenate([self.hashes, new]))

    @cached_property
    def _index(self) -> tuple[Index, Ints]:
        """With the place of each key, and a last one for what is not found."""
        order = np.argsort(self.hashes)
        return Index(self.hashes[order]), np.append(order, NONE)
