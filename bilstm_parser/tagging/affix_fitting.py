"""Choosing the edits and affixes that a model keeps: those that give no single word away."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.tagging.affixes import LONGEST_AFFIX, Affix, beginning_of, ending_of
from bilstm_parser.tagging.analyses import Analysis
from bilstm_parser.tagging.edits import UNCHANGED, Edit
from bilstm_parser.vocabulary.vocabulary import numbered

_PRIVATE = re.compile(r"[\d@/]|\..*\.|[^\t]{13}")  # as in a number or an address
_ADDRESS_SIGN = re.compile("(?<=.)[@/.].*")
_RARE_WORD = 2
_LEAST_STEM, _LONGEST_CHANGE = 3, 3


def regular_edits(analyses: Sequence[Analysis]) -> set[Edit]:
    """Those that may be tried on other words, and that give no word away.

    Several lemmas in several sentences have such an edit. Or it is a small change to a rare word of
    the treebank, in letters that common words have too: irregular words are common and short.
    """
    users: defaultdict[Edit, list[Analysis]] = defaultdict(list)
    for own in analyses:
        if own.edit and own.edit != UNCHANGED:
            users[own.edit].append(own)
    common = (own for own in analyses if own.times > 1 and own.sentence == NONE)
    common_text = " ".join(f"{own.form} {own.lemma}" for own in common).lower()

    def is_regular(edit: Edit, words: list[Analysis]) -> bool:
        sentences = {own.sentence for own in words}
        if len({own.lemma.lower() for own in words}) > 1 and (
            NONE in sentences or len(sentences) > 1
        ):
            return True
        removed = len(edit.removed) + sum(len(step.removed) for step in edit.steps)
        return (
            0 < sum(own.times for own in words) <= _RARE_WORD
            and len(words[0].form) - removed >= _LEAST_STEM
            and all(len(text) <= _LONGEST_CHANGE and text in common_text for text in edit.texts)
        )

    return {UNCHANGED} | {
        edit
        for edit, words in users.items()
        if is_regular(edit, words) and not _PRIVATE.search("\t".join(edit.texts))
    }


def count_beginnings(analyses: Sequence[Analysis], regular: set[Edit]) -> Counter[Affix]:
    return _count_affixes(analyses, regular, beginning_of, side=0)


def count_endings(analyses: Sequence[Analysis], regular: set[Edit]) -> Counter[Affix]:
    return _count_affixes(analyses, regular, ending_of, side=1)


def _count_affixes(
    analyses: Sequence[Analysis], regular: set[Edit], affix_of: Callable[[str], str], side: int
) -> Counter[Affix]:
    """Each word is cut to an affix, which is never the whole word.

    It is at most one letter longer than any that it shares with a word of another sentence, and no
    longer than it takes to tell its edit from those of other words.
    """
    halves = {edit: edit.halves()[side] for edit in regular}
    edit_ids = numbered(dict.fromkeys(halves.values()), 0)
    rows = [
        (own.tags[0], _before_address_sign(affix_of(own.form)), halves[own.edit], own)
        for own in analyses
        if own.edit and own.edit in halves
    ]
    if not rows:
        return Counter()
    rows.sort(key=itemgetter(0, 1))
    letters = np.array([affix for _, affix, _, _ in rows], f"U{LONGEST_AFFIX}")
    codes = letters.view(np.int32).reshape(len(rows), LONGEST_AFFIX)
    edits = np.array([edit_ids[edit] for _, _, edit, _ in rows])
    sentences = np.array([own.sentence for *_, own in rows])
    sentences = np.where(sentences == NONE, NONE - np.arange(len(rows)), sentences)
    sizes = np.minimum(_shared_letters(codes, sentences), _shared_letters(codes, edits)) + 1
    return Counter(
        (affix[: min(size, len(own.form) - 1)], own.tags, edit)
        for (_, affix, edit, own), size in zip(rows, sizes.tolist(), strict=True)
    )


def _before_address_sign(affix: str) -> str:
    return affix if affix.isalpha() else _ADDRESS_SIGN.sub("", affix)


def _shared_letters(codes: NDArray[np.int32], groups: Ints) -> Ints:
    """For sorted rows of letters: the longest start that each shares with one of another group."""
    is_first = np.diff(groups, prepend=groups[0] - 1) != 0
    starts = np.append(np.flatnonzero(is_first), len(groups))
    runs = np.cumsum(is_first) - 1
    padded = np.vstack([codes, np.zeros_like(codes[:1])])  # for no neighbour, at either end
    before, after = (
        np.logical_and.accumulate((padded[rows] == codes) & (codes > 0), axis=1).sum(axis=1)
        for rows in (starts[runs] - 1, starts[runs + 1])
    )
    longest: Ints = np.maximum(before, after)
    return longest
