"""Which predicted word stands for which gold word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bilstm_parser.document.sentence import Sentence
from bilstm_parser.document.trees import read_acyclic_heads, read_heads

Word = list[str]
Span = tuple[int, int]  # characters of a stretch's text without its spaces
UNALIGNED = -2  # unlike any node, and unlike the head of a word whose HEAD is _


@dataclass
class Stretch:
    """Consecutive sentences as one tree: node 0 is ROOT, and the words are numbered through."""

    sentences: list[Sentence]
    words: list[Word]  # by node; ROOT has no columns
    heads: list[int]
    token_spans: list[Span] = field(default_factory=list)  # only where texts were aligned
    sentence_spans: list[Span] = field(default_factory=list)

    def add(self, sentence: Sentence, tree: Sequence[int]) -> None:
        before = len(self.words) - 1
        self.sentences.append(sentence)
        self.words += sentence.words
        self.heads += [head + before if head > 0 else head for head in tree[1:]]

    def nodes(self) -> Iterator[tuple[Sentence, range]]:
        start = 1
        for sentence in self.sentences:
            yield sentence, range(start, start + len(sentence))
            start += len(sentence)


@dataclass
class Alignment:
    """Two stretches of the same text."""

    gold: Stretch
    predicted: Stretch
    to_gold: Sequence[int]  # for each predicted node

    @classmethod
    def of_same_words(cls, gold: Sentence, predicted: Sentence, partial: bool) -> "Alignment":
        return cls(
            Stretch([gold], [[], *gold.words], read_acyclic_heads(gold, partial)),
            Stretch([predicted], [[], *predicted.words], read_heads(predicted)),
            range(len(gold) + 1),
        )

    def pairs(self) -> Iterator[tuple[int, int]]:
        """The gold node and the predicted node of each aligned word."""
        return ((ours, theirs) for theirs, ours in enumerate(self.to_gold) if ours > 0)

    def is_attached(self, gold_node: int, node: int) -> bool:
        return self.to_gold[self.predicted.heads[node]] == self.gold.heads[gold_node]
