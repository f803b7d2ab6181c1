"""Chosen sentences with their gold and predicted arcs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bilstm_parser.analysis.evaluation import Evaluation
from bilstm_parser.analysis.table import Table, percent
from bilstm_parser.document.probabilities import key_for, probabilities_if_any
from bilstm_parser.searching.reports.sentences import marked_words

# By their errors alone long sentences would be the worst, and by their share of errors fragments.
EXTRA_WORDS = 5


class Arc(NamedTuple):
    head: int
    dependent: int
    label: str
    error: str | None = None  # head, label or both
    counted: bool = True
    confidence: float | None = None


@dataclass(frozen=True)
class Parses:
    """One sentence. Predicted arcs need not form a tree."""

    id: str
    forms: list[str]
    gold: list[Arc]
    predicted: dict[str, list[Arc]]
    focus: int | None = None  # the word for whose sake the sentence is shown
    gold_in_doubt: bool = False  # then an output that differs may be right
    marks: dict[int, str] = field(default_factory=dict)  # the names of a search's match, by word

    @property
    def has_confidence(self) -> bool:
        return any(arc.confidence is not None for arc in self.all_arcs())

    def all_arcs(self) -> list[Arc]:
        return [*self.gold, *(arc for arcs in self.predicted.values() for arc in arcs)]

    def summary(self, name: str) -> str:
        arcs = self.predicted[name]
        errors = sum(arc.error is not None for arc in arcs)
        verdict = "different" if self.gold_in_doubt else "wrong"
        return f"{name}: {errors} of {sum(arc.counted for arc in arcs)} {verdict}"


def worst(evaluation: Evaluation, count: int) -> list[int]:
    """By the wrong words of all outputs, for the length of the sentence plus `EXTRA_WORDS`."""
    wrong = sum(evaluation.per_sentence(evaluation.wrong(own)) for own in evaluation.outputs)
    rates = wrong / (evaluation.per_sentence(evaluation.counted) + EXTRA_WORDS)
    return np.argsort(-rates, kind="stable")[:count].tolist()


def parses(evaluation: Evaluation, sentences: Iterable[int]) -> Iterator[Parses]:
    gold = evaluation.gold
    errors = {output.name: evaluation.errors(output) for output in evaluation.outputs}
    for index in sentences:
        span = gold.span(index)
        # A file that is drawn alone may be a parser's output.
        own = probabilities_if_any(gold.sentences[index], key_for(evaluation.metric))
        gold_arcs = []
        predicted: dict[str, list[Arc]] = {name: [] for name in errors}
        for node, word in enumerate(range(span.start, span.stop), 1):
            shade = None if evaluation.outputs else own[node - 1]
            gold_arcs.append(Arc(int(gold.heads[word]), node, gold.labels[word], confidence=shade))
            for output in evaluation.outputs:
                arc = Arc(
                    head=int(output.heads[word]),
                    dependent=node,
                    label=output.labels[word],
                    error=errors[output.name][word],
                    counted=bool(evaluation.counted[word]),
                    confidence=output.confidences[word] if output.confidences else None,
                )
                predicted[output.name].append(arc)
        marks = marked_words(gold.sentences[index])
        yield Parses(gold.ids[index], gold.forms[span], gold_arcs, predicted, marks=marks)


def word_table(sentences: Sequence[Parses]) -> Table:
    rows = [
        {
            "sentence": sentence.id,
            "node": gold.dependent,
            "form": form,
            "gold_head": gold.head,
            "gold_label": gold.label,
            "system": name,
            "head": arc.head,
            "label": arc.label,
            "error": arc.error,
            "confidence": None if arc.confidence is None else percent(arc.confidence, 1),
        }
        for sentence in sentences
        for name, arcs in sentence.predicted.items()
        for form, gold, arc in zip(sentence.forms, sentence.gold, arcs, strict=True)
    ]
    return Table("words", "Gold and predicted arcs", tuple(rows[0]), rows)
