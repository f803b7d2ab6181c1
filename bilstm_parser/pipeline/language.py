"""The one warning of text that is plainly not in the model's language."""

from collections import Counter

import numpy as np

from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FORM
from bilstm_parser.stored.model import Model
from bilstm_parser.vocabulary.vocabulary import UNKNOWN

_DOUBTFUL_SHARE = 0.9  # of the usual share of known words
_SCARCE_SHARE = 0.25  # of the usual share of the commonest words
_TELLING_COUNT = 20  # of the commonest words, in a usual text of that length
_TELLING_FORMS = 100  # a few sentences may lack them, however often they are repeated


def foreign_files(document: Document, word_ids: Ints, model: Model) -> dict[str, str]:
    """Each file's words in this document are judged apart, so one stands out among many."""
    if not model.card.language:
        return {}

    def by_sentence(words: Bools) -> list[int]:
        return list(np.add.reduceat(words, document.first_words, dtype=np.int64).tolist())

    known, commonest, words = Counter[str](), Counter[str](), Counter[str]()
    for origin, own, common, length in zip(
        document.attributes.origins,
        by_sentence(word_ids != UNKNOWN),
        by_sentence(model.vocabulary.are_commonest(word_ids)),
        document.lengths.tolist(),
        strict=True,
    ):
        known[origin.source] += own
        commonest[origin.source] += common
        words[origin.source] += length
    is_varied = len(document.read(FORM).values) >= _TELLING_FORMS
    for source, count in words.items():
        if is_varied and _lacks_commonest(commonest[source], known[source], count, model):
            return _warning(source, "its commonest words make up", commonest[source], count, model)
        if warning := foreign_text(source, known[source], count, model):
            return warning
    return {}


def foreign_text(source: str, known: int, words: int, model: Model) -> dict[str, str]:
    if not (model.card.language and model.vocabulary.is_foreign(known, words)):
        return {}
    return _warning(source, "it knows", known, words, model)


def _lacks_commonest(commonest: int, known: int, words: int, model: Model) -> bool:
    """A model that has read Wikipedia knows much English, so known words alone may not tell."""
    usual = model.vocabulary.commonest_share * words
    is_doubtful = known < _DOUBTFUL_SHARE * model.vocabulary.known_share * words
    return is_doubtful and usual >= _TELLING_COUNT and commonest < _SCARCE_SHARE * usual


def _warning(source: str, evidence: str, count: int, words: int, model: Model) -> dict[str, str]:
    card = model.card
    language = f"{card.name} ({card.language})" if card.name else card.language
    return {
        "language": f"{source} does not seem to be in the model's language, {language}: {evidence} "
        f"only {count:,} of {words:,} words. `bparse models` lists the models of other languages"
    }
