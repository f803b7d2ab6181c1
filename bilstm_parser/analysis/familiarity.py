"""Telling from its words whether a model has learned from a text."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from bilstm_parser.arrays import NONE
from bilstm_parser.vocabulary.vocabulary import composed, word_key

if TYPE_CHECKING:
    from bilstm_parser.stored.model import Model


def has_learned_from(model: "Model", written: Iterable[str]) -> bool:
    """New text has more words that training never had than words that it had once.

    Training text has none of the first kind, or few if a dev set was held out of it.
    """
    forms = set(map(composed, written))
    if model.lemmas:
        counts = Counter(map(model.lemmatizer.times_seen, forms))
        rare, unknown = counts[1], counts[0]
    else:  # the vocabulary has no counts, but it is sorted by them
        known = model.vocabulary.words
        places = known.places(list({word_key(own, model.config.normalize_words) for own in forms}))
        rare, unknown = int((places >= len(known) * 2 // 3).sum()), int((places == NONE).sum())
    return rare - 2 * unknown > 3 * math.sqrt(rare + unknown)
