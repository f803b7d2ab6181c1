"""What the treebank shows of each token's form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Ints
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


def stored_index(archive: Archive) -> Index:
    keys = archive.array("keys", np.int64, None)
    require((keys[:-1] < keys[1:]).all(), "the tokeniser's keys are out of order")
    return Index(keys)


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
        index = stored_index(archive)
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
