"""Tables as cells for people, and as TSV for programs."""

from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from bilstm_parser.analysis.table import Percent, Probability, Table
from bilstm_parser.analysis.views.text import padded
from bilstm_parser.errors import printable
from bilstm_parser.io.tsv import tsv_cell

_GAP = "  "
_LIST_WIDTH = 60


@dataclass(frozen=True)
class Cells:
    title: str
    spans: list[tuple[str, int]]  # headings over several columns each, if there are any
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]


def as_cells(table: Table) -> Cells:
    """With the values of the `across` columns side by side."""
    cut = table.columns.index(table.across[0]) if table.across else len(table.columns)
    keys, measures = table.columns[:cut], table.columns[cut + len(table.across) :]
    lines: dict[object, list[str]] = {}
    for number, row in enumerate(table.rows):
        identity = tuple(row[key] for key in keys) if table.across else number
        line = lines.setdefault(identity, [_cell(key, row[key]) for key in keys])
        line += [_cell(measure, row[measure]) for measure in measures]
    groups = dict.fromkeys(tuple(row[key] for key in table.across) for row in table.rows)
    headings = [printable(" ".join(map(str, group))) for group in groups if group]
    names = [*keys, *(measure for _ in headings for measure in measures)]
    is_text = {key: any(isinstance(r[key], str | list) for r in table.rows) for key in set(names)}
    spans = [("", len(keys)), *((heading, len(measures)) for heading in headings)]
    return Cells(
        title=printable(table.title),
        spans=spans if len(measures) > 1 else [],
        header=[*keys, *headings] if len(measures) == 1 else names,
        rows=list(lines.values()),
        numeric=[not is_text[name] for name in names],
    )


def as_text(table: Table) -> str:
    cells = as_cells(table)
    if not cells.rows:
        return f"{cells.title}\nnone"
    lines = [cells.header, *cells.rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    headings, start = [], 0
    for heading, count in cells.spans:
        room = sum(widths[start : start + count]) + len(_GAP) * (count - 1)
        widths[start] += max(0, cell_len(heading) - room)
        headings.append(padded(heading, room, right=True))
        start += count
    body = [list(map(padded, line, widths, cells.numeric)) for line in lines]
    text = [_GAP.join(line).rstrip(" ") for line in [headings, *body] if line]
    return "\n".join([cells.title, *text])


def as_tsv(table: Table) -> str:
    rows = ([_field(row[column]) for column in table.columns] for row in table.rows)
    return "\n".join(map("\t".join, [table.columns, *rows]))


def _cell(column: str, value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Percent):
        return f"{value:.2f}%"
    if isinstance(value, Probability):
        return f"{value:.2f}" if value >= 0.1 else f"{value:.2g}"
    if isinstance(value, float):
        return f"{value:.2g}" if column == "p" else f"{value:.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, list):  # treebanks have ids of 70 characters
        fitting = max(1, _LIST_WIDTH // max(map(len, value)))
        return printable(", ".join(value[:fitting]))
    return printable(value)


def _field(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | list):
        return "" if value is None else str(value)
    return tsv_cell(printable(", ".join(value) if isinstance(value, list) else value))
