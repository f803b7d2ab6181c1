"""Counting how a plain text uses its words."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Floats, Ints
from bilstm_parser.tokenizer import usage
from bilstm_parser.tokenizer.boundaries import Gaps
from bilstm_parser.tokenizer.characters import DIGIT, LOWER, UPPER, WIDE
from bilstm_parser.tokenizer.clusters import Clusters, form_spans
from bilstm_parser.tokenizer.junctions import Junctions
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.usage import empty_usage, segment_pairs, stands_free

_MOST_WORDS = 32_000
_MOST_ENTRIES = 60_000  # words and pairs, of which each takes 3 bytes
_PART_CHARACTERS = 200_000
_LEAST_COUNT = 2
_COUNT_STEPS = (1, 6, 30, 300)
_COHESION_STEPS = (-1, 0.5, 2, 3.5, 5, 7)  # of pointwise mutual information
_LEAST_PAIR_COUNT = 3
_CAPITAL_STEPS = (0, 0.08, 0.4, 0.85)
_SPACE_STEPS = (0, 0.2)
_LONGEST_ABBREVIATION = 7  # clusters

# What is counted for each word. The counts from FREE on are kept apart for its capitalised uses.
USES, LENGTH, INNER, INNER_CAPITAL, AFTER_NUMBER, AFTER_NUMBER_AND_SPACE = range(6)
FREE, STOPS, GOES_ON, ENDS, EXPECTED_ENDS = range(5)
Counts = NDArray[np.float32]  # [what is counted, word]


def in_parts(paragraphs: Iterable[str]) -> list[list[str]]:
    """Small enough for their arrays to stay in the processor's cache."""
    parts: list[list[str]] = []
    size = _PART_CHARACTERS
    for paragraph in paragraphs:
        for start in range(0, len(paragraph), _PART_CHARACTERS):
            if piece := paragraph[start : start + _PART_CHARACTERS].strip():
                if size >= _PART_CHARACTERS:
                    parts.append([])
                    size = 0
                parts[-1].append(piece)
                size += len(piece)
    return parts


def count_usage(parts: Sequence[Sequence[str]], gaps: Gaps) -> Lexicon:
    if not parts:
        return empty_usage()
    words, pairs = [], []
    for part in parts:
        clusters = form_spans(part)[0]
        words.append(_count_words(clusters))
        pairs.append(_find_pairs(clusters, gaps))
    table = _word_table(words)
    return table.over(_pair_table(np.hstack(pairs), _MOST_ENTRIES - len(table.hashes)))


def _find_pairs(clusters: Clusters, gaps: Gaps) -> Ints:
    """[3, pair]: its key, and the hashes of its two segments."""
    segments, is_open = gaps.segments(clusters)
    seconds, keys = segment_pairs(clusters, segments, is_open)
    return np.array([keys, *(clusters.hashes(*segments.select(n)) for n in (seconds - 1, seconds))])


def _pair_table(pairs: Ints, most: int) -> Lexicon:
    keys, firsts, counts = np.unique(pairs[0], return_index=True, return_counts=True)
    kept = np.argsort(-counts, kind="stable")[:most]
    kept = kept[counts[kept] >= _LEAST_PAIR_COUNT]
    expected = np.full(len(kept), 1 / max(pairs.shape[1], 1))
    for side in pairs[1:]:
        segments, own_counts = np.unique(side, return_counts=True)
        expected *= own_counts[np.searchsorted(segments, side[firsts[kept]])]
    facts = np.zeros((len(usage.TEXT_FACTS), len(kept)), np.int8)
    facts[usage.COHESION] = 1 + np.searchsorted(_COHESION_STEPS, np.log(counts[kept] / expected))
    return Lexicon.of(keys[kept], facts)


