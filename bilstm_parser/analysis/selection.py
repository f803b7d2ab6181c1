"""The parsed sentences that are most worth correcting, chosen in one pass."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bilstm_parser.document.highlights import highlighted
from bilstm_parser.document.probabilities import read_probabilities
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.treebank.splits import text_of

# A mean of few words varies most, so without a limit the shortest sentences would fill the list.
_SHARE_LIMIT = 1.25
_DOUBTFUL = 0.8


class _Candidate(NamedTuple):
    confidence: float
    number: int  # in the input; it settles ties
    sentence: Sentence


@dataclass
class _LengthBand:
    """The least confident sentences of 1 word, or of 2 to 3, 4 to 7, 8 to 15 and so on."""

    wanted: int
    seen: int = 0
    by_text: dict[str, _Candidate] = field(default_factory=dict)

    def add(self, candidate: _Candidate) -> None:
        self.seen += 1
        text = repeat_key(candidate.sentence)
        self.by_text[text] = min(candidate, self.by_text.get(text, candidate))
        if len(self.by_text) > 2 * self.wanted:
            self.by_text = {repeat_key(kept.sentence): kept for kept in self.ranking()}

    def ranking(self) -> list[_Candidate]:
        return sorted(self.by_text.values())[: self.wanted]


def least_confident(sentences: Iterable[Sentence], count: int) -> list[Sentence]:
    """Lowest mean confidence first. No band of lengths gets much more than its share."""
    bands: defaultdict[int, _LengthBand] = defaultdict(lambda: _LengthBand(count))
    for number, sentence in enumerate(filter(len, sentences)):
        confidence = statistics.fmean(read_probabilities(sentence, "Confidence"))
        bands[len(sentence).bit_length()].add(_Candidate(confidence, number, sentence))
    total = sum(band.seen for band in bands.values())
    within_share: list[_Candidate] = []
    spare: list[_Candidate] = []  # needed where a band consists of repeats
    for band in bands.values():
        places = math.ceil(_SHARE_LIMIT * min(count, total) * band.seen / total)
        ranking = band.ranking()
        within_share += ranking[:places]
        spare += ranking[places:]
    chosen = [*sorted(within_share), *sorted(spare)][:count]
    return [candidate.sentence for candidate in sorted(chosen)]


def with_doubts_marked(sentence: Sentence) -> Sentence:
    confidences = enumerate(read_probabilities(sentence, "Confidence"), 1)
    return highlighted(sentence, (), [node for node, own in confidences if own < _DOUBTFUL])


def repeat_key(sentence: Sentence) -> str:
    """Equal for sentences of the same words, whatever their letter case."""
    return text_of(sentence).decode().casefold()
