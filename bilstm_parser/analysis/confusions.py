"""The commonest kinds of error, each with a few of its words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bilstm_parser.analysis.evaluation import Evaluation, Output
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.table import Table

SHOWN = 10  # for each system
_EXAMPLES = 3
_HANDY_LENGTH = 8


class Confusion(NamedTuple):
    output: Output
    error: str  # head, label or both
    gold_label: str
    predicted_label: str
    words: list[int]  # places in the gold file's lists


def confusions(evaluation: Evaluation, output: Output) -> list[Confusion]:
    """The commonest first."""
    gold_labels = evaluation.compared(evaluation.gold.labels)
    labels = evaluation.compared(output.labels)
    words = defaultdict(list)
    for word, error in enumerate(evaluation.errors(output)):
        if error:
            words[error, gold_labels[word], labels[word]].append(word)
    found = [Confusion(output, *kind, own) for kind, own in words.items()]
    return sorted(found, key=lambda confusion: -len(confusion.words))


def example_words(gold: Gold, confusion: Confusion) -> list[int]:
    """One in each of a few sentences whose trees are easy to take in."""
    words = np.array(confusion.words)
    sentences, firsts = np.unique(gold.sentence_of[words], return_index=True)
    handiest = np.argsort(abs(gold.lengths[sentences] - _HANDY_LENGTH), kind="stable")
    return words[firsts[handiest[:_EXAMPLES]]].tolist()


def arc_words(gold: Gold, word: int) -> str:
    """Such as `chase → cats`: the gold head, and the word."""
    head = gold.heads[word]
    head_form = gold.forms[word - gold.nodes[word] + head] if head else "ROOT"
    return f"{head_form} → {gold.forms[word]}"


def confusion_table(gold: Gold, found: Sequence[Confusion]) -> Table:
    columns = "system", "error", "gold_label", "predicted_label", "count", "examples", "words"
    rows = []
    for confusion in found:
        words = example_words(gold, confusion)
        rows.append(
            {
                "system": confusion.output.name,
                "error": confusion.error,
                "gold_label": confusion.gold_label,
                "predicted_label": confusion.predicted_label,
                "count": len(confusion.words),
                "examples": [gold.ids[gold.sentence_of[word]] for word in words],
                "words": [arc_words(gold, word) for word in words],
            }
        )
    brief = {confusion.output.name: SHOWN for confusion in found}
    return Table("confusions", "Commonest errors", columns, rows, brief=brief)
