"""The tables of an earlier tokeniser, joined with those of new data."""

import numpy as np

from bilstm_parser.arrays import NONE
from bilstm_parser.tokenizer.boundaries import MOST_OPEN_KINDS, Gaps
from bilstm_parser.tokenizer.lexicon import COUNT, FINE_TAG, MULTIWORD, TAG, Lexicon
from bilstm_parser.tokenizer.multiword import SplitRules


def joined_lexicons(old: Lexicon, new: Lexicon) -> Lexicon:
    """A form has the facts of the one that saw it more often. The new says if it expands."""
    entries = old.find(new.hashes)
    known = entries != NONE
    old_facts, facts = old.facts[:, entries], new.facts[:, :-1].copy()
    for fact in (TAG, FINE_TAG):
        # Each lexicon numbers its tags in its own way. The forms in both show how they match.
        matches = np.zeros((128, 128), np.int64)
        np.add.at(matches, (facts[fact, known], old_facts[fact, known]), 1)
        facts[fact] = matches.argmax(axis=1)[facts[fact]]
    keeps_old = old_facts[COUNT] >= facts[COUNT]
    old_facts[MULTIWORD] = facts[MULTIWORD]
    return Lexicon.of(new.hashes, np.where(keeps_old, old_facts, facts)).over(old)


def joined_rules(old: SplitRules, new: SplitRules) -> SplitRules:
    return SplitRules.of(old.table() | new.table(), {*old.affixes, *new.affixes})


def joined_gaps(old: Gaps, new: Gaps) -> Gaps:
    """What either leaves to the classifier stays open."""
    open_kinds = np.append(new.open_kinds, np.setdiff1d(old.open_kinds, new.open_kinds))
    one_sided = np.setdiff1d(
        np.append(2 * new.inner_signs, 2 * new.inner_signs + 1), new.paired_signs
    )
    return Gaps(
        open_kinds[:MOST_OPEN_KINDS],
        np.union1d(old.inner_signs, new.inner_signs),
        np.intersect1d(old.lone_signs, new.lone_signs),
        np.setdiff1d(old.paired_signs, one_sided),
    )
