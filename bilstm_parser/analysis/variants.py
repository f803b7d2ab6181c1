"""The same words annotated in two ways, after Dickinson & Meurers 2003. It needs no model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bilstm_parser.analysis.annotated_words import EMPTY, AnnotatedWords, difference
from bilstm_parser.arrays import Ints, distinct, kinds, where
from bilstm_parser.document.sentence import BLANK

_LONGEST_ARC = 4


class Variant(NamedTuple):
    word: int  # the place of one that has the rarer value
    column: str
    annotation: str
    times: int
    usual: str
    usual_times: int
    usual_word: int


class _Observations(NamedTuple):
    column: str
    places: Ints
    contexts: Ints
    values: list[Ints]  # by place in the file; an arc has its label and its head's form


def variants(words: AnnotatedWords) -> list[Variant]:
    """The most lopsided first. A word has only one row, for the first column that varies."""
    found: dict[int, Variant] = {}
    rows = (row for own in _observations(words) for row in _variants_among(words, own))
    for _, variant in sorted(rows, key=lambda row: row[0]):
        found.setdefault(variant.word, variant)
    return sorted(found.values(), key=lambda own: (own.times / own.usual_times, own.word))


def _variants_among(words: AnnotatedWords, seen: _Observations) -> Iterator[tuple[int, Variant]]:
    """Each after the place where its context first comes."""
    column, places, contexts, values = seen
    if not len(places):
        return
    openings, contexts = distinct(contexts)
    firsts, cases = distinct(kinds(contexts, *(own[places] for own in values)))
    counts, contexts = np.bincount(cases), contexts[firsts]
    order = np.lexsort((firsts, -counts, contexts))
    is_usual = np.diff(contexts[order], prepend=-1) > 0
    rare = order[~is_usual]
    usual = order[is_usual][contexts[rare]]
    columns = (
        *places[[openings[contexts[rare]], firsts[rare], firsts[usual]]],
        counts[rare],
        counts[usual],
    )
    for opening, word, usual_word, count, most in np.column_stack(columns).tolist():
        texts = (" of ".join(words.text(own[n]) for own in values) for n in (word, usual_word))
        annotation, common = difference(column, *texts)
        yield opening, Variant(word, column, annotation, count, common, most, usual_word)


def _observations(words: AnnotatedWords) -> Iterator[_Observations]:
    """The context is a word with both neighbours, or the words of an arc with the one before."""

    def keys(places: Ints, others: Ints) -> Ints:
        inside = others.clip(0, words.size - 1)
        is_near = (inside == others) & (words.sentence[inside] == words.sentence[places])
        return np.where(is_near, words.key[inside], EMPTY)

    every = np.arange(words.size)
    is_word = words.combined(lambda key: key * any(map(str.isalnum, key)), words.key) != EMPTY
    around = kinds(keys(every, every - 1), words.key, keys(every, every + 1))
    for column in ("upos", "feats", "lemma"):
        places = where(is_word & (words.values[column] != EMPTY))
        contexts = around if column == "upos" else kinds(around, words.upos)
        yield _Observations(column, places, contexts[places], [words.values[column]])
    lengths = abs(words.head - words.node)
    is_arc = (words.head > 0) & (words.label != words.numbered([BLANK])[0])
    places = where(is_word & is_arc & (lengths > 0) & (lengths <= _LONGEST_ARC))
    lengths, starts = lengths[places], places + (words.head - words.node)[places].clip(max=0)
    span = [keys(places, starts + np.minimum(n, lengths)) for n in range(-1, _LONGEST_ARC + 1)]
    values = [words.label, words.of_head(words.key, words.head)]
    yield _Observations("deprel", places, kinds(lengths, *span), values)
