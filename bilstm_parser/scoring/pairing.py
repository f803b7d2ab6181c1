"""Pairing the sentences of two files that must hold the same words."""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bilstm_parser.document.sentence import FORM, Sentence
from bilstm_parser.errors import DataError, quote

_SAME_WORDS = "both files must hold the same sentences and words (only eval aligns other tokens)"


class NamedSentences(NamedTuple):
    name: str  # of the file, which may be empty
    sentences: Iterable[Sentence]


def pair_sentences(
    gold: NamedSentences, predicted: NamedSentences
) -> Iterator[tuple[Sentence, Sentence]]:
    """The sentences that have words. Fails at the first line whose words differ."""
    both = filter(len, gold.sentences), filter(len, predicted.sentences)
    for ours, theirs in itertools.zip_longest(*both):
        if ours is None:
            raise theirs.fault(0, f"{gold.name} ends before this sentence; {_SAME_WORDS}")
        if theirs is None:
            raise ours.fault(0, f"{predicted.name} ends before this sentence; {_SAME_WORDS}")
        if not have_same_words(ours, theirs):
            raise _difference(ours, theirs)
        yield ours, theirs


def have_same_words(gold: Sentence, predicted: Sentence) -> bool:
    return gold.column(FORM) == predicted.column(FORM) or _forms(gold) == _forms(predicted)


def _forms(sentence: Sentence) -> list[str]:
    return [unicodedata.normalize("NFC", form) for form in sentence.column(FORM)]


def _difference(gold: Sentence, predicted: Sentence) -> DataError:
    forms = itertools.zip_longest(_forms(gold), _forms(predicted))
    index = next(index for index, (ours, theirs) in enumerate(forms) if ours != theirs)
    (gold_place, expected), (place, found) = _word_at(gold, index), _word_at(predicted, index)
    return DataError(f"{place}: found {found} where {gold_place} has {expected}; {_SAME_WORDS}")


def _word_at(sentence: Sentence, index: int) -> tuple[str, str]:
    if index < len(sentence):
        return f"{sentence.source}:{sentence.line_of(index)}", quote(sentence.words[index][FORM])
    line = sentence.first_line + len(sentence.lines)
    return f"{sentence.source}:{line}", "the end of the sentence"
