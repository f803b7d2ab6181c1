"""Which edits the words with one beginning, or one ending, have.

Here an affix is any such run of letters, spelled from the edge of the word inwards.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.io.storage import Archive, require, require_strings
from bilstm_parser.tagging.edits import Edit
from bilstm_parser.tagging.hashed_words import packed, unpacked
from bilstm_parser.tagging.tagged_words import WordTags

Affix = tuple[str, WordTags, Edit]
Chances = dict[int, float]  # of edits by their ids, the likeliest first
_State = tuple[Chances, int, int, int]  # also whether they are settled, and the span of the rows

LONGEST_AFFIX = 10  # as in native/edit_chances.c
_CACHE_SIZE = 50_000
_CACHED_LETTERS = 2  # a longer affix has few rows
_DIGIT = re.compile(r"\d")


def beginning_of(form: str) -> str:
    letters = form.lower()[:LONGEST_AFFIX]
    return letters if letters.isalpha() else _DIGIT.sub("0", letters)


def ending_of(form: str) -> str:
    return beginning_of(form[::-1])


@dataclass(frozen=True)
class Affixes:
    """Rows sorted by UPOS and affix."""

    tags: list[WordTags]
    edits: list[Edit]
    affixes: list[str]
    tag_ids: Ints
    edit_ids: Ints
    counts: Ints  # of words

    @classmethod
    def of(
        cls, counts: Mapping[Affix, int], tag_ids: dict[WordTags, int], edit_ids: dict[Edit, int]
    ) -> "Affixes":
        rows = sorted(
            (tags[0], affix, tag_ids[tags], edit_ids[edit], count)
            for (affix, tags, edit), count in counts.items()
        )
        columns = np.array([row[2:] for row in rows], np.int64).reshape(-1, 3).T.copy()
        return cls(list(tag_ids), list(edit_ids), [row[1] for row in rows], *columns)

    def __iter__(self) -> Iterator[tuple[Affix, int]]:
        tags = map(self.tags.__getitem__, self.tag_ids.tolist())
        edits = map(self.edits.__getitem__, self.edit_ids.tolist())
        return zip(zip(self.affixes, tags, edits, strict=True), self.counts.tolist(), strict=True)

    def add_to(self, archive: Archive, name: str) -> None:
        archive.description["lemmas"][name] = "\t".join([*self.affixes, ""])
        archive.arrays[f"lemmas/{name}"] = packed(self.tag_ids, self.edit_ids, self.counts)

    @classmethod
    def from_archive(
        cls, archive: Archive, name: str, tags: list[WordTags], edits: list[Edit]
    ) -> "Affixes":
        joined = archive.description["lemmas"][name]
        require_strings([joined], f"the {name} of its lemma lexicon")
        affixes = joined.split("\t")[:-1]
        columns = unpacked(archive, f"lemmas/{name}", len(tags), len(edits), 2**32)
        fits = len(affixes) == len(columns[0]) and columns[2].all()
        require(fits, f"the {name} of its lemma lexicon are malformed")
        return cls(tags, edits, affixes, *columns)


class EditChances:
    """From the empty affix to the longest, each refines the last: by UPOS, then by all tags."""

    def __init__(self, table: Affixes) -> None:
        self._table = table
        self._tag_ids = {tags: number for number, tags in enumerate(table.tags)}
        letters = np.array(table.affixes, f"U{LONGEST_AFFIX}").view(np.int32)
        columns = np.array([table.tag_ids, table.edit_ids, table.counts], np.int64)
        self._parts = letters.reshape(-1, LONGEST_AFFIX), columns
        self._rows = lru_cache(_CACHE_SIZE)(self._rows_with_upos)
        self._after = lru_cache(_CACHE_SIZE)(self._state_after)
        self.unchanged_odds = lru_cache(_CACHE_SIZE)(self._unchanged_odds)

    def of(self, letters: str, tags: WordTags) -> Chances:
        """For a word that is spelled from this edge inwards."""
        chances, is_settled, _, _ = self._after("", tags)
        if is_settled:
            return chances
        affix = beginning_of(letters)
        state = self._after(affix[:_CACHED_LETTERS], tags)
        return self._refined(state, affix, _CACHED_LETTERS + 1, tags)[0]

    def _unchanged_odds(self, tags: WordTags) -> float:
        """How much these tags, beyond their UPOS, raise the odds that a word is its own lemma."""
        table, (start, end) = self._table, self._rows(tags[0])
        counts, kept = table.counts[start:end], table.edit_ids[start:end] == 0
        same = table.tag_ids[start:end] == self._tag_ids.get(tags, NONE)
        usual = (counts @ kept + 1) / (counts.sum() + 2)
        own = (counts @ (kept & same) + usual) / (counts @ same + 1)
        return float(own / (1 - own) * (1 - usual) / usual)

    def _state_after(self, affix: str, tags: WordTags) -> _State:
        wider = self._after(affix[:-1], tags) if affix else ({}, False, *self._rows(tags[0]))
        return self._refined(wider, affix, len(affix), tags)

    def _refined(self, wider: _State, affix: str, size: int, tags: WordTags) -> _State:
        """By the first `size` letters, and on until no longer affix could change much."""
        if wider[1]:
            return wider
        tag_id = self._tag_ids.get(tags, NONE) if tags[1] else NONE
        return native.refine_chances(self._parts, affix, size, tag_id, wider)

    def _rows_with_upos(self, upos: str) -> tuple[int, int]:
        table = self._table
        start, end = (
            bisect_left(table.tag_ids.data, bound, key=lambda tag_id: table.tags[tag_id][0])
            for bound in (upos, upos + "\0")
        )
        return start, end
