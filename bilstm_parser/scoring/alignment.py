"""Which predicted word stands for which gold word."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, HEAD
from bilstm_parser.document.trees import read_acyclic_heads, read_heads
from bilstm_parser.ud.graphs import chain_ends, is_node_number

UNALIGNED = -2  # unlike any node, and unlike the head of a word whose HEAD is _
SENTENCES_AT_ONCE = 1_000


@dataclass
class Stretch:
    """Consecutive sentences as one tree: node 0 is ROOT, and word w is node w + 1."""

    document: Document
    heads: Ints  # by word: a node, or NONE

    @classmethod
    def of(cls, document: Document, acyclic: bool, partial: bool = False) -> "Stretch":
        def number(cell: str) -> int:
            if is_node_number(cell):
                return int(cell)
            return NONE if partial and cell == BLANK else limits.SENTENCE_WORDS + 1

        heads = document.read(HEAD).numbers(number)
        is_faulty = heads > document.for_words(document.lengths)
        heads[is_faulty] = 0
        stretch = cls(document, heads + (heads > 0) * document.for_words(document.first_words))
        if acyclic:
            is_faulty |= stretch.leads_to_cycle
        if is_faulty.any():  # the sentence knows what to say
            for sentence in document.select(where(document.any_word(is_faulty))[:1]).sentences():
                (read_acyclic_heads if acyclic else read_heads)(sentence, partial)
        return stretch

    @property
    def leads_to_cycle(self) -> Bools:
        return chain_ends(np.append(0, self.heads.clip(0)))[1:] != 0

    def flags(self, column: int, holds: Callable[[str], bool]) -> Bools:
        """For each word."""
        return self.document.read(column).numbers(holds) > 0


@dataclass
class Alignment:
    """Two stretches of the same text."""

    gold: Stretch
    predicted: Stretch
    to_gold: Ints  # for each predicted node
    same_spans: Counter[str] = field(default_factory=Counter)  # of tokens and of sentences
    all_spans: Counter[str] = field(default_factory=Counter)  # gold plus predicted

    @classmethod
    def of_same_words(
        cls, gold: Document, predicted: Document, partial: bool = False
    ) -> "Alignment":
        merged = sum(words.stop - words.start - 1 for words, _ in gold.multiword_tokens())
        spans = Counter(tokens=gold.size - merged, sentences=len(gold.lengths))
        stretches = Stretch.of(gold, True, partial), Stretch.of(predicted, False)
        return cls(*stretches, np.arange(gold.size + 1), spans, spans + spans)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """The gold words and the predicted words that are aligned."""
        theirs = where(self.to_gold[1:] > 0)
        return self.to_gold[theirs + 1] - 1, theirs

    @cached_property
    def is_attached(self) -> Bools:
        """For each pair."""
        ours, theirs = self.pairs
        attached: Bools = self.to_gold[self.predicted.heads[theirs]] == self.gold.heads[ours]
        return attached

    def agrees(self, column: int, key: Callable[[str], Hashable] = str) -> Bools:
        """For each pair: whether its two cells have the same key."""
        numbers: dict[Hashable, int] = {}
        ours, theirs = (
            side.document.read(column).numbers(lambda c: numbers.setdefault(key(c), len(numbers)))
            for side in (self.gold, self.predicted)
        )
        same: Bools = ours[self.pairs[0]] == theirs[self.pairs[1]]
        return same

    def lacks(self, column: int) -> Bools:
        """For each pair: whether the gold cell is _."""
        return self.gold.document.holds(column, BLANK)[self.pairs[0]]
