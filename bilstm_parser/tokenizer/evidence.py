"""Where a plain text shows by itself what a sign is, and whether a sentence ends.

A sentence ends with its paragraph, and goes on where a small letter follows. Beyond that, the
counts of the whole text tell abbreviations, names and the words that open sentences.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.tokenizer.characters import COMMA, DIGIT, FULL_STOP, LOWER, QUOTE, SIGN, UPPER
from bilstm_parser.tokenizer.clusters import Clusters
from bilstm_parser.tokenizer.junctions import Junctions
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.usage import (
    ABBREVIATION,
    AMBIGUOUS,
    DOTTED,
    LETTER,
    ORDINAL,
    PLAIN,
    PREFIX,
    TEXT_CAPITAL,
    UNKNOWN,
    stop_kinds,
)

# The roles of the sign after a word. The treebank decides for each whether it is cut off.
OTHER, FINAL, FINAL_AND_ABBREVIATING, ABBREVIATING, AFTER_ORDINAL, SEPARATING, DECIMAL = range(7)
_HARDLY_EVER, _SELDOM = 1, 2  # on the scale of capitals inside a sentence
_LONGEST_UNKNOWN_ABBREVIATION = 4  # clusters


class Evidence(NamedTuple):
    """By word. Where nothing is sure, the sentence neither ends nor goes on."""

    stops: Ints  # the kind of the full stop after it
    roles: Ints
    ends_sentence: Bools
    goes_on: Bools
    has_speech_tag: Bools  # `,"` and a capital follow, which would also go on after `?"`


def find_evidence(clusters: Clusters, text: Junctions, usage: Lexicon) -> Evidence:
    starts, ends = text.words
    stops = np.append(stop_kinds(clusters, usage), 0)[ends] * text.has_stop
    has_bare_stop = text.has_stop & text.has_space & (text.sign_counts == 1)
    is_initial, is_ambiguous, is_prefix = stops == LETTER, stops == AMBIGUOUS, stops == PREFIX
    abbreviates = np.isin(stops, (ABBREVIATION, PREFIX, DOTTED))
    is_short = ends - starts <= _LONGEST_UNKNOWN_ABBREVIATION
    may_abbreviate = abbreviates | is_ambiguous | ((stops == UNKNOWN) & is_short)

    capitals = usage.look_up(text.hashes)[TEXT_CAPITAL]
    opens = (capitals == _HARDLY_EVER) & ~is_initial
    is_name = (capitals == 0) | (capitals > _SELDOM) | is_initial
    before_small, before_digit = text.next_shapes == LOWER, text.next_shapes == DIGIT
    before_capital = text.next_shapes == UPPER
    before_name = before_capital & np.roll(is_name, -1)
    runs_on = before_small & _is_careful(text, has_bare_stop & before_small & (stops == PLAIN))

    is_inner = (may_abbreviate | is_initial) & runs_on
    is_inner |= (abbreviates | is_ambiguous) & before_digit
    is_inner |= (abbreviates | (is_initial & (text.shapes == UPPER))) & before_name
    is_inner &= has_bare_stop
    is_inner |= (is_prefix & text.has_space & ~text.is_last) | (may_abbreviate & text.has_comma)
    is_ordinal = has_bare_stop & (stops == ORDINAL) & (before_small | before_name) & ~text.is_first
    is_decimal = (text.shapes == DIGIT) & before_digit & ~text.has_space & (text.sign_counts == 1)
    is_decimal &= (text.first_signs == FULL_STOP) | (text.first_signs == COMMA)

    before_opener = np.roll(opens, -1) & ~is_inner & ~text.is_first  # the first may be a marker
    ends_sentence = has_bare_stop & before_capital & np.where(is_ambiguous, opens, before_opener)
    ends_sentence |= text.is_last & (text.terminal_counts > 0) & ~is_prefix

    roles = np.full(len(starts), OTHER)
    roles[ends_sentence & text.has_stop] = FINAL
    roles[ends_sentence & abbreviates] = FINAL_AND_ABBREVIATING
    roles[is_inner], roles[is_ordinal], roles[is_decimal] = ABBREVIATING, AFTER_ORDINAL, DECIMAL
    # Beside the fractions, these show that it is the space that matters.
    separates = (
        (text.shapes == DIGIT) & (text.first_signs == COMMA) & text.has_space & ~text.is_last
    )
    roles[separates] = SEPARATING
    goes_on = is_inner | is_ordinal | is_decimal | separates
    goes_on |= _has_inner_mark(text, capitals) & runs_on
    return Evidence(stops, roles, ends_sentence, goes_on, _has_speech_tag(clusters, text))


def _is_careful(text: Junctions, small_sentence_follows: Bools) -> Bools:
    """Small letters prove nothing in a paragraph that begins a sentence with one."""
    is_careless = small_sentence_follows | (text.is_first & (text.shapes == LOWER))
    paragraphs = np.cumsum(text.is_first)
    is_careful: Bools = np.bincount(paragraphs, is_careless)[paragraphs] == 0
    return is_careful


def _has_inner_mark(text: Junctions, capitals: NDArray[np.int8]) -> Bools:
    """A `?` or `!` that may well lie inside a sentence: in quotes or brackets, or in a title."""
    has_mark = (text.terminal_counts > 0) & (text.first_signs != FULL_STOP) & text.has_space
    is_enclosed = text.sign_counts > text.terminal_counts
    follows_word = np.roll(text.sign_counts == 0, 1) & ~text.is_first
    is_name = (text.shapes == UPPER) & (capitals > _HARDLY_EVER) & follows_word
    is_inner: Bools = has_mark & (is_enclosed | (is_name & (text.first_signs == SIGN + ord("!"))))
    return is_inner


def _has_speech_tag(clusters: Clusters, text: Junctions) -> Bools:
    found: Bools = (
        (text.first_signs == COMMA) & (text.sign_counts == 2) & (text.next_shapes == UPPER)
    )
    found &= clusters.shapes.take(text.words.ends + 1, mode="clip") == QUOTE
    return found & clusters.spaced.take(text.words.ends + 2, mode="clip")
