"""What plain text shows of a word, which here is a run of letters or of digits."""

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import native
from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer.characters import SIGN
from bilstm_parser.tokenizer.clusters import Clusters, Measure, Spans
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


def empty_usage() -> Lexicon:
    return Lexicon.of(np.zeros(0, np.int64), np.zeros((len(TEXT_FACTS), 0), np.int8))


def word_hashes(clusters: Clusters, words: Spans) -> Ints:
    return clusters.measure(Measure.WORD_HASH, *words)


def segment_pairs(clusters: Clusters, segments: Spans, is_open: Bools) -> tuple[Ints, Ints]:
    """The segments after an open gap between letters or digits, and the keys of those pairs."""
    is_word = clusters.shapes[segments.starts] < SIGN
    seconds = 1 + where(is_open[1:] & is_word[1:] & is_word[:-1])
    return seconds, clusters.hashes(segments.starts[seconds - 1], segments.ends[seconds]) + 1


def stands_free(clusters: Clusters, starts: Ints) -> Bools:
    """Whether a space comes before each word, or a space and a sign such as a bracket."""
    return clusters.measure(Measure.STANDS_FREE, starts, starts + 1) > 0


def stop_kinds(clusters: Clusters, usage: Lexicon) -> NDArray[np.int8]:
    """By cluster: the kind of each full stop that touches a word before it."""
    kinds = np.empty(clusters.size, np.int8)
    native.stop_kinds(clusters.parts, usage.parts, kinds)
    return kinds
