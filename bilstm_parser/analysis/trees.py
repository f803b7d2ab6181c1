"""Chosen sentences with their gold and predicted arcs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bilstm_parser.analysis.evaluation import Evaluation
from bilstm_parser.analysis.table import Table
from bilstm_parser.treebank.sentence import FORM


class Arc(NamedTuple):
    head: int
    dependent: int
    label: str
    error: str | None = None  # head, label or both
    counted: bool = True


@dataclass(frozen=True)
class Parses:
    """One sentence. Predicted arcs need not form a tree."""

    id: str
    forms: list[str]
    gold: list[Arc]
    predicted: dict[str, list[Arc]]


def worst(evaluation: Evaluation, count: int) -> list[int]:
    """The sentences with the most wrong words over all outputs; the shorter of two equals."""
    wrong = np.sum([evaluation.per_sentence(evaluation.wrong(o)) for o in evaluation.outputs], 0)
    return np.lexsort((evaluation.gold.lengths, -wrong))[:count].tolist()


def parses(evaluation: Evaluation, sentences: Sequence[int]) -> Iterator[Parses]:
    gold = evaluation.gold
    judged = [(output, evaluation.errors(output)) for output in evaluation.outputs]
    for index in sentences:
        span = gold.span(index)
        nodes = gold.nodes[span].tolist()
        counted = evaluation.counted[span].tolist()
        yield Parses(
            gold.ids[index],
            gold.sentences[index].column(FORM),
            list(map(Arc, gold.heads[span].tolist(), nodes, gold.labels[span])),
            {
                own.name: list(
                    map(
                        Arc,
                        own.heads[span].tolist(),
                        nodes,
                        own.labels[span],
                        errors[span],
                        counted,
                    )
                )
                for own, errors in judged
            },
        )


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
        }
        for sentence in sentences
        for name, arcs in sentence.predicted.items()
        for form, gold, arc in zip(sentence.forms, sentence.gold, arcs, strict=True)
    ]
    return Table("words", "Gold and predicted arcs", tuple(rows[0]), rows)


def summary(name: str, arcs: Sequence[Arc]) -> str:
    wrong, counted = sum(arc.error is not None for arc in arcs), sum(arc.counted for arc in arcs)
    return f"{name}: {wrong} of {counted} wrong"
