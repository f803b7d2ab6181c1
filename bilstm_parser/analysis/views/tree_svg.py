"""Arc diagrams as SVG: gold arcs on one side of the words, and an output's on the other.

The words stand in a line, or else in a column, which keeps a sentence of any length narrow.
"""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, pairwise
from typing import NamedTuple

from rich.cells import cell_len

from bilstm_parser.analysis.trees import Arc, Parses
from bilstm_parser.analysis.views.palette import BLUE, GREY, HIGHLIGHT, INK, VERMILION
from bilstm_parser.analysis.views.text import is_right_to_left, shortened

# Sizes in pixels. A monospaced font is what lets us know the width of a text.
_WORD_FONT, _LABEL_FONT, _CELL = 14, 11, 0.61
_LEVEL, _MARGIN, _WORD_BAND = 18, 12, 26
_COLUMN_FONT, _COLUMN_LEVEL, _COLUMN_LINE, _COLUMN_GAP = 12, 6, 21, 4
_COLUMN_CHARACTERS = 16
_COLOURS = {None: GREY, "label": BLUE, "head": VERMILION, "both": VERMILION}
_FAINTEST = 0.2
_SURE = 0.9  # a lower confidence is also written out
_ERROR_KEY = "Gold above, output below. Dashed: wrong head. ✗: wrong label."
CONFIDENCE_KEY = f"A paler arc is less sure, and one under {_SURE:.0%} has its confidence."


class Drawing(NamedTuple):
    parts: list[str]
    width: float
    height: float

    def svg(self) -> str:
        width, height = round(self.width), round(self.height)
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" font-family="monospace">',
                '<rect width="100%" height="100%" fill="white"/>',
                *self.parts,
                "</svg>\n",
            ]
        )


def draw(sentences: Sequence[Parses]) -> str:
    """A file of its own, with a key and with a title for each tree."""
    drawings = []
    if any(sentence.predicted for sentence in sentences):
        drawings.append(_caption(_ERROR_KEY, _LABEL_FONT, GREY))
    if any(sentence.has_confidence for sentence in sentences):
        drawings.append(_caption(CONFIDENCE_KEY, _LABEL_FONT, GREY))
    for sentence in sentences:
        for name, arcs in (sentence.predicted or {"": []}).items():
            title = shortened(sentence.id, 100)
            if arcs:
                title += f"  |  {shortened(sentence.summary(name), 130)}"
            drawings += [_caption(title, _LABEL_FONT + 1, INK), in_line(sentence, arcs)]
    parts, top = [], 0.0
    for drawing in drawings:
        parts += [f'<g transform="translate(0 {top:.0f})">', *drawing.parts, "</g>"]
        top += drawing.height
    return Drawing(parts, max(drawing.width for drawing in drawings), top).svg()


def in_line(sentence: Parses, predicted: Sequence[Arc]) -> Drawing:
    """Gold above the words, and the predicted arcs below."""
    centres, width = _centres(sentence)
    above, below = _levels(sentence.gold), _levels(predicted)
    top = _LEVEL * (max(above, default=0) + 1)
    parts = []
    for node, form in enumerate(_words(sentence), 1):
        if node == sentence.focus or node in sentence.marks:
            room = _width(form, _WORD_FONT) + 8
            parts.append(_box(centres[node] - room / 2, top + 2, room, _WORD_BAND - 4, HIGHLIGHT))
        parts.append(_text(centres[node], top + _WORD_FONT + 4, form, _WORD_FONT, INK))
    sides = (sentence.gold, above, top, -_LEVEL), (predicted, below, top + _WORD_BAND, _LEVEL)
    for arcs, levels, base, step in sides:
        for arc, level in zip(arcs, levels, strict=True):
            parts += _arrow(arc, centres, base, step * level)
        for arc, level in zip(arcs, levels, strict=True):  # last, so that no arc covers a label
            middle, y = (_start(arc, centres) + centres[arc.dependent]) / 2, base + step * level
            room = _width(_label(arc), _LABEL_FONT) + 2
            parts.append(_box(middle - room / 2, y - 6, room, 12, "white"))
            parts.append(_text(middle, y + 3, _label(arc), _LABEL_FONT, _label_colour(arc)))
    height = top + _WORD_BAND + _LEVEL * (max(below, default=0) + 1)
    return Drawing(parts, width + 2 * _MARGIN, height)


def in_column(sentence: Parses, predicted: Sequence[Arc]) -> Drawing:
    """Gold left of the words, and the predicted arcs right. A label stands beside its word."""
    forms = [shortened(form, _COLUMN_CHARACTERS) for form in sentence.forms]
    lines = [_COLUMN_LINE * (node - 0.5) for node in range(len(forms) + 1)]
    left, right = _levels(sentence.gold), _levels(predicted)
    widths = [
        _reach(max(left, default=0)) + _COLUMN_GAP,
        _column_width([_label(arc) for arc in sentence.gold], _LABEL_FONT),
        _column_width(forms, _COLUMN_FONT),
        _column_width([_label(arc) for arc in predicted], _LABEL_FONT),
        _reach(max(right, default=0)) + _COLUMN_GAP,
    ]
    left_base, words_start, words_end, right_base, width = accumulate(widths)
    parts = []
    if sentence.focus:
        top = lines[sentence.focus] - _COLUMN_LINE / 2
        parts.append(_box(left_base, top, right_base - left_base, _COLUMN_LINE, HIGHLIGHT))
    for y, form in zip(lines[1:], forms, strict=True):
        parts.append(_text((words_start + words_end) / 2, y + 4, form, _COLUMN_FONT, "black"))
    sides = (sentence.gold, left, left_base, -1), (predicted, right, right_base, 1)
    for arcs, levels, base, outwards in sides:
        x, anchor = base - outwards * _COLUMN_GAP, "end" if outwards > 0 else "start"
        arrows: list[str] = []
        for arc, level in zip(arcs, levels, strict=True):
            y, colour = lines[arc.dependent] + 4, _COLOURS[arc.error]
            parts.append(_text(x, y, _label(arc), _LABEL_FONT, colour, anchor))
            arrows += _arrow(arc, lines, base, outwards * _reach(level))
        parts += ['<g transform="matrix(0 1 1 0 0 0)">', *arrows, "</g>"]  # it swaps x and y
    return Drawing(parts, width, _COLUMN_LINE * len(forms))


