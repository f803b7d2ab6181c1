"""The same words annotated in two ways, after Dickinson & Meurers 2003. It needs no model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bilstm_parser.analysis.annotated_words import AnnotatedWord, difference
from bilstm_parser.document.sentence import BLANK

_LONGEST_ARC = 4


class Variant(NamedTuple):
    word: int  # the place of one that has the rarer value
    column: str
    annotation: str
    times: int
    usual: str
    usual_times: int
    usual_word: int


def variants(words: Sequence[AnnotatedWord]) -> list[Variant]:
    """The most lopsided first. A word has only one row, for the first column that varies."""
    groups: defaultdict[tuple[str, ...], list[tuple[str, int]]] = defaultdict(list)
    for place in range(len(words)):
        for context, value in _observations(words, place):
            groups[context].append((value, place))
    found: dict[int, Variant] = {}
    for (column, *_), cases in groups.items():
        (usual, most), *others = Counter(value for value, _ in cases).most_common()
        first = dict(reversed(cases))
        for value, count in others:
            rare, common = difference(column, value, usual)
            variant = Variant(first[value], column, rare, count, common, most, first[usual])
            found.setdefault(variant.word, variant)
    return sorted(found.values(), key=lambda own: (own.times / own.usual_times, own.word))


def _observations(
    words: Sequence[AnnotatedWord], place: int
) -> Iterator[tuple[tuple[str, ...], str]]:
    """The context is a word with both neighbours, or the words of an arc with the one before."""
    word = words[place]

    def keys(first: int, last: int) -> list[str]:
        near = (words[n] if 0 <= n < len(words) else None for n in range(first, last + 1))
        return [own.key if own and own.sentence == word.sentence else "" for own in near]

    if not any(map(str.isalnum, word.key)):
        return
    around = keys(place - 1, place + 1)
    for column in ("upos", "feats", "lemma"):
        if value := word.value(column):
            yield (column, "" if column == "upos" else word.upos, *around), value
    head = place + word.head - word.node
    if word.head > 0 and word.label != BLANK and 0 < abs(head - place) <= _LONGEST_ARC:
        span = keys(min(place, head) - 1, max(place, head))
        yield ("deprel", *span), f"{word.label} of {words[head].key}"
