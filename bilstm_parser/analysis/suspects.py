"""The annotations most likely to be mistakes: those that a model finds least probable."""

import heapq
import logging
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from bilstm_parser.analysis.evaluation import ERRORS
from bilstm_parser.analysis.familiarity import has_learned_from
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.table import Probability, Table
from bilstm_parser.analysis.trees import Arc, Parses
from bilstm_parser.arrays import NONE
from bilstm_parser.document.probabilities import read_probabilities
from bilstm_parser.document.sentence import BLANK, DEPREL, Sentence
from bilstm_parser.document.trees import read_heads
from bilstm_parser.errors import DataError, quote
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline

if TYPE_CHECKING:
    from bilstm_parser.stored.model import Model

# Those for people. Programs also get the word's place, and each value in a column of its own.
READABLE_COLUMNS = (
    "words", "annotation", "probability", "proposal", "proposal_probability", "sent_id"
)  # fmt: skip
_ARC_COLUMNS = "form", "head", "label", "proposed_head", "proposed_label"
_COLUMNS = "sentence", "word", *READABLE_COLUMNS, *_ARC_COLUMNS
_CONTEXT_WORDS = 3  # on each side
log = logging.getLogger(__name__)


class Opinion(NamedTuple):
    """What a model makes of one annotated word."""

    annotation: Arc  # with the probability that the model gives it
    proposal: Arc  # its `error` says how it differs


def opinions(model: "Model", sentences: Sequence[Sentence], tags: str) -> list[Opinion]:
    pipeline = Pipeline(model, Options(tags, confidence=True))
    if has_learned_from(model, sentences):
        log.warning(
            f"the model seems to have learned from {sentences[0].source}, mistakes included, so "
            "its suspects miss most of them; run `bparse analyze suspects` without --model"
        )
    conventions = _unknown_conventions(model, sentences)
    probabilities = pipeline.annotation_probabilities(
        _without_labels(sentence, conventions) for sentence in sentences
    )
    found = []
    for sentence, parsed in pipeline.predictions(sentences):
        heads, proposed_heads = read_heads(sentence, partial=True), read_heads(parsed)
        for index, confidence in enumerate(read_probabilities(parsed, "Confidence")):
            node = index + 1
            label, proposed_label = sentence.words[index][DEPREL], parsed.words[index][DEPREL]
            annotated = heads[node] != NONE
            other_head = heads[node] != proposed_heads[node]
            other_label = label not in (proposed_label, BLANK) and label not in conventions
            error = ERRORS[other_head, other_label] if annotated else None
            annotation = Arc(heads[node], node, label, confidence=next(probabilities))
            proposal = Arc(proposed_heads[node], node, proposed_label, error, annotated, confidence)
            found.append(Opinion(annotation, proposal))
    return found


def check_annotated(gold: Gold) -> None:
    """A cycle passes: it is a mistake for the list. So does a word without a head."""
    if max(max(read_heads(sentence, partial=True)) for sentence in gold.sentences) == NONE:
        raise DataError(f"{gold.sentences[0].source}: every HEAD is _; give an annotated file")


class Suspects:
    """The words on which the model disagrees, the least probable annotation first."""

    def __init__(
        self, gold: Gold, found: Sequence[Opinion], punctuation: bool, count: int | None
    ) -> None:
        self._gold, self._opinions = gold, found
        doubted = [
            (annotation.confidence, -(proposal.confidence or 0), word)
            for word, (annotation, proposal) in enumerate(found)
            if proposal.error and (punctuation or not gold.punctuation[word])
        ]
        self.disagreements = len(doubted)
        self._words = [word for *_, word in heapq.nsmallest(count or len(doubted), doubted)]

    def table(self) -> Table:
        gold, rows = self._gold, []
        for word in self._words:
            sentence = int(gold.sentence_of[word])
            forms = gold.forms[gold.span(sentence)]
            annotation, proposal = self._opinions[word]
            rows.append(
                {
                    "sentence": sentence + 1,
                    "word": annotation.dependent,
                    "sent_id": gold.ids[sentence],
                    "words": _in_context(forms, annotation.dependent - 1),
                    "annotation": _described(annotation, forms),
                    "probability": Probability(annotation.confidence or 0),
                    "proposal": _described(proposal, forms),
                    "proposal_probability": Probability(proposal.confidence or 0),
                    "form": gold.forms[word],
                    "head": annotation.head,
                    "label": annotation.label,
                    "proposed_head": proposal.head,
                    "proposed_label": proposal.label,
                }
            )
        title = (
            f"Least probable annotations: {len(rows):,} of the {self.disagreements:,} "
            "on which the model disagrees"
        )
        return Table("suspects", title, _COLUMNS, rows)

    def parses(self) -> list[Parses]:
        """For each row of the table."""
        gold, found = self._gold, []
        for word in self._words:
            sentence = int(gold.sentence_of[word])
            span = gold.span(sentence)
            annotation = [own.annotation for own in self._opinions[span]]
            found.append(
                Parses(
                    gold.ids[sentence],
                    gold.forms[span],
                    [arc._replace(confidence=None) for arc in annotation if arc.head != NONE],
                    {"model": [own.proposal for own in self._opinions[span]]},
                    focus=int(gold.nodes[word]),
                    gold_in_doubt=True,
                )
            )
        return found


def _unknown_conventions(model: "Model", sentences: Sequence[Sentence]) -> set[str]:
    """Labels that would fill the list only because the model never learned them."""
    uses = Counter(label for sentence in sentences for label in sentence.column(DEPREL))
    unknown = uses.keys() - {BLANK, *model.vocabulary.labels}
    conventions = {label for label in unknown if uses[label] > 1}  # a slip is seldom repeated
    if conventions:
        names = ", ".join(map(quote, sorted(conventions)))
        log.warning(f"the model does not know {names}, so it judges only the heads of those words")
    return conventions


def _without_labels(sentence: Sentence, labels: set[str]) -> Sentence:
    copy = sentence.copy()
    copy.set_column(DEPREL, [BLANK if own in labels else own for own in sentence.column(DEPREL)])
    return copy


def _in_context(forms: Sequence[str], index: int) -> str:
    before = forms[max(0, index - _CONTEXT_WORDS) : index]
    after = forms[index + 1 : index + 1 + _CONTEXT_WORDS]
    return " ".join([*before, f"[{forms[index]}]", *after])


def _described(arc: Arc, forms: Sequence[str]) -> str:
    return f"{arc.label} of {forms[arc.head - 1] if arc.head else 'ROOT'} ({arc.head})"