def _words(sentence: Parses) -> Iterator[str]:
    """A word that a search has matched comes after its name."""
    for node, form in enumerate(map(shortened, sentence.forms), 1):
        yield f"{shortened(sentence.marks[node])}: {form}" if node in sentence.marks else form


def _reach(level: int) -> int:
    return _COLUMN_LEVEL * (level + 1)


def _column_width(texts: Sequence[str], size: int) -> float:
    return max((_width(text, size) for text in texts), default=0) + 2 * _COLUMN_GAP


def _centres(sentence: Parses) -> tuple[list[float], float]:
    """Where each node stands, with room for each word and for the labels of short arcs."""
    halves = [0, *(_width(word, _WORD_FONT) / 2 + 7 for word in _words(sentence)), 0]
    gaps = [left + right for left, right in pairwise(halves)]
    for arc in sentence.all_arcs():
        room = _width(_label(arc), _LABEL_FONT) + 20
        first, last = _ends(arc)
        if first == last:  # its label is centred on the word, between two gaps
            first, last = first - 1, last + 1
        for gap in range(first, last):
            gaps[gap] = max(gaps[gap], room / (last - first))
    *centres, width = accumulate(gaps, initial=0.0)
    mirrored = is_right_to_left("".join(sentence.forms))
    return [_MARGIN + (width - x if mirrored else x) for x in centres], width


def _ends(arc: Arc) -> tuple[int, int]:
    first, last = sorted((arc.head or arc.dependent, arc.dependent))
    return first, last


def _levels(arcs: Sequence[Arc]) -> list[int]:
    """Short arcs lie low, and no two that overlap share a level. Arcs from ROOT top them all."""
    levels: dict[int, int] = {}  # by dependent
    taken: dict[int, int] = {}  # the highest level over the gap after each word
    for arc in sorted(arcs, key=lambda arc: abs(arc.head - arc.dependent)):
        if arc.head:
            gaps = range(*_ends(arc))
            levels[arc.dependent] = max((taken.get(gap, 0) for gap in gaps), default=0) + 1
            taken |= dict.fromkeys(gaps, levels[arc.dependent])
    top = max(levels.values(), default=0) + 1
    return [levels.get(arc.dependent, top) for arc in arcs]


def _start(arc: Arc, centres: Sequence[float]) -> float:
    """Beside the head's centre, which is kept for the arrow that arrives."""
    head, end = centres[arc.head], centres[arc.dependent]
    if not arc.head:
        return end
    return head + 5 if end > head else head - 5


def _arrow(arc: Arc, centres: Sequence[float], base: float, depth: float) -> Iterator[str]:
    """From the line `base` and back to it: below it if `depth` is positive, or else above."""
    end, y, down = centres[arc.dependent], base + depth, 1 if depth > 0 else -1
    path = f"M{end:.0f} {y:.0f}"
    if arc.head:
        way = 1 if end > centres[arc.head] else -1
        path = (
            f"M{_start(arc, centres):.0f} {base:.0f}V{y - down * 5:.0f}"
            f"q0 {down * 5} {way * 5} {down * 5}"
            f"H{end - way * 5:.0f}q{way * 5} 0 {way * 5} {-down * 5}"
        )
    colour, stroke, shade = _COLOURS[arc.error], "", ""
    if arc.error:
        stroke += ' stroke-width="1.6"'
    if arc.error in ("head", "both"):
        stroke += ' stroke-dasharray="5 3"'
    if arc.confidence is not None:
        shade = f' opacity="{_FAINTEST + (1 - _FAINTEST) * arc.confidence:.2f}"'
    yield f'<path d="{path}V{base + down * 5:.0f}" fill="none" stroke="{colour}"{stroke}{shade}/>'
    yield f'<path d="M{end:.0f} {base:.0f}l-3.5 {down * 7}h7z" fill="{colour}"{shade}/>'


def _label(arc: Arc) -> str:
    label = shortened(arc.label)
    if arc.error in ("label", "both"):
        label = f"✗{label}"
    if arc.confidence is not None and arc.confidence < _SURE:
        label = f"{label} {arc.confidence:.0%}"
    return label


def _label_colour(arc: Arc) -> str:
    return _COLOURS[arc.error] if arc.error else INK


def _caption(text: str, size: int, colour: str) -> Drawing:
    part = _text(_MARGIN, _LEVEL, text, size, colour, "start")
    return Drawing([part], _width(text, size) + 2 * _MARGIN, _LEVEL + 4)


def _width(text: str, size: int) -> float:
    return cell_len(text) * size * _CELL


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def _text(x: float, y: float, text: str, size: int, colour: str, anchor: str = "middle") -> str:
    direction = ' direction="rtl"' if anchor == "middle" and is_right_to_left(text) else ""
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" font-size="{size}" fill="{colour}" '
        f'text-anchor="{anchor}"{direction}>{escape(text)}</text>'
    )
