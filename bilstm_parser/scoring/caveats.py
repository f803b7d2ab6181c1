"""What a reader must know about a score: what it rests on, and what makes it doubtful."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, LEMMA, UPOS, XPOS
from bilstm_parser.document.trees import word_in_cycle
from bilstm_parser.errors import quote
from bilstm_parser.scoring.alignment import Alignment, Stretch
from bilstm_parser.scoring.scorer import is_punctuation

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
        gold, predicted = alignment.gold.words, alignment.predicted.words
        if self.is_official:
            self._check_trees(alignment.predicted)
        for column in set(_WORD_COLUMNS) - self.gold_columns:
            if any(word[column] != BLANK for word in gold[1:]):
                self.gold_columns.add(column)
        for column in set(_WORD_COLUMNS) - self.differing_columns:
            if any(gold[a][column] != predicted[b][column] for a, b in alignment.pairs()):
                self.differing_columns.add(column)
        self.has_tags = self.has_tags or any(word[UPOS] != BLANK for word in predicted[1:])
        self._has_punctuation = self._has_punctuation or any(map(is_punctuation, gold[1:]))
        self._gold_labels.update(word[DEPREL] for word in gold[1:])
        self._labels.update(word[DEPREL] for word in predicted[1:])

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
        in_cycle = word_in_cycle(stretch.heads)
        for sentence, nodes in stretch.nodes():
            if in_cycle is not None and in_cycle in nodes:
                problem = "is no tree"
            elif stretch.heads[nodes.start : nodes.stop].count(0) > 1:
                problem = "has several roots"
            else:
                continue
            self.is_official = False
            cause = (
                f"this sentence {problem}, and later ones may be alike. The official scorer "
                "rejects such output, so these scores are not official"
            )
            log.warning(sentence.fault(0, cause))
            return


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
