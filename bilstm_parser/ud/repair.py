"""The best analysis that can be found under a model's UD rules. `native/repair.c` searches."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Floats, Ints, Layout, where
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, UPOS
from bilstm_parser.ud.rulebook import Rulebook
from bilstm_parser.ud.rules import UNJUDGED, label_kind, tag_kind

if TYPE_CHECKING:
    from bilstm_parser.vocabulary.vocabulary import Vocabulary

EFFORT = 1000.0  # for each word of a faulty sentence, in the search's units of work
NOT_GOESWITH = NONE - 1 - label_kind("goeswith")  # in place of a given label; see native/rules.h


class LabelScorer(NamedTuple):
    """What `native/label_scores.c` needs to label any arc."""

    head: Floats  # [row, width]
    dependent: Floats
    matrix: Floats
    bias: Floats
    distance: Floats  # [bin, label]
    bins: Ints  # for each d - h, from minus the longest length to plus it


class Scores(NamedTuple):
    arcs: tuple[Floats, ...]  # [head, dependent] for each sentence
    labeller: LabelScorer
    tags: Floats  # [row, tag]; a model without tags has one column


class Analysis(NamedTuple):
    heads: Ints
    labels: Ints
    tags: Ints
    label_scores: Floats  # [word, label], under the word's head


class Constraints(NamedTuple):
    """The rules, and what wins over them: the kind of each row's given label and tag, or NONE."""

    rulebook: Rulebook
    labels: Ints
    tags: Ints

    @classmethod
    def of(
        cls, rulebook: Rulebook, document: Document, layout: Layout, given: Collection[int]
    ) -> "Constraints":
        """`given` names the columns whose cells stay, unless they are blank."""
        labels, tags = np.full((2, layout.size), NONE, np.int64)
        if DEPREL in given:
            labels[layout.word_rows] = _given_kinds(document, DEPREL, label_kind)
        if UPOS in given:
            tags[layout.word_rows] = _given_kinds(document, UPOS, tag_kind)
        if "goeswith-adjacent" in rulebook.names:  # so it joins a word to the one before it
            touching = layout.word_rows[document.touches_previous()]
            labels[touching[labels[touching] == NONE]] = NOT_GOESWITH
        return cls(rulebook, labels, tags)

    def kinds(self, labels: Ints, tags: Ints) -> tuple[Ints, Ints]:
        """Each row's given kinds, or else these predicted ones."""
        return (
            np.where(self.labels <= NONE, labels, self.labels),
            np.where(self.tags == NONE, tags, self.tags),
        )

    def select(self, rows: Ints) -> "Constraints":
        return Constraints(self.rulebook, self.labels[rows], self.tags[rows])


def _given_kinds(document: Document, column: int, kind_of: Callable[[str], int]) -> Ints:
    return document.read(column).numbers(lambda cell: NONE if cell == BLANK else kind_of(cell))


def kinds_of(vocabulary: "Vocabulary") -> tuple[Ints, Ints]:
    """Of the model's labels and of its tags."""
    labels, tags = _kinds(tuple(vocabulary.labels), tuple(vocabulary.tags))
    return labels.copy(), tags.copy()


@lru_cache
def _kinds(labels: tuple[str, ...], tags: tuple[str, ...]) -> tuple[Ints, Ints]:
    of_tags = list(map(tag_kind, tags)) or [UNJUDGED]
    return np.array(list(map(label_kind, labels)), np.int64), np.array(of_tags, np.int64)


class Repairer:
    def __init__(
        self, vocabulary: "Vocabulary", crossing_cost: float, effort: float = EFFORT
    ) -> None:
        self._label_kinds, self._tag_kinds = kinds_of(vocabulary)
        allowed_labels = vocabulary.allowed_labels.view(np.int8)
        self._tree_shape = allowed_labels, vocabulary.single_root, crossing_cost
        self._effort = effort

    def faults(self, analysis: Analysis, layout: Layout, constraints: Constraints) -> Ints:
        """For each sentence, a bit for each rule that it breaks."""
        predicted = self._label_kinds[analysis.labels], self._tag_kinds[analysis.tags]
        labels, tags = constraints.kinds(*predicted)
        labels[layout.starts] = tags[layout.starts] = UNJUDGED
        broken = constraints.rulebook.broken(layout.lengths, analysis.heads, labels, tags)
        return np.bitwise_or.reduceat(broken, layout.starts)

    def repair(
        self,
        analysis: Analysis,
        layout: Layout,
        scores: Scores,
        constraints: Constraints,
        kept: Ints,
    ) -> None:
        """Change in place what breaks a rule. `kept` has heads as in decoders/completion.py."""
        self._part_touching_words(analysis, layout, constraints)
        faults = self.faults(analysis, layout, constraints)
        if not faults.any():
            return
        native.repair(
            constraints.rulebook.tables,
            (self._label_kinds, self._tag_kinds),
            self._tree_shape,
            self._effort,
            layout.lengths,
            faults,
            scores,
            (kept, constraints.labels, constraints.tags),
            analysis,
        )

    def _part_touching_words(
        self, analysis: Analysis, layout: Layout, constraints: Constraints
    ) -> None:
        """goeswith needs a space between its words. Without one, the next best label is taken."""
        is_goeswith = self._label_kinds == label_kind("goeswith")
        rows = where(is_goeswith[analysis.labels] & (constraints.labels == NOT_GOESWITH))
        if len(rows):
            allowed = self._tree_shape[0][(analysis.heads[rows] == 0).astype(int)] & ~is_goeswith
            scores = analysis.label_scores[layout.word_rows.searchsorted(rows)]
            analysis.labels[rows] = np.where(allowed, scores, -np.inf).argmax(axis=1)
