"""One HTML page that holds everything it shows, and runs no script."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import jinja2

from bilstm_parser import __version__
from bilstm_parser.analysis.table import Table
from bilstm_parser.analysis.trees import Arc, Parses
from bilstm_parser.analysis.views import tree_svg
from bilstm_parser.analysis.views.figure import Panel, render
from bilstm_parser.analysis.views.tables import as_cells
from bilstm_parser.errors import printable

# In pixels: the page's widest text, and what its margins and a scroll bar take of a window.
_PAGE_WIDTH, _PAGE_MARGINS = 1152, 48
_SMALLEST_SCALE = 0.8


class Link(NamedTuple):
    text: str
    tree: int  # its place among the section's trees


class _Diagram(NamedTuple):
    """The words in a line where the window is wide enough for that, and else in a column."""

    column: str
    line: str | None
    window_for_line: int


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    tables: Sequence[Table] = ()
    panels: Sequence[Panel] = ()
    trees: Sequence[Parses] = ()
    links: Sequence[Sequence[Link]] = ()  # for each row of the only table, in its column `words`
    leads_with_tables: bool = False  # otherwise they lie folded below the panels
    folds_trees: bool = False  # only their links lead to them


def page(title: str, conditions: Mapping[str, str], sections: Sequence[Section]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "cells": lambda table: as_cells(table.top()),
        # A panel to an image, so that a narrow screen can stack them.
        "plot": lambda panel: _image(render([panel], "svg")),
        "diagram": _diagram,
        "printable": printable,
    }
    return environment.get_template("report.html").render(
        title=title,
        conditions=conditions,
        sections=sections,
        confidence_key=tree_svg.CONFIDENCE_KEY,
        version=__version__,
    )


def _diagram(sentence: Parses, predicted: Sequence[Arc]) -> _Diagram:
    column, line = tree_svg.in_column(sentence, predicted), tree_svg.in_line(sentence, predicted)
    needed = round(_SMALLEST_SCALE * line.width)
    in_line = _image(line.svg().encode()) if needed <= _PAGE_WIDTH else None
    return _Diagram(_image(column.svg().encode()), in_line, needed + _PAGE_MARGINS)


def _image(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
