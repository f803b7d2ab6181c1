"""Where the tables of an analysis go: to standard output in one of three forms, and to a plot."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.analyze.inputs import open_subjects
from bilstm_parser.cli.messages import print_json, print_result
from bilstm_parser.extras import require
from bilstm_parser.io.files import STANDARD_STREAM, is_stream
from bilstm_parser.io.output import write_file

if TYPE_CHECKING:
    from bilstm_parser.analysis.subjects import Subjects
    from bilstm_parser.analysis.table import Table
    from bilstm_parser.analysis.views.figure import Panel

forms = options.together(
    options.as_json,
    click.option("--tsv", "as_tsv", is_flag=True, help="Print one table with tabs."),
)
plot = click.option("--plot", metavar="FILE", help="Also draw a plot: .png, .svg or .pdf.")


def table(*names: str) -> Callable[..., Callable[..., None]]:
    return click.option(
        "--table", "only", type=click.Choice(names), show_default=f"all; with --tsv, {names[0]}",
        help="Print only this table.",
    )  # fmt: skip


def top(what: str, usual: str) -> Callable[..., Callable[..., None]]:
    return click.option(
        "--top", type=click.IntRange(1), metavar="N",
        show_default=f"{usual}; with --json or --tsv, all", help=f"{what} for each system.",
    )  # fmt: skip


def check_page(path: str) -> None:
    if not is_stream(path) and not path.lower().endswith((".html", ".htm", ".html.gz")):
        raise click.UsageError("the report is a web page; give it a name that ends in .html")
    require("the report", "matplotlib", "jinja2")


@dataclass(frozen=True)
class Display:
    as_json: bool
    as_tsv: bool
    plot: str | None = None
    only: str | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        if self.as_json and self.as_tsv:
            raise click.UsageError("give either --json or --tsv")

    @property
    def kind(self) -> str:
        return os.path.splitext(self.plot or "")[1][1:].lower()

    def show(self, tables: "Sequence[Table]", conditions: Mapping[str, str]) -> None:
        from bilstm_parser.analysis.views.tables import as_text, as_tsv

        tables = [table for table in tables if self.only in (None, table.name)]
        if self.top or not (self.as_json or self.as_tsv):
            tables = [table.top(self.top) for table in tables]
        if self.as_json:
            print_json({**conditions, **{table.name: table.rows for table in tables}})
        elif self.as_tsv:
            print_result(as_tsv(tables[0]))
        else:
            print_result("\n\n".join([*map(as_text, tables), footer(conditions)]))

    def draw(self, panels: "Sequence[Panel]") -> None:
        from bilstm_parser.analysis.views.figure import render

        assert self.plot
        write_file(self.plot, render(panels, self.kind))


def begin(
    treebanks: Sequence[Sequence[str]],
    as_json: bool,
    as_tsv: bool,
    plot: str | None,
    only: str | None = None,
    top: int | None = None,
    **reading: Any,
) -> tuple["Subjects", Display]:
    """Check all the arguments, and only then open the files."""
    display = Display(as_json, as_tsv, plot, only, top)
    if plot is not None:
        if display.kind not in options.PLOT_KINDS:
            raise click.UsageError("the name of the --plot file must end in .png, .svg or .pdf")
        require("--plot", "matplotlib")
    return open_subjects(treebanks, [STANDARD_STREAM, plot], **reading), display


def footer(conditions: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in conditions.items())