def _word_table(counted: Sequence[tuple[Ints, Counts]]) -> Lexicon:
    hashes, word_of = np.unique(np.concatenate([own for own, _ in counted]), return_inverse=True)
    totals = np.array(
        [
            np.bincount(word_of, np.concatenate([counts[row] for _, counts in counted]))
            for row in range(len(counted[0][1]))
        ]
    )
    general, small, capital = np.split(totals, [6, 11])
    uses = general[USES]
    is_short = general[LENGTH] <= _LONGEST_ABBREVIATION * uses
    facts = np.array(
        [
            np.searchsorted(_COUNT_STEPS, uses, "right"),
            _rate(general[INNER_CAPITAL], general[INNER], _CAPITAL_STEPS),
            _rate(general[AFTER_NUMBER_AND_SPACE], general[AFTER_NUMBER], _SPACE_STEPS)
            * (general[AFTER_NUMBER] >= np.maximum(_LEAST_COUNT, uses / 4)),
            _stop_kinds(small, is_short),
            _stop_kinds(capital, is_short),
            np.zeros(len(hashes), np.int64),
        ]
    )
    # A word that is seldom capitalised is as plain with a capital as without.
    unseen = (facts[usage.STOP_AFTER_CAPITAL] == 0) & (
        facts[usage.STOP_AFTER_SMALL] > usage.AMBIGUOUS
    )
    facts[usage.STOP_AFTER_CAPITAL, unseen] = usage.ABBREVIATION
    abbreviates = (
        facts[[usage.STOP_AFTER_SMALL, usage.STOP_AFTER_CAPITAL]].max(axis=0) >= usage.AMBIGUOUS
    )
    kept = np.lexsort((-uses, ~abbreviates))[:_MOST_WORDS]
    kept = kept[uses[kept] >= _LEAST_COUNT]
    return Lexicon.of(hashes[kept], facts[:, kept])


def _count_words(clusters: Clusters) -> tuple[Ints, Counts]:
    """The hashes of the words of one part, and their counts."""
    text = Junctions.of(clusters)
    starts, ends = text.words
    is_capital, is_number = text.shapes == UPPER, text.shapes == DIGIT
    follows_word = np.roll(text.sign_counts == 0, 1) & ~text.is_first
    is_inner = (
        follows_word & (np.roll(text.shapes, 1) == LOWER) & (is_capital | (text.shapes == LOWER))
    )
    after_number = follows_word & np.roll(is_number, 1)
    general = [
        clusters.flags[starts] & WIDE == 0,  # a run of such letters is a clause, and not a word
        ends - starts,
        is_inner,
        is_inner & is_capital,
        after_number,
        after_number & clusters.spaced[starts],
    ]

    # A number that begins a paragraph is a list marker, and one with a fraction has no full stop.
    is_free = stands_free(clusters, starts) & ~(is_number & (text.is_first | ~text.has_space))
    stops = is_free & text.has_stop & text.has_space
    runs_on = (text.next_shapes == LOWER) | ((text.next_shapes == DIGIT) & ~is_number)
    goes_on = stops & ((runs_on & (text.sign_counts == 1)) | text.has_comma)
    ends_paragraph = stops & text.is_last
    end_rate = ends_paragraph.sum() / max((stops & ~goes_on).sum(), 1)
    of_stops = [is_free, stops, goes_on, ends_paragraph, stops * end_rate]

    hashes, word_of = np.unique(text.hashes, return_inverse=True)
    rows = [*general, *(row * case for case in (~is_capital, is_capital) for row in of_stops)]
    return hashes, np.array([np.bincount(word_of, row) for row in rows], np.float32)


def _rate(hits: Floats, counts: Floats, steps: Sequence[float]) -> Ints:
    return np.searchsorted(steps, hits / np.maximum(counts, 1), "right") * (counts >= _LEAST_COUNT)


def _stop_kinds(counts: Counts, is_short: Bools) -> Ints:
    """A word that ends many sentences also has many full stops. But after an abbreviation the
    sentence often goes on, and the paragraph seldom ends."""
    uses, stops, goes_on, ends, expected_ends = counts
    often_goes_on = (goes_on >= _LEAST_COUNT) & (goes_on >= 0.3 * stops)
    often_goes_on |= (goes_on == stops) & (stops >= np.maximum(uses / 10, 1))
    seldom_ends = (expected_ends >= 2) & (ends <= expected_ends / 5)
    mostly_stops = (stops >= _LEAST_COUNT) & (stops >= 0.6 * uses)
    sometimes_goes_on = (goes_on >= _LEAST_COUNT) & (goes_on >= 0.12 * stops)
    never_ends = (ends == 0) & (stops >= 3) & (stops >= 0.8 * uses)
    kinds = np.where(uses - stops >= _LEAST_COUNT, usage.PLAIN, usage.NO_STOP)
    often_stops = stops >= 0.15 * uses
    kinds[is_short & (often_goes_on | (seldom_ends & often_stops & (expected_ends >= 5)))] = (
        usage.AMBIGUOUS
    )
    kinds[is_short & ((mostly_stops & (sometimes_goes_on | seldom_ends)) | never_ends)] = (
        usage.ABBREVIATION
    )
    kinds[is_short & mostly_stops & (expected_ends >= 5) & (ends <= expected_ends / 20)] = (
        usage.PREFIX
    )
    return kinds
