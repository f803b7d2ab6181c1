"""Each word of each output judged against the gold trees. All error analyses start here."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

import numpy as np

from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.systems import flagged
from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.document.probabilities import probabilities_if_any
from bilstm_parser.document.sentence import DEPREL, Sentence
from bilstm_parser.document.trees import read_heads
from bilstm_parser.errors import DataError
from bilstm_parser.scoring.caveats import warn_of_letter_case, warn_of_no_punctuation
from bilstm_parser.scoring.scorer import METRICS, judge_arc, universal_label

K = TypeVar("K")
# By whether the head is wrong, and whether the label is.
ERRORS = {
    (False, False): None,
    (True, False): "head",
    (False, True): "label",
    (True, True): "both",
}


@dataclass(frozen=True)
class Output:
    """A value for each word of the gold file."""

    name: str
    reads_gold: bool
    heads: Ints
    labels: list[str]
    right: dict[str, Bools]  # by metric
    confidences: list[float | None]  # empty unless they were asked for

    @classmethod
    def judge(
        cls,
        name: str,
        gold: Gold,
        predicted: Iterable[Sentence],
        reads_gold: bool = False,
        confidence_key: str | None = None,
    ) -> "Output":
        heads: list[int] = []
        labels: list[str] = []
        confidences: list[float | None] = []
        for sentence in predicted:
            if confidence_key:
                confidences += probabilities_if_any(sentence, confidence_key)
            heads += read_heads(sentence)[1:]
            labels += map(sys.intern, sentence.column(DEPREL))
        right = _judge_arcs(np.array(heads) == gold.heads, gold.labels, labels)
        return cls(
            flagged(name, reads_gold), reads_gold, np.array(heads), labels, right, confidences
        )


class Evaluation:
    def __init__(
        self, gold: Gold, outputs: Sequence[Output], metric: str, punctuation: bool
    ) -> None:
        self.gold = gold
        self.outputs = outputs
        self.metric = metric
        self.counted: Bools = ~gold.punctuation | punctuation
        if not self.counted.any():
            raise DataError(f"{gold.sentences[0].source}: all is punctuation; drop --no-punct")
        gold.check_labels(self.counted)
        if not punctuation and self.counted.all():
            warn_of_no_punctuation()
        for output in outputs:
            warn_of_letter_case(set(gold.labels), set(output.labels))

    def right(self, output: Output) -> Bools:
        return output.right[self.metric] & self.counted

    def wrong(self, output: Output) -> Bools:
        return ~output.right[self.metric] & self.counted

    def score(self, output: Output) -> float:
        return 100 * int(self.right(output).sum()) / int(self.counted.sum())

    def count(self, keys: Iterable[K], chosen: Bools | bool = True) -> Counter[K]:
        """How many of the chosen words have each key."""
        return Counter(compress(keys, (self.counted & chosen).tolist()))

    def per_sentence(self, chosen: Bools) -> Ints:
        return np.add.reduceat(chosen.astype(np.int64), self.gold.starts)

    def compared(self, labels: list[str]) -> list[str]:
        """Labels as the metric sees them."""
        if self.metric != "las":
            return labels
        universal = {label: universal_label(label) for label in set(labels)}
        return [universal[label] for label in labels]

    def errors(self, output: Output) -> list[str | None]:
        """What is wrong with each word: `head`, `label`, `both` or nothing."""
        if_attached = _judge_arcs(np.ones_like(self.counted), self.gold.labels, output.labels)
        wrong_head = ~output.right["uas"] & self.counted
        wrong_label = ~if_attached[self.metric] & self.counted
        return [
            ERRORS[kind] for kind in zip(wrong_head.tolist(), wrong_label.tolist(), strict=True)
        ]


def _judge_arcs(attached: Bools, gold_labels: list[str], labels: list[str]) -> dict[str, Bools]:
    verdicts = map(judge_arc, attached.tolist(), gold_labels, labels)
    right = np.fromiter(verdicts, (bool, len(METRICS)))  # [word, metric]
    return dict(zip(METRICS, right.T, strict=True))
