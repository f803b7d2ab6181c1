"""Which strings are words and lemmas, found by their hashes. Each has flags that say how."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.io.storage import Archive
from bilstm_parser.tagging.hashed_words import finder, packed, unpacked, word_hash
from bilstm_parser.ud.rules import TAGS, tag_kind

# These bits are part of the model format.
LEMMA_OF_ANY_UPOS = (1 << len(TAGS)) - 1  # a bit for each, in a treebank or a lexicon
IN_TEXT = 1 << 20
CAPITALISED = 1 << 21  # nearly always, in text
SHARED_BY_FORMS = 1 << 22  # the likeliest lemma of several words of a tagged text
STARTS_COMPOUNDS = 1 << 23
ENDS_COMPOUNDS = 1 << 24
WHOLE = 1 << 25  # a lemma that the treebank does not mark as a compound
_BASE_FORMS = {"NOUN": 1 << 26, "VERB": 1 << 27, "ADJ": 1 << 28, "PROPN": 1 << 29}
_DROPPED_BITS = 4  # of each hash, to save space: one string in a few thousand passes for a word


def lemma_of(upos: str) -> int:
    return 1 << tag_kind(upos)


def base_form_of(upos: str) -> int:
    """The flag of a word that a tagged text has with this UPOS, and with the tags of a lemma."""
    return _BASE_FORMS.get(upos, 0)


@dataclass(frozen=True)
class Attested:
    keys: Ints  # sorted
    flags: Ints

    @classmethod
    def of(cls, flags: Mapping[str, int]) -> "Attested":
        """For strings in lower case."""
        keys = np.fromiter(map(word_hash, flags), np.int64) >> _DROPPED_BITS
        return cls._merged(keys, np.fromiter(flags.values(), np.int64))

    def joined_with(self, other: "Attested", kept_flags: int = -1) -> "Attested":
        flags = np.concatenate([self.flags, other.flags & kept_flags])
        return self._merged(np.concatenate([self.keys, other.keys])[flags > 0], flags[flags > 0])

    def with_more_flags(self, other: "Attested") -> "Attested":
        """It gains no string."""
        known = np.isin(other.keys, self.keys)
        return self.joined_with(Attested(other.keys[known], other.flags[known]))

    @classmethod
    def _merged(cls, keys: Ints, flags: Ints) -> "Attested":
        distinct_keys, places = np.unique(keys, return_inverse=True)
        joined = np.zeros(len(distinct_keys), np.int64)
        np.bitwise_or.at(joined, places, flags)
        return cls(distinct_keys, joined)

    def reader(self) -> Callable[[str], int]:
        """The flags of a string in lower case."""
        span_of, flags = finder(self.keys, _DROPPED_BITS), self.flags.data

        def flags_of(word: str) -> int:
            start, end = span_of(word)
            return flags[start] if start < end else 0

        return flags_of

    def add_to(self, archive: Archive) -> None:
        kinds, kind_ids = np.unique(self.flags, return_inverse=True)
        words = packed(np.diff(self.keys, prepend=0), kind_ids)
        archive.add_group("lemmas", {"attested": words, "flags": packed(kinds)})

    @classmethod
    def from_archive(cls, archive: Archive) -> "Attested":
        (kinds,) = unpacked(archive, "lemmas/flags", 2**32)
        gaps, kind_ids = unpacked(archive, "lemmas/attested", 2**32, len(kinds))
        return cls(gaps.cumsum(), kinds[kind_ids])
