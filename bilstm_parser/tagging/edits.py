"""Edit rules, which turn a word into its lemma apart from letter case, and the cases."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

SPELLINGS = "lower", "title", "upper", "mixed"
CASINGS: dict[str, Callable[[str], str]] = {"own": str, "lower": str.lower, "title": str.capitalize}
_LONGEST_EDITED = 64  # aligning a word with its lemma takes quadratic time
_Match = tuple[int, int, int]  # its start in the word, its start in the lemma, and its size


class EditStep(NamedTuple):
    removed: str
    added: str
    kept: int  # the number of letters after it that stay as they are


class Edit(NamedTuple):
    """A change before the stem, which may have any length, and changes after it.

    From `walked` to `walk`, nothing changes before the stem, and the one step is `("ed", "", 0)`.
    """

    removed: str
    added: str
    steps: tuple[EditStep, ...]

    @classmethod
    def between(cls, word: str, lemma: str) -> "Edit | None":
        """For a word and a lemma in lower case. None if the two share no letter, or are long."""
        if word == lemma:
            return UNCHANGED
        if max(len(word), len(lemma)) > _LONGEST_EDITED:
            return None
        shared = shared_start(word, lemma)
        if shared > max(2, len(lemma) // 2):  # the stem, as nearly always: the rest recurs often
            return _after_stem(word[shared:], lemma[shared:])
        stem, *later = _matches(word, lemma)
        if not stem[2]:
            return None
        return cls(word[: stem[0]], lemma[: stem[1]], _steps(word, lemma, [stem, *later]))

    @property
    def texts(self) -> list[str]:
        """All that it removes or adds."""
        return [self.removed, self.added, *(text for step in self.steps for text in step[:2])]

    def halves(self) -> tuple["Edit", "Edit"]:
        """The change before the stem, and those after it."""
        return Edit(self.removed, self.added, ()), Edit("", "", self.steps)

    def apply(self, word: str) -> str | None:
        """None if the word lacks the letters to remove, or would have no stem left."""
        before, new_start, steps = self
        if not (steps or before):
            return new_start + word
        stem_start, end, ending = len(before), len(word), ""
        for removed, added, kept in steps[::-1]:
            start = end - kept - len(removed)
            if start < 0 or word[start : end - kept].lower() != removed:
                return None
            end, ending = start, added + word[end - kept : end] + ending
        if end <= stem_start or (before and word[:stem_start].lower() != before):
            return None
        return new_start + word[stem_start:end] + ending


UNCHANGED = Edit("", "", ())


def casing_of(form: str) -> str:
    """One of `SPELLINGS`."""
    if form == form.lower():
        return "lower"
    if form == form.capitalize():
        return "title"
    return "upper" if form == form.upper() else "mixed"


def shared_start(word: str, other: str) -> int:
    return len(commonprefix([word, other]))  # noqa: RUF071 (these are no paths)


@lru_cache(100_000)
def _after_stem(ending: str, new_ending: str) -> Edit:
    return Edit("", "", _steps(ending, new_ending, [(0, 0, 0), *_matches(ending, new_ending)]))


def _matches(word: str, lemma: str) -> Sequence[_Match]:
    """The last is empty, and lies at the end of both."""
    from difflib import SequenceMatcher  # late: parsing needs none of it

    return SequenceMatcher(None, word, lemma, autojunk=False).get_matching_blocks()


def _steps(word: str, lemma: str, matches: Sequence[_Match]) -> tuple[EditStep, ...]:
    steps = (
        EditStep(word[start + size : end], lemma[lemma_start + size : lemma_end], kept)
        for (start, lemma_start, size), (end, lemma_end, kept) in pairwise(matches)
    )
    return tuple(step for step in steps if step.removed or step.added)
