"""Arc diagrams for the terminal.

A word has a line to itself and stands last in it, so neither its width nor its direction can
disturb the arcs. Each head has one vertical trunk, from which its dependents branch to the right.
"""

from bisect import bisect
from collections.abc import Sequence

from rich.cells import cell_len

from bilstm_parser.analysis.trees import Arc, Parses
from bilstm_parser.analysis.views.text import isolated, padded
from bilstm_parser.errors import printable

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_STROKES = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # by the sum of the directions
_SHADES = "░▒▓█"
_SHADE_STEPS = 0.5, 0.7, 0.9


def draw(sentence: Parses) -> str:
    title = "gold" if sentence.predicted else ""  # a file that is drawn alone need not be gold
    columns = [
        ["", *map(str, range(1, len(sentence.forms) + 1))],
        [title, *_tree(sentence.gold)],
    ]
    for name, arcs in sentence.predicted.items():
        columns.append([printable(sentence.summary(name)), *_tree(arcs)])
    if sentence.marks:
        marks = (sentence.marks.get(node) for node in range(1, len(sentence.forms) + 1))
        columns.append(["", *(f"{printable(own)} ▶" if own else "" for own in marks)])
    widths = [max(map(cell_len, column)) for column in columns]
    lines = [f"Sentence {printable(sentence.id)}"]
    for number, *cells, form in zip(*columns, ["", *sentence.forms], strict=True):
        parts = padded(number, widths[0], right=True), *map(padded, cells, widths[1:])
        lines.append("  ".join([*parts, isolated(printable(form))]).rstrip(" "))
    return "\n".join(filter(None, lines))


def _tree(arcs: Sequence[Arc]) -> list[str]:
    reach: dict[int, range] = {}  # the lines that each head's trunk runs through
    for head, word, *_ in arcs:
        known = reach.get(head, range(head, head + 1))
        reach[head] = range(min(known.start, word), max(known.stop, word + 1))
    reach.pop(0, None)
    place = _places(arcs, reach)
    place[0] = max(place.values(), default=0) + 1

    # [word, place]: place 0 is beside the label, and higher places are further left.
    cells = [[0] * (place[0] + 1) for _ in range(len(arcs) + 1)]
    for head, lines in reach.items():
        for line in lines[1:]:
            cells[line - 1][place[head]] |= _DOWN
            cells[line][place[head]] |= _UP
    drawn, digits = [], len(str(len(arcs)))
    for arc in arcs:
        row, joints = cells[arc.dependent], (place[arc.head], place.get(arc.dependent, 0))
        for at in range(max(joints) + 1):
            if at in joints or not row[at]:  # it passes behind any other trunk
                row[at] |= _RIGHT
                if at < max(joints) or arc.head == 0:
                    row[at] |= _LEFT
        strokes = "".join(_STROKES[cell] for cell in reversed(row))
        mark = f" ✗ {arc.error}" if arc.error else ""
        drawn.append(f"{strokes} {arc.head:>{digits}} {printable(arc.label)}{mark}")
    if all(arc.confidence is None for arc in arcs):
        return drawn
    width = max(map(cell_len, drawn))
    return [f"{padded(line, width)} {_shade(arc)}" for line, arc in zip(drawn, arcs, strict=True)]


def _shade(arc: Arc) -> str:
    if arc.confidence is None:
        return ""
    return f"{_SHADES[bisect(_SHADE_STEPS, arc.confidence)]} {arc.confidence:>4.0%}"


def _places(arcs: Sequence[Arc], reach: dict[int, range]) -> dict[int, int]:
    """Deep heads first, each to the left of every trunk that already runs through its lines."""

    def depth(node: int) -> int:
        path = set()
        while node and node not in path:  # another parser's output may have a cycle
            path.add(node)
            node = arcs[node - 1].head
        return len(path)

    place, taken = {}, [0] * (len(arcs) + 1)
    for head in sorted(reach, key=lambda head: (-depth(head), len(reach[head]))):
        place[head] = max(taken[line] for line in reach[head]) + 1
        for line in reach[head]:
            taken[line] = place[head]
    return place
