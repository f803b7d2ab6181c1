"""What the rules ask of a document's basic trees, and the edges that they make."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, UPOS
from bilstm_parser.ud.graphs import chain_ends, feature_in

Texts = NDArray[np.object_]


class Links(NamedTuple):
    """Edges between words. The head of a root is NONE."""

    heads: Ints
    dependents: Ints
    labels: Texts

    @classmethod
    def named(cls, heads: Ints, dependents: Ints, label: str) -> "Links":
        return cls(heads, dependents, np.full(len(heads), label, object))

    @classmethod
    def joined(cls, *parts: "Links") -> "Links":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, chosen: Bools | Ints) -> "Links":
        return Links(self.heads[chosen], self.dependents[chosen], self.labels[chosen])


class Tree:
    """Each array has a last place for "no word", so that NONE can be looked up like a word."""

    def __init__(self, document: Document, lemmas: Column, features: Column) -> None:
        words, heads = np.arange(document.size), document.heads()
        self.words = np.append(words, NONE)
        self.heads = np.append(np.where(heads > 0, words - document.word_ids + heads, NONE), NONE)
        self.forms, self.lemmas = _padded(document.read(FORM)), _padded(lemmas)
        self.labels, self._tags = _padded(document.read(DEPREL)), _padded(document.read(UPOS))
        self._features = _padded(features.in_use())
        self._first_words = np.append(words - document.word_ids + 1, NONE)  # of the sentences
        self.in_featureless_sentence = ~self.in_sentence_with(flags(self._features, BLANK.__ne__))
        self._relations = [label.partition(":")[0] for label in self.labels.values]
        self.is_conjunct = self.has_label("conj") & (self.heads != NONE)
        self.first_conjuncts = self.nearest(~self.is_conjunct)  # or else the word itself

    def has_label(self, *names: str) -> Bools:
        """A name without a subtype stands for all its subtypes too."""
        both = zip(self.labels.values, self._relations, strict=True)
        return np.array([own in names or base in names for own, base in both])[self.labels.places]

    def has_tag(self, *tags: str) -> Bools:
        return flags(self._tags, tags.__contains__)

    def feature(self, name: str) -> Column:
        return self._features.mapped(lambda cell: feature_in(cell, name))

    def has_feature(self, name: str, *values: str) -> Bools:
        return flags(self.feature(name), values.__contains__)

    def child(self, wanted: Bools) -> Ints:
        """The first such dependent of each word, or NONE."""
        found = np.full(len(self.words), len(self.words))
        np.minimum.at(found, self.heads[wanted], where(wanted))
        found[found == len(self.words)] = found[NONE] = NONE
        return found

    def has_child(self, *labels: str) -> Bools:
        found = np.zeros(len(self.words), bool)
        found[self.heads[self.has_label(*labels)]] = True
        found[NONE] = False
        return found

    def in_sentence_with(self, wanted: Bools) -> Bools:
        found = np.zeros(len(self.words), bool)
        found[self._first_words[wanted]] = True
        return found[self._first_words]

    def nearest(self, wanted: Bools) -> Ints:
        """The first such word on the way from each word up to its root, or NONE."""
        return chain_ends(np.where(wanted, self.words, self.heads))


def flags(column: Column, test: Callable[[str], bool]) -> Bools:
    return np.array(list(map(test, column.values)), bool)[column.places]


def texts(column: Column, words: Ints) -> Texts:
    return np.array(column.values, object)[column.places[words]]


def _padded(column: Column) -> Column:
    return Column([*column.values, BLANK], np.append(column.places, len(column.values)))
