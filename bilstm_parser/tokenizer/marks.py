"""Marks that mean the same in every language: of footnotes, lists and sentence ends."""

import re
import unicodedata

import numpy as np

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer.characters import (
    COMMA,
    FULL_STOP,
    LOWER,
    QUOTE,
    SIGN,
    TERMINAL,
    code_points,
)
from bilstm_parser.tokenizer.classifier import CERTAIN
from bilstm_parser.tokenizer.clusters import NO_SPANS, Clusters, Spans, among
from bilstm_parser.tokenizer.lines import Lines

# The patterns are compiled on first use, to spare start-up.
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NOTE_OPENINGS = f"[{_SUPERSCRIPTS}"
_NOTE_MARKS = rf"""(?x)
    (?: \[ [^\[\]\n]{{1,30}} \] (?!\() | [{_SUPERSCRIPTS}]++ (?:[,⁻–][{_SUPERSCRIPTS}]++)*+
    | [ ] \[ (?:[0-9][-–,0-9 ]{{0,20}} | \.\.\. | …) \] ){{1,20}}+
"""
_BULLETS = "-–*•◦▪●‣⁃·"
_ENUMERATOR = r"\(?(?:[0-9]{1,2}(?:\.[0-9]{1,2}){0,3}|[a-zA-Z]|[IVX]{2,5}|[ivx]{2,5})[.)]"
_LIST_MARKER = rf"(?:[{_BULLETS}]|{_ENUMERATOR})(?=[^\S\r\n]+\S)"
_MOST_MARKER_CLUSTERS = 12
_LONGEST_NUMERAL = 5
_MARKER_EVIDENCE = 2  # log odds
_SELDOM = 3  # on the lexicon's scale of counts: at most four times
_MOST_CLOSING_SIGNS = 3


def find_notes(clusters: Clusters) -> Spans:
    """The footnote marks after the end of a sentence, as in `in 1204.[3] It` or `recall.² Naps`."""
    points, text = clusters.points, clusters.text
    if not any(map(text.__contains__, _NOTE_OPENINGS)):
        return NO_SPANS
    after_sign = 1 + where(clusters.shapes[:-1] >= SIGN)
    firsts = after_sign[among(points[after_sign], code_points(_NOTE_OPENINGS))]
    firsts = firsts[~clusters.opens_paragraph[firsts]]
    after_quote = (clusters.shapes[firsts - 1] == QUOTE) & ~clusters.spaced[firsts - 1]
    firsts = firsts[clusters.flags[firsts - 1 - after_quote] & TERMINAL > 0]
    if not len(firsts):
        return NO_SPANS
    paragraph_ends = clusters.paragraph_ends(firsts)
    found = []
    for first, limit in zip(firsts.tolist(), paragraph_ends.tolist(), strict=True):
        marks = re.compile(_NOTE_MARKS).match(
            text, clusters.ends[first - 1], clusters.ends[limit - 1]
        )
        if marks:
            end = np.searchsorted(clusters.starts, marks.end())
            if end == limit or clusters.shapes[end] != LOWER:  # unlike `[3] showed that`
                found.append((first, end))
    return Spans(*np.array(found, np.int64).reshape(-1, 2).T)


def outside_notes(clusters: Clusters, tokens: Spans) -> Ints:
    """The tokens that the sentence splitter sees. Footnote marks stay with the one before."""
    notes = find_notes(clusters)
    if not len(notes.starts):
        return np.arange(len(tokens.starts))
    is_seen = np.ones(len(tokens.starts), bool)
    for first, end in np.searchsorted(tokens.starts, np.array(notes)).T.tolist():
        is_seen[first:end] = False
    return where(is_seen)


def settle_marks(
    scores: Ints,
    unit: int,
    clusters: Clusters,
    tokens: Spans,
    lines: Lines,
    counts: Ints,
) -> None:
    """Overrule the splitter's `scores`. Like the lexicon's `counts`, they are by token."""
    _end_at_unknown_terminals(scores, clusters, tokens, counts)
    if len(lines.starts):
        _begin_at_list_items(scores, clusters, tokens, lines)
    if np.count_nonzero(scores > 0) > 1:
        _attach_list_markers(scores, unit, clusters, tokens, lines)
        _attach_lone_quotes(scores, clusters, tokens)
    after_bracket = (clusters.shapes[tokens.starts - 1] == SIGN + ord("(")) & ~clusters.spaced[
        tokens.starts
    ]
    scores[after_bracket] = -CERTAIN


