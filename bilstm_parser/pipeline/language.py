"""The one warning of text that is plainly not in the model's language."""

from collections import Counter

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.document.document import Document
from bilstm_parser.stored.model import Model


def foreign_files(document: Document, is_known: Bools, model: Model) -> dict[str, str]:
    """Each file's words in this document are judged apart, so one stands out among many."""
    if not model.card.language:
        return {}
    known, words = Counter[str](), Counter[str]()
    by_sentence = np.add.reduceat(is_known, document.first_words, dtype=np.int64).tolist()
    origins, lengths = document.attributes.origins, document.lengths.tolist()
    for origin, own, length in zip(origins, by_sentence, lengths, strict=True):
        known[origin.source] += own
        words[origin.source] += length
    warnings = (foreign_text(source, known[source], words[source], model) for source in words)
    return next(filter(None, warnings), {})


def foreign_text(source: str, known: int, words: int, model: Model) -> dict[str, str]:
    card = model.card
    if not (card.language and model.vocabulary.is_foreign(known, words)):
        return {}
    language = f"{card.name} ({card.language})" if card.name else card.language
    return {
        "language": f"{source} does not seem to be in the model's language, {language}: it knows "
        f"only {known:,} of {words:,} words. `bparse models` lists the models of other languages"
    }
