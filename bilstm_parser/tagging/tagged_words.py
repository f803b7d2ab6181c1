"""The words of many sentences, with all that their lemmas depend on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.document.sentence import BLANK

WordTags = tuple[str, str, str]  # UPOS, XPOS and FEATS
_TYPO = "Typo=Yes"


def is_typo(tags: WordTags) -> bool:
    return _TYPO in tags[2]


def without_typo(tags: WordTags) -> WordTags:
    upos, xpos, feats = tags
    return upos, xpos, "|".join(own for own in feats.split("|") if own != _TYPO) or BLANK


def only_upos(upos: str) -> WordTags:
    """For a word from outside the treebank. No tagged word has these tags."""
    return upos, "", ""


@dataclass(frozen=True)
class Trees:
    """The arrays have a value for each word, apart from `lengths`, which are the sentences'."""

    lengths: Ints
    heads: Ints  # as in the column HEAD
    labels: Sequence[str]
    label_ids: Ints

    @cached_property
    def head_words(self) -> Ints:
        """The place of each word's head among all words. It means nothing for a root."""
        return np.repeat(np.cumsum(self.lengths) - self.lengths, self.lengths) + self.heads - 1


@dataclass(frozen=True)
class TaggedWords:
    """Each column is a list of values, and each word's place among them."""

    forms: Sequence[str]
    form_ids: Ints
    tags: Sequence[WordTags]
    tag_ids: Ints
    trees: Trees | None = None
    in_multiword_token: Callable[[int], bool] = lambda word: False
