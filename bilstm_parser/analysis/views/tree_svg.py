"""Arc diagrams as SVG: gold arcs above the words, and an output's arcs below them."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, pairwise

from rich.cells import cell_len

from bilstm_parser.analysis.trees import Arc, Parses, summary
from bilstm_parser.analysis.views.palette import BLUE, GREY, INK, VERMILION
from bilstm_parser.analysis.views.text import is_right_to_left, shortened

# Sizes in pixels. A monospaced font is what lets us know the width of a text.
_WORD_FONT, _LABEL_FONT, _CELL = 14, 11, 0.61
_LEVEL, _MARGIN, _WORD_BAND = 18, 12, 26
_COLOURS = {None: GREY, "label": BLUE, "head": VERMILION, "both": VERMILION}
_KEY = "Gold above, output below. Dashed: wrong head. ✗: wrong label."


def draw(sentences: Sequence[Parses]) -> str:
    key = _KEY if any(sentence.predicted for sentence in sentences) else ""
    parts = [_text(_MARGIN, _MARGIN + _LABEL_FONT, key, _LABEL_FONT, GREY, "start")]
    width, top = _width(key, _LABEL_FONT), _MARGIN + _LEVEL
    for sentence in sentences:
        centres, own_width = _centres(sentence)
        for name, arcs in (sentence.predicted or {"": []}).items():
            title = shortened(sentence.id, 100)
            title += f"  |  {summary(shortened(name, 100), arcs)}" if arcs else ""
            parts.append(_text(_MARGIN, top + _LEVEL, title, _LABEL_FONT + 1, INK, "start"))
            above, below = _levels(sentence.gold), _levels(arcs) if arcs else []
            line = top + _LEVEL * (max(above) + 2)
            parts += _arcs(sentence.gold, above, centres, line, -1)
            for centre, form in zip(centres[1:], sentence.forms, strict=True):
                parts.append(_text(centre, line + _WORD_FONT + 4, shortened(form), _WORD_FONT, INK))
            parts += _arcs(arcs, below, centres, line + _WORD_BAND, 1)
            top = line + _WORD_BAND + _LEVEL * (max(below, default=0) + 1)
            width = max(width, own_width, _width(title, _LABEL_FONT + 1))
    width = round(width + 2 * _MARGIN)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" '
            f'viewBox="0 0 {width} {top}" font-family="monospace">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _centres(sentence: Parses) -> tuple[list[float], float]:
    """Where each node stands, with room for each word and for the labels of short arcs."""
    halves = [0, *(_width(shortened(form), _WORD_FONT) / 2 + 7 for form in sentence.forms), 0]
    gaps = [left + right for left, right in pairwise(halves)]
    for arcs in (sentence.gold, *sentence.predicted.values()):
        for arc in arcs:
            room, (first, last) = _width(_label(arc), _LABEL_FONT) + 20, _ends(arc)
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
    levels, taken = [0] * len(arcs), [0] * (len(arcs) + 1)
    for arc in sorted(arcs, key=lambda arc: abs(arc.head - arc.dependent)):
        if arc.head:
            gaps = range(*_ends(arc))
            level = levels[arc.dependent - 1] = max((taken[gap] for gap in gaps), default=0) + 1
            taken[gaps.start : gaps.stop] = [level] * len(gaps)
    top = max(levels) + 1
    return [level or top for level in levels]


def _arcs(
    arcs: Sequence[Arc], levels: Sequence[int], centres: Sequence[float], base: int, down: int
) -> Iterator[str]:
    labels = []
    for arc, level in zip(arcs, levels, strict=True):
        end, y, colour = centres[arc.dependent], base + down * level * _LEVEL, _COLOURS[arc.error]
        start, path = end, f"M{end:.0f} {y - down * 6}"
        if arc.head:
            # It leaves beside the head's centre, which is kept for the arrow that arrives.
            way = 1 if end > centres[arc.head] else -1
            start = centres[arc.head] + way * 5
            path = (
                f"M{start:.0f} {base}V{y - down * 5}q0 {down * 5} {way * 5} {down * 5}"
                f"H{end - way * 5:.0f}q{way * 5} 0 {way * 5} {-down * 5}"
            )
        style = ' stroke-width="1.6"' * bool(arc.error)
        style += ' stroke-dasharray="5 3"' * (arc.error in ("head", "both"))
        yield f'<path d="{path}V{base + down * 5}" fill="none" stroke="{colour}"{style}/>'
        yield f'<path d="M{end:.0f} {base}l-3.5 {down * 7}h7z" fill="{colour}"/>'
        middle, room = (start + end) / 2, _width(_label(arc), _LABEL_FONT) + 2
        labels += [
            f'<rect x="{middle - room / 2:.0f}" y="{y - 6}" width="{room:.0f}" height="12" '
            'fill="white"/>',
            _text(middle, y + 3, _label(arc), _LABEL_FONT, colour if arc.error else INK),
        ]
    yield from labels  # last, so that no arc is drawn over one


def _label(arc: Arc) -> str:
    return "✗" * (arc.error in ("label", "both")) + shortened(arc.label)


def _width(text: str, size: int) -> float:
    return cell_len(text) * size * _CELL


def _text(x: float, y: float, text: str, size: int, colour: str, anchor: str = "middle") -> str:
    direction = ' direction="rtl"' * (anchor == "middle" and is_right_to_left(text))
    return (
        f'<text x="{x:.0f}" y="{y}" font-size="{size}" fill="{colour}" '
        f'text-anchor="{anchor}"{direction}>{escape(text)}</text>'
    )
