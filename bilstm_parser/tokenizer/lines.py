"""What line ends inside a paragraph say: that a word goes on, or that a sentence may have ended."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer.characters import COMMA, HYPHEN, LOWER, SIGN, TERMINAL, UPPER, WIDE
from bilstm_parser.tokenizer.clusters import Clusters, Spans, form_spans
from bilstm_parser.tokenizer.lexicon import NEVER

# In columns, of which a Chinese or Japanese character takes two.
_LEAST_WIDTH, _MOST_WIDTH = 30, 160  # of wrapped text
_EARLY = 0.8  # of the width; in proportional type, full lines differ by nearly as much
_NEIGHBOURS = 4  # lines on each side, which show the width
_LEAST_HABIT = 4  # of a line and its neighbours
_EVIDENCE = 4  # log odds of a sentence boundary, for each sign of one
_LEAST_WRAPPED_LINES = 3
_HYPHENS = "-\u2010"
_WIDE_COMMA = SIGN + ord("、")
_OFTEN = 6  # on the lexicon's scale of counts: at least 30 times
_HARDLY = NEVER + 1  # the lowest rate above it


class Lines(NamedTuple):
    """Those that follow another line of their paragraph."""

    starts: Ints  # in clusters
    is_deliberate: Bools  # the line before was not ended for lack of room

    def log_odds(self, clusters: Clusters) -> NDArray[np.int8]:
        """By cluster: the evidence that a sentence begins there."""
        starts = self.starts
        seems_to_go_on = (clusters.shapes[starts] == LOWER) | (clusters.shapes[starts - 1] == COMMA)
        # Where many lines end as sentences do, the others probably end one too.
        paragraphs = clusters.paragraph_ends(starts)
        after_terminal = clusters.flags[starts - 1] & TERMINAL > 0
        is_habit = _nearby(np.add, after_terminal.astype(np.int64), paragraphs) >= _LEAST_HABIT
        strength = np.where(self.is_deliberate, 2 + is_habit, is_habit) - seems_to_go_on
        strength[(clusters.shapes[starts] == COMMA) | (clusters.flags[starts] & TERMINAL > 0)] = 0
        odds = np.zeros(clusters.size, np.int8)
        odds[starts] = _EVIDENCE * strength.clip(0)
        return odds


_NO_LINES = Lines(np.zeros(0, np.int64), np.zeros(0, bool))


def read_lines(
    clusters_of: Callable[..., Clusters], knows: Callable[[Ints], Bools]
) -> tuple[Clusters, Lines]:
    """The clusters of a text, with no space where a line end only interrupts it.

    `knows` tells the hashes of words from others.
    """
    clusters = clusters_of()
    lines = _find_lines(clusters)
    if not len(lines.starts):
        return clusters, lines
    is_wide = (clusters.flags[lines.starts - 1] & clusters.flags[lines.starts] & WIDE) > 0
    is_broken = _breaks_word(clusters, lines.starts, knows)
    in_known_word = knows(clusters.hashes(lines.starts - 1, lines.starts + 1))
    last_shapes = clusters.shapes[lines.starts - 1]
    after_comma = (last_shapes == COMMA) | (last_shapes == _WIDE_COMMA)
    goes_on = is_broken | (is_wide & (in_known_word | after_comma | ~lines.is_deliberate))
    offsets = clusters.starts[lines.starts]
    last_characters = (clusters.ends[lines.starts[is_broken] - 1] - 1).tolist()
    if hyphens := [offset for offset in last_characters if clusters.text[offset] in _HYPHENS]:
        clusters = clusters_of(line_end_hyphens=hyphens)
    starts = np.searchsorted(clusters.starts, offsets)
    clusters.spaced[starts[goes_on]] = False
    return clusters, Lines(starts[~goes_on], lines.is_deliberate[~goes_on])


def hardly_opens(clusters: Clusters, tokens: Spans, counts: Ints, opens: Ints) -> Bools:
    """Which are common Chinese or Japanese words that hardly ever began a sentence of the treebank.

    Like a small letter in other scripts, such a word shows that a short line goes on.
    `counts` and `opens` are the lexicon's facts, by token.
    """
    is_word = (clusters.flags[tokens.starts] & WIDE > 0) & (clusters.shapes[tokens.starts] < SIGN)
    return is_word & (counts >= _OFTEN) & (opens <= _HARDLY)


def looks_wrapped(text: str) -> bool:
    """Whether many lines are full, and the next plainly goes on with their sentence."""
    clusters = Clusters(text, [blank.end() for blank in re.finditer(r"\n[^\S\n]*\n", text)])
    starts, is_deliberate = _find_lines(clusters)
    goes_on = ~is_deliberate & (clusters.flags[starts - 1] & TERMINAL == 0)
    goes_on &= (clusters.shapes[starts] < SIGN) & (clusters.shapes[starts] != UPPER)
    return bool(goes_on.sum() >= max(_LEAST_WRAPPED_LINES, len(starts) / 3))


def _find_lines(clusters: Clusters) -> Lines:
    if not len(clusters.line_ends):
        return _NO_LINES
    starts_line = np.append(clusters.opens_paragraph, False)
    starts_line[np.searchsorted(clusters.starts, clusters.line_ends)] = True
    starts = where(starts_line[:-1])
    inner = where(~clusters.opens_paragraph[starts])
    if not len(inner):
        return _NO_LINES
    ends = np.append(starts[1:], clusters.size)
    wide = where(clusters.flags & WIDE > 0)
    wide_counts = np.searchsorted(wide, ends) - np.searchsorted(wide, starts)
    lengths = clusters.ends[ends - 1] - clusters.starts[starts] + wide_counts

    # A line could have been broken at a space, or at any wide character.
    can_break = np.append(where(clusters.spaced | (clusters.flags & WIDE > 0)), clusters.size)
    first_word_ends = can_break[np.searchsorted(can_break, starts, "right")]
    # One long word, such as a URL, may stick out.
    widths = _nearby(
        np.maximum,
        np.where(first_word_ends < ends, lengths, 0),
        np.cumsum(clusters.opens_paragraph[starts]),
    )
    # Text is not wrapped as narrowly as a list is, and an item mostly begins with a capital.
    is_item = (widths[inner - 1] < _LEAST_WIDTH) & (clusters.shapes[starts[inner]] == UPPER)
    widths = widths.clip(_LEAST_WIDTH, _MOST_WIDTH)[inner - 1]
    needed = lengths[inner - 1] + 1 + (first_word_ends - starts)[inner]
    is_deliberate = is_item | (needed < _EARLY * widths) | (lengths[inner - 1] > _MOST_WIDTH)
    return Lines(starts[inner], is_deliberate)


def _nearby(combine: np.ufunc, values: Ints, paragraphs: Ints) -> Ints:
    """By line: its value, combined with those of its neighbours in the paragraph."""
    combined = values.copy()
    for step in range(1, _NEIGHBOURS + 1):
        together = paragraphs[step:] == paragraphs[:-step]
        combined[step:] = combine(combined[step:], values[:-step] * together)
        combined[:-step] = combine(combined[:-step], values[step:] * together)
    return combined


def _breaks_word(clusters: Clusters, starts: Ints, knows: Callable[[Ints], Bools]) -> Bools:
    """Whether a word is hyphenated before each line. `well-` and `kept` are two words, though."""
    shapes = clusters.shapes
    ends = (clusters.ends[starts - 1] - 1).tolist()
    is_broken = np.zeros(len(starts), bool)
    small = where(shapes[starts] == LOWER)
    is_broken[small] = [clusters.text[ends[line]] == "\xad" for line in small.tolist()]
    is_broken &= shapes[starts - 1] == LOWER

    hyphens = starts - 1
    hyphenated = (shapes[hyphens] == HYPHEN) & ~clusters.spaced[hyphens] & (shapes[starts] == LOWER)
    lines = where(hyphenated & (shapes[hyphens - 1] == LOWER))
    lines = lines[[clusters.text[ends[line]] in _HYPHENS for line in lines.tolist()]]
    if len(lines):
        is_broken[lines] = _is_one_word(clusters, starts[lines], knows)
    return is_broken


def _is_one_word(clusters: Clusters, starts: Ints, knows: Callable[[Ints], Bools]) -> Bools:
    runs = clusters.runs
    places = np.searchsorted(runs.starts, starts)
    before, after = runs.select(places - 2), runs.select(places)
    spellings = [
        clusters.spelling(*first) + clusters.spelling(*second)
        for first, second in zip(np.transpose(before), np.transpose(after), strict=True)
    ]
    has_two_words = knows(clusters.hashes(*before)) & knows(clusters.hashes(*after))
    with_hyphen = clusters.hashes(before.starts, after.ends)
    joined, words = form_spans(spellings)
    return knows(joined.hashes(*words)) | knows(with_hyphen) | ~has_two_words
