"""One HTML page that holds everything it shows, and runs no script."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import jinja2

from bilstm_parser import __version__
from bilstm_parser.analysis.table import Table
from bilstm_parser.analysis.trees import Parses, summary
from bilstm_parser.analysis.views import tree_svg
from bilstm_parser.analysis.views.figure import Panel, render
from bilstm_parser.analysis.views.tables import as_cells
from bilstm_parser.analysis.views.text import printable


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    tables: Sequence[Table] = ()
    panels: Sequence[Panel] = ()


def page(
    title: str,
    conditions: Mapping[str, str],
    sections: Sequence[Section],
    sentences: Sequence[Parses] | None = None,
) -> str:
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
        "diagram": lambda sentence: _image(tree_svg.draw([sentence]).encode()),
        "printable": printable,
        "summary": lambda pair: printable(summary(*pair)),
    }
    return environment.get_template("report.html").render(
        title=title,
        conditions=conditions,
        sections=sections,
        sentences=sentences,
        version=__version__,
    )


def _image(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