def _end_at_unknown_terminals(
    scores: Ints, clusters: Clusters, tokens: Spans, counts: Ints
) -> None:
    """The splitter cannot have learned a mark that its treebank lacks."""
    is_terminal = clusters.flags[tokens.starts] & TERMINAL > 0
    rare = where(is_terminal & (counts <= _SELDOM))
    rare = rare[tokens.ends[rare] - tokens.starts[rare] == 1]
    for token in rare[clusters.points[tokens.starts[rare]] != ord(".")].tolist():
        for following in range(token + 1, min(token + 2 + _MOST_CLOSING_SIGNS, len(scores))):
            start = tokens.starts[following]
            if clusters.opens_paragraph[start] or is_terminal[following]:
                break
            if clusters.spaced[start] or not _closes(chr(clusters.points[start])):
                if clusters.shapes[start] not in (LOWER, COMMA):
                    scores[following] = CERTAIN
                break
            scores[following] = -CERTAIN


def _closes(character: str) -> bool:
    return unicodedata.category(character) in ("Pe", "Pf") or character in "\"'"


def _begin_at_list_items(scores: Ints, clusters: Clusters, tokens: Spans, lines: Lines) -> None:
    """A line that begins with a marker is an item, unless wrapping may have put it there."""
    starts, limits = lines.starts, clusters.paragraph_ends(lines.starts)
    could_be = (clusters.shapes[starts] >= SIGN) | _may_be_enumerator(clusters, starts)
    is_item = np.zeros(len(starts), bool)
    for line in where(could_be).tolist():
        is_item[line] = bool(_marker_at(clusters, starts[line], limits[line]))
    in_a_row = where(is_item[:-1] & is_item[1:] & (limits[:-1] == limits[1:]))
    items = starts[np.concatenate([where(is_item & lines.is_deliberate), in_a_row, in_a_row + 1])]
    scores[among(tokens.starts, items)] = CERTAIN


def _attach_list_markers(
    scores: Ints, unit: int, clusters: Clusters, tokens: Spans, lines: Lines
) -> None:
    """A marker such as `1.` is no sentence by itself, unless within a line the splitter insists."""
    firsts = tokens.starts[scores > 0]
    is_short = (np.diff(firsts) <= _MOST_MARKER_CLUSTERS) & ~clusters.opens_paragraph[firsts[1:]]
    begins_line = clusters.opens_paragraph[firsts] | among(firsts, lines.starts)
    for sentence in where(is_short).tolist():
        start, end = firsts[sentence : sentence + 2]
        marker = _marker_at(clusters, start, end + 1)
        if marker and marker.end() == clusters.ends[end - 1]:
            evidence = 2 * CERTAIN if begins_line[sentence] else _MARKER_EVIDENCE * unit
            scores[np.searchsorted(tokens.starts, end)] -= evidence


def _attach_lone_quotes(scores: Ints, clusters: Clusters, tokens: Spans) -> None:
    """A quotation mark closes one sentence or opens the next, whichever is likelier."""
    after = np.append(scores[1:], CERTAIN)
    is_lone = (scores > 0) & (after > 0) & (clusters.shapes[tokens.starts] == QUOTE)
    quotes = where(is_lone & (np.minimum(scores, after) < CERTAIN // 2))
    scores[quotes + (after[quotes] < scores[quotes])] = 0


def _may_be_enumerator(clusters: Clusters, starts: Ints) -> Bools:
    runs = clusters.runs
    ends = runs.ends[np.searchsorted(runs.starts, starts)]
    after = clusters.shapes.take(ends, mode="clip")
    return ((after == FULL_STOP) | (after == SIGN + ord(")"))) & (ends - starts <= _LONGEST_NUMERAL)


def _marker_at(clusters: Clusters, start: int, limit: int) -> re.Match[str] | None:
    offsets = clusters.starts[start], clusters.ends[limit - 1]
    return re.compile(_LIST_MARKER).match(clusters.text, *offsets)
