"""The words of a treebank as columns, with their annotation and a model's view side by side."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from bilstm_parser.analysis.evaluation import ERRORS
from bilstm_parser.analysis.scored_words import ScoredWords
from bilstm_parser.analysis.trees import Arc
from bilstm_parser.arrays import NONE, Bools, Ints, distinct, kinds
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS
from bilstm_parser.vocabulary.vocabulary import composed

EMPTY = 0  # the number of the empty text, which stands for what is not annotated or proposed
_SURE_OF_OTHER_UPOS = 0.01


class AnnotatedWords:
    """A text has the same number in all columns."""

    def __init__(self, document: Document, scored: ScoredWords) -> None:
        self._numbers = defaultdict[str, int](itertools.count().__next__)
        self._texts: list[str] = []
        self.numbered([""])

        def column(index: int, change: Callable[[str], str] = str) -> Ints:
            values, places = document.read(index)
            return self.numbered(map(change, values))[places]

        self.scored, self.size = scored, document.size
        self.sentence: Ints = document.for_words(np.arange(len(document.lengths)))  # from 0
        self.node, self.head = document.word_ids, document.heads()
        self.key = column(FORM, str.lower)
        self.lemma = column(LEMMA, lambda lemma: "" if lemma == BLANK else composed(lemma))
        self.upos = column(UPOS, lambda upos: "" if upos == BLANK else upos)
        tags, feats, self.xpos, self.label = map(column, (UPOS, FEATS, XPOS, DEPREL))
        corpus = Corpus(document.lengths, document.attributes, {FEATS: document.read(FEATS)})
        self.feats = np.where(document.for_words(corpus.annotated(FEATS)), feats, EMPTY)
        self.side = self._side_of(self.head)
        self.head_upos = self.of_head(tags, self.head)
        self.head_label = self.of_head(self.label, self.head)
        self.proposed_side = self._side_of(scored.heads)
        self.proposed_head_upos = self.of_head(tags, scored.heads)
        self.proposed_label = self.numbered(scored.labels)
        self.has_other_head: Bools = (self.head != NONE) & (self.head != scored.heads)
        self.has_other_label: Bools = (self.head != NONE) & (self.label != self.proposed_label)
        self.has_other_label &= scored.has_judged_label
        self.values = {"lemma": self.lemma, "upos": self.upos, "feats": self.feats}
        self.proposals = {
            "lemma": self.numbered(scored.lemmas),
            "upos": self.numbered(scored.upos),
            "feats": self._as_used(self.numbered(scored.feats), tags, feats),
        }

    def numbered(self, texts: Iterable[str]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, texts), np.int64)

    def text(self, number: int) -> str:
        if number >= len(self._texts):
            self._texts = list(self._numbers)
        return self._texts[number]

    def combined(self, combine: Callable[..., str], *columns: Ints) -> Ints:
        """A new column. `combine` sees each combination of texts once."""
        if not len(columns[0]):
            return columns[0]
        firsts, places = distinct(kinds(*columns))
        texts = (list(map(self.text, column[firsts].tolist())) for column in columns)
        return self.numbered(map(combine, *texts))[places]

    def of_head(self, column: Ints, heads: Ints) -> Ints:
        found = column[(np.arange(self.size) - self.node + heads).clip(0)]
        found[heads == 0], found[heads == NONE] = self.numbered(["ROOT"])[0], EMPTY
        return found

    def arcs(self, word: int) -> tuple[Arc, Arc]:
        """The annotated one with its probability, and the proposal with how that differs."""
        scored, node, head = self.scored, int(self.node[word]), int(self.head[word])
        error = ERRORS[bool(self.has_other_head[word]), bool(self.has_other_label[word])]
        proposal = int(scored.heads[word]), node, scored.labels[word], error, head != NONE
        return (
            Arc(head, node, self.text(self.label[word]), confidence=float(scored.of_arc[word])),
            Arc(*proposal, float(scored.confidence[word])),
        )

    def differs(self, column: str) -> Bools:
        """Features and lemmas are judged by the UPOS, so a wrong one would show there again."""
        values, proposals = self.values[column], self.proposals[column]
        found: Bools = (values != EMPTY) & (proposals != EMPTY) & (values != proposals)
        if column != "upos":
            found &= (self.upos == EMPTY) | (self.scored.of_upos[:, 0] >= _SURE_OF_OTHER_UPOS)
        if column == "feats":
            found &= np.not_equal(*self.feature_differences())
        return found

    def feature_differences(self) -> tuple[Ints, Ints]:
        """What only the annotation has, and what only the proposal has."""
        ours, theirs = self.feats, self.proposals["feats"]
        return self.combined(_without, ours, theirs), self.combined(_without, theirs, ours)

    def difference(self, word: int, column: str) -> tuple[str, str]:
        """Between the annotation and the proposal."""
        value, proposal = self.values[column][word], self.proposals[column][word]
        return difference(column, self.text(value), self.text(proposal))

    def _side_of(self, heads: Ints) -> Ints:
        left, right = self.numbered(["left", "right"])
        return np.where(heads < self.node, left, right)

    def _as_used(self, proposals: Ints, tags: Ints, feats: Ints) -> Ints:
        """With only the features that the file uses with each word's UPOS."""
        firsts, _ = distinct(kinds(tags, feats))
        used = {
            (self.text(tags[word]), own.partition("=")[0])
            for word in firsts.tolist()
            for own in self.text(feats[word]).split("|")
        }
        return self.combined(partial(_only_used, used), tags, proposals)


def _only_used(used: set[tuple[str, str]], upos: str, feats: str) -> str:
    kept = "|".join(own for own in feats.split("|") if (upos, own.partition("=")[0]) in used)
    return (kept or BLANK) if feats else ""


def difference(column: str, first: str, second: str) -> tuple[str, str]:
    """Two values, without the features that they share."""
    if column != "feats":
        return first, second
    return _without(first, second), _without(second, first)


def _without(feats: str, others: str) -> str:
    return "|".join(sorted({*feats.split("|")} - {BLANK, *others.split("|")})) or BLANK
