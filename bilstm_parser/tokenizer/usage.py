"""What plain text shows of a word, which here is a run of letters or of digits."""

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer.characters import DIGIT, FULL_STOP, LOWER, SIGN, UPPER
from bilstm_parser.tokenizer.clusters import Clusters, Spans
from bilstm_parser.tokenizer.lexicon import Lexicon

# The columns of the table. 0 means that the text does not say.
TEXT_FACTS = (
    "text_count",
    "text_capital",  # how often it has a capital inside a sentence, from 1 for hardly ever
    "after_number",  # how often a space parts it from a number before it, as with a unit
    "stop_after_small",  # the kind of a full stop after it, when it begins with a small letter
    "stop_after_capital",
    "cohesion",  # of a pair of segments: how much more often they meet than by chance
)
TEXT_COUNT, TEXT_CAPITAL, AFTER_NUMBER, STOP_AFTER_SMALL, STOP_AFTER_CAPITAL, COHESION = range(6)

# The kinds of full stop, by the word before it. The table holds the first five.
(
    NO_STOP,
    UNKNOWN,
    PLAIN,  # the word is no abbreviation
    AMBIGUOUS,  # the word is also an abbreviation, as `No.` is
    ABBREVIATION,
    PREFIX,  # an abbreviation that ends no sentence, such as a title
    LETTER,  # a lone one, such as an initial
    DOTTED,  # the last of `U.S.`
    NUMBER,
    ORDINAL,  # a short number, in a language that writes ordinals with a full stop
    BOUND,  # the word is the end of something longer
) = range(11)
SHORT_NUMBERS = 1  # the hash under which they are all counted
_SHORT = 2  # clusters


def empty_usage() -> Lexicon:
    return Lexicon.of(np.zeros(0, np.int64), np.zeros((len(TEXT_FACTS), 0), np.int8))


def word_hashes(clusters: Clusters, words: Spans) -> Ints:
    is_short_number = (clusters.shapes[words.starts] == DIGIT) & (
        words.ends - words.starts <= _SHORT
    )
    return np.where(is_short_number, SHORT_NUMBERS, clusters.hashes(*words))


def segment_pairs(clusters: Clusters, segments: Spans, is_open: Bools) -> tuple[Ints, Ints]:
    """The segments after an open gap between letters or digits, and the keys of those pairs."""
    is_word = clusters.shapes[segments.starts] < SIGN
    seconds = where(is_open & is_word & np.roll(is_word, 1))
    return seconds, clusters.hashes(segments.starts[seconds - 1], segments.ends[seconds]) + 1


def stands_free(clusters: Clusters, starts: Ints) -> Bools:
    """Whether a space comes before each word, or a space and a sign such as a bracket."""
    after_sign = clusters.shapes[starts - 1] >= SIGN
    return clusters.spaced[starts] | (after_sign & clusters.spaced[starts - 1])


def stop_kinds(clusters: Clusters, usage: Lexicon) -> NDArray[np.int8]:
    """By cluster: the kind of each full stop that touches a word before it."""
    shapes, runs = clusters.shapes, clusters.runs
    stops = where((shapes[runs.starts] == FULL_STOP) & ~clusters.spaced[runs.starts])
    words = runs.select(stops - 1)
    shape, size = shapes[words.starts], words.ends - words.starts
    facts = usage.look_up(word_hashes(clusters, words))
    counted = np.where(shape == UPPER, facts[STOP_AFTER_CAPITAL], facts[STOP_AFTER_SMALL])
    is_free = stands_free(clusters, words.starts)
    after_stop = (shapes[words.starts - 1] == FULL_STOP) & ~is_free
    is_small_letter = (shape == LOWER) & (counted < ABBREVIATION)
    cases = (
        (ORDINAL, (shape == DIGIT) & (size <= _SHORT) & is_free & (counted >= AMBIGUOUS)),
        (NUMBER, shape == DIGIT),
        (DOTTED, after_stop & (size <= _SHORT)),
        (BOUND, ~is_free),
        (LETTER, (size == 1) & ((shape == UPPER) | is_small_letter)),
    )
    found = np.maximum(counted, UNKNOWN)
    for kind, holds in reversed(cases):
        found[holds] = kind
    kinds = np.zeros(clusters.size, np.int8)
    kinds[words.ends] = found
    return kinds
