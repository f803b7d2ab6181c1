"""Tags that fine-tuning changed, mostly for single words. A network is slow to unlearn them."""

import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.document.column import Column
from bilstm_parser.io.storage import require
from bilstm_parser.vocabulary.column_heads import ColumnHead
from bilstm_parser.vocabulary.spelling import text_hashes

ANY_WORD = 0  # in place of a hash, for a value that the treebank has given up
ANY_VALUE = ""  # in place of an old value, for a word that has only one value now


class TagCorrection(NamedTuple):
    """Where the network gives this word the old value, the model writes the new one."""

    column: str  # the name of a `ColumnHead`
    word: int  # from `word_hashes`
    old: str
    new: str


def word_hashes(forms: Sequence[str]) -> Ints:
    return text_hashes([unicodedata.normalize("NFC", form).lower() for form in forms])


def corrected_classes(
    corrections: Sequence[TagCorrection], head: ColumnHead, forms: Column, classes: Ints
) -> Ints:
    """For each word, the class that replaces its predicted one, or NONE."""
    ids, own = head.class_ids, [row for row in corrections if row.column == head.name]
    table = {(word, ids.get(old, NONE)): ids[new] for _, word, old, new in own}
    found, hashes = np.full(len(classes), NONE), word_hashes(forms.values)
    for (word, old), new in table.items():
        if word == ANY_WORD:
            found[classes == old] = new
    for place in np.flatnonzero(np.isin(hashes, [row.word for row in own])[forms.places]):
        word, old = int(hashes[forms.places[place]]), int(classes[place])
        found[place] = table.get((word, old), table.get((word, NONE), found[place]))
    return np.where(found == classes, NONE, found)


def stored_corrections(rows: Any, heads: Sequence[ColumnHead]) -> tuple[TagCorrection, ...]:
    corrections, classes = tuple(map(TagCorrection._make, rows)), {h.name: h.classes for h in heads}
    for column, word, old, new in corrections:
        is_hash = type(word) is int and -(2**63) <= word < 2**63
        known = classes.get(column, ())
        are_known = old in (*known, ANY_VALUE) and new in known
        require(is_hash and are_known, "its corrected tags are malformed")
    return corrections
