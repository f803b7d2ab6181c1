"""Tables of facts about forms, and what the treebank shows of each token's form."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Ints
from bilstm_parser.hash_index import Index
from bilstm_parser.io.storage import Archive, require
from bilstm_parser.tokenizer.clusters import Clusters, Spans

# The columns of a lexicon. 0 means that the treebank does not say.
FACTS = (
    "count",
    "tag",  # the commonest UPOS
    "fine_tag",  # the same with XPOS, or else with FEATS
    "verb",
    "opens",  # this and the rest are rates: how often it is the first token of a sentence
    "closes",  # the last token
    "last_word",  # the last token that is no sign
    "capital",  # has a capital inside a sentence
    "multiword",
)
COUNT, TAG, FINE_TAG, VERB, OPENS, CLOSES, LAST_WORD, CAPITAL, MULTIWORD = range(len(FACTS))
NEVER = 1  # the lowest rate
ENDING_SIZES = (1, 2, 3, 4)  # in clusters
_LEAST_KEY = -(1 << 31)


def short_keys(hashes: Ints) -> Ints:
    """A table keeps the lower half of each hash, moved up to where an `Index` looks first."""
    return hashes << 32


@dataclass(frozen=True)
class Lexicon:
    index: Index  # of short keys
    facts: NDArray[np.int8]  # [fact, entry], with a last entry of zeros for unknown forms

    @classmethod
    def of(cls, hashes: Ints, facts: NDArray[Any]) -> "Lexicon":
        """`facts` is [fact, hash]. Of a hash that comes twice, the first counts."""
        keys, firsts = np.unique(short_keys(hashes), return_index=True)
        return cls(Index(keys), np.pad(facts[:, firsts].astype(np.int8), ((0, 0), (0, 1))))

    def find(self, hashes: Ints) -> Ints:
        """The entry of each, or NONE."""
        return self.index.find(short_keys(hashes))

    @cached_property
    def parts(self) -> tuple[Ints, NDArray[np.int32], NDArray[np.int8]]:
        """For `native/tokens.h`."""
        return *self.index.parts, np.ascontiguousarray(self.facts)

    def look_up(self, hashes: Ints) -> NDArray[np.int8]:
        """[fact, hash]"""
        return self.facts.take(self.find(hashes), axis=1)

    @property
    def hashes(self) -> Ints:
        """By entry: one that finds it."""
        return self.index.keys >> 32

    def over(self, other: "Lexicon") -> "Lexicon":
        """With the entries of `other` that this one lacks."""
        facts = np.hstack([self.facts[:, :-1], other.facts[:, :-1]])
        return Lexicon.of(np.append(self.hashes, other.hashes), facts)

    def to_archive(self) -> Archive:
        """The steps from key to key are small, and compress well with their bytes apart."""
        steps = np.diff(self.hashes, prepend=_LEAST_KEY).astype("<u4")
        planes = steps.view(np.uint8).reshape(-1, 4).T
        arrays = {"key_steps": planes, "facts": self.facts}
        return Archive({}, {name: np.ascontiguousarray(array) for name, array in arrays.items()})

    @classmethod
    def from_archive(cls, archive: Archive, fact_count: int = len(FACTS)) -> "Lexicon":
        steps = np.ascontiguousarray(archive.array("key_steps", np.uint8, 4, None).T).view("<u4")
        index = ordered_index(short_keys(_LEAST_KEY + np.cumsum(steps, dtype=np.int64)))
        return cls(index, archive.array("facts", np.int8, fact_count, len(index.keys) + 1))


def ordered_index(stored_keys: Ints) -> Index:
    require((stored_keys[:-1] < stored_keys[1:]).all(), "the tokeniser's keys are out of order")
    return Index(stored_keys)


def ending_keys(clusters: Clusters, tokens: Spans, size: int) -> Ints:
    return clusters.endings(tokens, size) + size
