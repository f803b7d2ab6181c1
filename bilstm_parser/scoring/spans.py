"""Aligning words by where they lie in the text, as the CoNLL 2018 shared task defines it."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class WordSpan(NamedTuple):
    """The words of a multiword token all have the span of that token."""

    node: int
    start: int
    end: int
    in_multiword: bool
    form: str  # in lower case

    def lies_before(self, end: int) -> bool:
        """A multiword token need only begin before it."""
        return self.start < end if self.in_multiword else self.end <= end


def aligned_nodes(
    gold_words: Iterable[WordSpan], predicted_words: Iterable[WordSpan]
) -> Iterator[tuple[int, int]]:
    """Plain words match by their spans. Around multiword tokens, words match by their forms."""
    gold, predicted = deque(gold_words), deque(predicted_words)
    while gold and predicted:
        ours, theirs = gold[0], predicted[0]
        if ours.in_multiword or theirs.in_multiword:
            yield from _common_subsequence(*_take_multiword_span(gold, predicted))
        elif (ours.start, ours.end) == (theirs.start, theirs.end):
            yield gold.popleft().node, predicted.popleft().node
        else:
            _earlier(gold, predicted).popleft()


def _earlier(gold: deque[WordSpan], predicted: deque[WordSpan]) -> deque[WordSpan]:
    if gold and predicted:
        return gold if gold[0].start <= predicted[0].start else predicted
    return gold or predicted


def _take_multiword_span(
    gold: deque[WordSpan], predicted: deque[WordSpan]
) -> tuple[list[WordSpan], list[WordSpan]]:
    """The words of the shortest span from which no multiword token sticks out."""
    opening, other = (gold, predicted) if gold[0].in_multiword else (predicted, gold)
    if not other[0].in_multiword and other[0].start < opening[0].start:
        other.popleft()  # just one, as in the official scorer
    end = opening[0].end
    ours: list[WordSpan] = []
    theirs: list[WordSpan] = []
    while True:
        side = _earlier(gold, predicted)
        word = side.popleft()
        (ours if side is gold else theirs).append(word)
        if word.in_multiword:
            end = max(end, word.end)
        if not any(words[0].lies_before(end) for words in (gold, predicted) if words):
            return ours, theirs


def _common_subsequence(
    gold: Sequence[WordSpan], predicted: Sequence[WordSpan]
) -> Iterator[tuple[int, int]]:
    # longest[g][p] is the length of the longest one of gold[g:] and predicted[p:].
    longest = [[0] * (len(predicted) + 1) for _ in range(len(gold) + 1)]
    for g in reversed(range(len(gold))):
        for p in reversed(range(len(predicted))):
            if gold[g].form == predicted[p].form:
                longest[g][p] = longest[g + 1][p + 1] + 1
            else:
                longest[g][p] = max(longest[g + 1][p], longest[g][p + 1])
    g = p = 0
    while longest[g][p]:
        if gold[g].form == predicted[p].form:
            yield gold[g].node, predicted[p].node
            g, p = g + 1, p + 1
        elif longest[g + 1][p] == longest[g][p]:
            g += 1
        else:
            p += 1
