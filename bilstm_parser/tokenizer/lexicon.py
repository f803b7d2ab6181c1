"""What the treebank shows of each token's form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Ints, where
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


@dataclass(frozen=True)
class Index:
    """Finds hashes among sorted ones, several times as fast as a binary search."""

    keys: Ints

    def find(self, hashes: Ints) -> Ints:
        """The place of each among the keys, or NONE."""
        keys, shift, bucket_starts = self._buckets
        places = bucket_starts[(hashes >> shift) + len(bucket_starts) // 2]
        behind = where(keys[places] < hashes)
        while len(behind):
            places[behind] += 1
            behind = behind[keys[places[behind]] < hashes[behind]]
        return np.where((keys[places] == hashes) & (places < len(self.keys)), places, NONE)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Index":
        keys = archive.array("keys", np.int64, None)
        require((keys[:-1] < keys[1:]).all(), "the tokeniser's keys are out of order")
        return cls(keys)

    @cached_property
    def _buckets(self) -> tuple[Ints, int, Ints]:
        bits = len(self.keys).bit_length() + 2
        sizes = np.bincount((self.keys >> 64 - bits) + (1 << bits - 1), minlength=1 << bits)
        return np.append(self.keys, np.iinfo(np.int64).max), 64 - bits, np.cumsum(sizes) - sizes


@dataclass(frozen=True)
class Lexicon:
    index: Index
    facts: NDArray[np.int8]  # [fact, entry], with a last entry of zeros for unknown forms

    def look_up(self, hashes: Ints) -> NDArray[np.int8]:
        """[fact, hash]"""
        return self.facts.take(self.index.find(hashes), axis=1)

    def to_archive(self) -> Archive:
        return Archive({}, {"keys": self.index.keys, "facts": np.ascontiguousarray(self.facts)})

    @classmethod
    def from_archive(cls, archive: Archive) -> "Lexicon":
        index = Index.from_archive(archive)
        return cls(index, archive.array("facts", np.int8, len(FACTS), len(index.keys) + 1))


def ending_keys(clusters: Clusters, tokens: Spans, size: int) -> Ints:
    return clusters.endings(tokens, size) + size


def look_up_endings(endings: Lexicon, clusters: Clusters, tokens: Spans) -> NDArray[np.int8]:
    """[fact, token], by the longest ending that is known."""
    entries = np.full(len(tokens.starts), NONE)
    left = np.arange(len(entries))
    for size in reversed(ENDING_SIZES):
        spans = tokens.select(left)
        entries[left] = found = endings.index.find(ending_keys(clusters, spans, size))
        left = left[found == NONE]
    return endings.facts.take(entries, axis=1)
