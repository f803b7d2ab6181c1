"""Which predicted word stands for which gold word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bilstm_parser.treebank.sentence import Sentence
from bilstm_parser.treebank.trees import read_heads, read_partial_tree, read_whole_tree

Word = list[str]
UNALIGNED = -2  # unlike any node, and unlike the head of a word whose HEAD is _


@dataclass
class Passage:
    """Consecutive sentences as one tree: node 0 is ROOT, and the words are numbered through."""

    sentences: Sequence[Sentence]
    words: list[Word]  # by node; ROOT has no columns
    heads: list[int]

    def nodes(self) -> Iterator[tuple[Sentence, range]]:
        start = 1
        for sentence in self.sentences:
            yield sentence, range(start, start + len(sentence))
            start += len(sentence)


@dataclass
class Alignment:
    """Two passages of the same text."""

    gold: Passage
    predicted: Passage
    to_gold: Sequence[int]  # for each predicted node

    @classmethod
    def of_same_words(
        cls, gold: Sentence, predicted: Sentence, partial: bool = False
    ) -> "Alignment":
        gold_tree = read_partial_tree(gold) if partial else read_whole_tree(gold)
        return cls(
            Passage([gold], [[], *gold.words], gold_tree),
            Passage([predicted], [[], *predicted.words], read_heads(predicted)),
            range(len(gold) + 1),
        )

    def pairs(self) -> Iterator[tuple[int, int]]:
        """The gold node and the predicted node of each aligned word."""
        return ((ours, theirs) for theirs, ours in enumerate(self.to_gold) if ours > 0)

    def is_attached(self, gold_node: int, node: int) -> bool:
        return self.to_gold[self.predicted.heads[node]] == self.gold.heads[gold_node]
