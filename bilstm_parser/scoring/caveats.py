"""What a reader must know about a score: what it rests on, and what makes it doubtful."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from bilstm_parser.arrays import where
from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, LEMMA, UPOS, XPOS
from bilstm_parser.errors import quote
from bilstm_parser.scoring.alignment import Alignment, Stretch
from bilstm_parser.scoring.scorer import punctuation_in

_WORD_COLUMNS = (LEMMA, UPOS, XPOS, FEATS)
log = logging.getLogger(__name__)


@dataclass
class Caveats:
    is_official: bool = True  # whether the official scorer would take the trees
    gold_columns: set[int] = field(default_factory=set)  # where the gold data has any value
    differing_columns: set[int] = field(default_factory=set)
    has_tags: bool = False  # of the predicted data
    _has_punctuation: bool = False
    _gold_labels: set[str] = field(default_factory=set)
    _labels: set[str] = field(default_factory=set)

    def add(self, alignment: Alignment) -> None:
        gold, predicted = alignment.gold.document, alignment.predicted.document
        if self.is_official:
            self._check_trees(alignment.predicted)
        for column in set(_WORD_COLUMNS) - self.gold_columns:
            if not gold.holds(column, BLANK).all():
                self.gold_columns.add(column)
        for column in set(_WORD_COLUMNS) - self.differing_columns:
            if not alignment.agrees(column).all():
                self.differing_columns.add(column)
        self.has_tags = self.has_tags or not predicted.holds(UPOS, BLANK).all()
        self._has_punctuation = self._has_punctuation or bool(punctuation_in(gold).any())
        self._gold_labels.update(gold.read(DEPREL).in_use().values)
        self._labels.update(predicted.read(DEPREL).in_use().values)

    @property
    def tags(self) -> str:
        if not self.has_tags:
            return "none"
        return "predicted" if UPOS in self.differing_columns else "gold"

    def warn(self, punctuation: bool) -> None:
        warn_of_letter_case(self._gold_labels, self._labels)
        if not punctuation and not self._has_punctuation:
            warn_of_no_punctuation()

    def _check_trees(self, stretch: Stretch) -> None:
        document = stretch.document
        has_cycle = document.any_word(stretch.leads_to_cycle)
        roots = np.add.reduceat(stretch.heads == 0, document.first_words, dtype=np.int64)
        first = where(has_cycle | (roots > 1))[:1]
        for sentence in document.select(first).sentences() if len(first) else ():
            problem = "is no tree" if has_cycle[first[0]] else "has several roots"
            self.is_official = False
            cause = (
                f"this sentence {problem}, and later ones may be alike. The official scorer "
                "rejects such output, so these scores are not official"
            )
            log.warning(sentence.fault(0, cause))


def warn_of_letter_case(gold_labels: Collection[str], labels: Collection[str]) -> None:
    spellings = {label.casefold(): label for label in sorted(gold_labels)}
    for label in sorted(labels):
        gold = spellings.get(label.casefold(), label)
        if gold != label and (label not in gold_labels or gold not in labels):
            log.warning(
                f"the label {quote(label)} and the gold label {quote(gold)} differ only in letter "
                "case, which counts as an error; spell the labels of both alike"
            )
            return


def warn_of_no_punctuation() -> None:
    log.warning(
        "no word was left out as punctuation, since no gold UPOS (or XPOS, where UPOS is _) is "
        "PUNCT or a Penn Treebank punctuation tag; give the gold punctuation the UPOS PUNCT"
    )
