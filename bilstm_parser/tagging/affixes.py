"""Which edits the words with one beginning, or one ending, have.

Here an affix is any such run of letters, spelled from the edge of the word inwards.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.io.storage import Archive, require, require_strings
from bilstm_parser.tagging.edits import Edit
from bilstm_parser.tagging.hashed_words import packed, unpacked
from bilstm_parser.tagging.tagged_words import WordTags

Affix = tuple[str, WordTags, Edit]
Chances = dict[int, float]  # of edits by their ids, the likeliest first
_Evidence = tuple[float, list[tuple[int, float]]]  # the share left to wider contexts, and chances

LONGEST_AFFIX = 10
_CACHE_SIZE = 50_000
_EDITS_TRIED = 5
_SMOOTHING = 4  # Witten-Bell: a context with so many words for each distinct edit counts half
_CERTAIN = 0.98
_MANY_ROWS = 100  # from here on, NumPy counts faster than a loop
_LAST_CHARACTER = "\U0010ffff"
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
        self._columns = table.tag_ids.data, table.edit_ids.data, table.counts.data
        self._rows = lru_cache(_CACHE_SIZE)(self._rows_with_affix)
        self._chances = lru_cache(_CACHE_SIZE)(self._chances_for_affix)
        self.unchanged_odds = lru_cache(_CACHE_SIZE)(self._unchanged_odds)

    def of(self, letters: str, tags: WordTags) -> Chances:
        """For a word that is spelled from this edge inwards."""
        chances, settled = self._chances("", tags)
        if not settled:
            affix = beginning_of(letters)
            for size in range(1, len(affix) + 1):
                chances, settled = self._chances(affix[:size], tags)
                if settled:
                    break
        return chances

    def _unchanged_odds(self, tags: WordTags) -> float:
        """How much these tags, beyond their UPOS, raise the odds that a word is its own lemma."""
        table, (start, end, _) = self._table, self._rows("", tags[0])
        counts, kept = table.counts[start:end], table.edit_ids[start:end] == 0
        same = table.tag_ids[start:end] == self._tag_ids.get(tags, NONE)
        usual = (counts[kept].sum() + 1) / (counts.sum() + 2)
        own = (counts[kept & same].sum() + usual) / (counts[same].sum() + 1)
        return float(own / (1 - own) * (1 - usual) / usual)

    def _chances_for_affix(self, affix: str, tags: WordTags) -> tuple[Chances, bool]:
        """Also whether no longer affix could change much."""
        chances = self._chances(affix[:-1], tags)[0] if affix else {}
        start, end, evidence = self._rows(affix, tags[0])
        if start == end:
            return chances, True
        chances = _mixed(chances, evidence)
        if (tag_id := self._tag_ids.get(tags)) is not None and tags[1]:
            chances = _mixed(chances, self._evidence(start, end, tag_id))
        chances = dict(sorted(chances.items(), key=itemgetter(1), reverse=True))
        return chances, next(iter(chances.values()), 0) > _CERTAIN

    def _rows_with_affix(self, affix: str, upos: str) -> tuple[int, int, _Evidence]:
        """Their span, and what they say of edits."""
        table = self._table
        if affix:
            start, end, _ = self._rows(affix[:-1], upos)
            start = bisect_left(table.affixes, affix, start, end)
            end = bisect_left(table.affixes, affix + _LAST_CHARACTER, start, end)
        else:
            start, end = (
                bisect_left(self._columns[0], bound, key=lambda tag_id: table.tags[tag_id][0])
                for bound in (upos, upos + "\0")
            )
        return start, end, self._evidence(start, end)

    def _evidence(self, start: int, end: int, tag_id: int = NONE) -> _Evidence:
        counts: dict[int, int] = {}
        if end - start < _MANY_ROWS:
            tag_ids, edit_ids, sizes = self._columns
            for row in range(start, end):
                if tag_id in (NONE, tag_ids[row]):
                    counts[edit_ids[row]] = counts.get(edit_ids[row], 0) + sizes[row]
        else:
            table, span = self._table, slice(start, end)
            rows = slice(None) if tag_id == NONE else (table.tag_ids[span] == tag_id).nonzero()[0]
            sums = np.bincount(table.edit_ids[span][rows], table.counts[span][rows])
            edits = sums.nonzero()[0]
            counts = dict(zip(edits.tolist(), sums[edits].tolist(), strict=True))
        if not counts:
            return 1.0, []
        seen = sum(counts.values())
        total = seen + _SMOOTHING * len(counts)
        commonest = sorted(counts.items(), key=itemgetter(1), reverse=True)[:_EDITS_TRIED]
        return 1 - seen / total, [(edit, count / total) for edit, count in commonest]


def _mixed(wider: Chances, evidence: _Evidence) -> Chances:
    left, own = evidence
    if not own:
        return wider
    mixed = {edit: chance * left for edit, chance in wider.items()}
    for edit, chance in own:
        mixed[edit] = mixed.get(edit, 0) + chance
    return mixed
