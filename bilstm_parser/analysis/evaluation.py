"""Each word of each output judged against the gold trees. All error analyses start here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

import numpy as np

from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.systems import flagged
from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.errors import DataError
from bilstm_parser.scoring.scorer import is_punctuation, universal_label
from bilstm_parser.treebank.sentence import DEPREL, Sentence
from bilstm_parser.treebank.trees import read_heads

K = TypeVar("K")


@dataclass(frozen=True)
class Output:
    """A value for each word of the gold file."""

    name: str
    reads_gold: bool
    heads: Ints
    labels: list[str]
    right: dict[str, Bools]  # by metric

    @classmethod
    def judge(
        cls, name: str, gold: Gold, predicted: Iterable[Sentence], reads_gold: bool = False
    ) -> "Output":
        heads, labels = [], []
        for sentence in predicted:
            heads += read_heads(sentence)[1:]
            labels += sentence.column(DEPREL)
        attached = np.array(heads) == gold.heads
        pairs = list(zip(gold.labels, labels, strict=True))
        right = {
            "uas": attached,
            "las": attached & [universal_label(a) == universal_label(b) for a, b in pairs],
            "las_full": attached & [a == b for a, b in pairs],
        }
        return cls(flagged(name, reads_gold), reads_gold, np.array(heads), labels, right)


class Evaluation:
    def __init__(
        self, gold: Gold, outputs: Sequence[Output], metric: str, punctuation: bool
    ) -> None:
        self.gold = gold
        self.outputs = outputs
        self.metric = metric
        self.counted: Bools = np.array([punctuation or not is_punctuation(w) for w in gold.words])
        if not self.counted.any():
            raise DataError(f"{gold.sentences[0].source}: all is punctuation; drop --no-punct")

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
        return list(map(universal_label, labels)) if self.metric == "las" else labels

    def errors(self, output: Output) -> list[str | None]:
        """What is wrong with each word: `head`, `label`, `both` or nothing."""
        pairs = zip(self.compared(self.gold.labels), self.compared(output.labels), strict=True)
        mislabelled = np.array([a != b for a, b in pairs]) & (self.metric != "uas")
        kinds = (~output.right["uas"] + 2 * mislabelled) * self.counted
        return [(None, "head", "label", "both")[kind] for kind in kinds.tolist()]
