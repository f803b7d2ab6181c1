"""The words of many sentences, with all that their lemmas depend on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bilstm_parser.arrays import Ints

WordTags = tuple[str, str, str]  # UPOS, XPOS and FEATS


@dataclass(frozen=True)
class Trees:
    """The arrays have a value for each word, apart from `lengths`, which are the sentences'."""

    lengths: Ints
    heads: Ints  # as in the column HEAD
    labels: Sequence[str]
    label_ids: Ints


@dataclass(frozen=True)
class TaggedWords:
    """Each column is a list of values, and each word's place among them."""

    forms: Sequence[str]
    form_ids: Ints
    tags: Sequence[WordTags]
    tag_ids: Ints
    trees: Trees | None = None
    in_multiword_token: Callable[[int], bool] = lambda word: False
