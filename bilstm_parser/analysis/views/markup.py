"""A table with one line of headings, for a document. All its text stays text."""

import re

from bilstm_parser.analysis.table import Table
from bilstm_parser.analysis.views.tables import as_cells
from bilstm_parser.errors import printable

_MARKDOWN_SIGNS = re.compile(r"[\\`*_~|<>\[\]&#$]")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"±": r"$\pm$", "†": r"$^\dagger$", "‡": r"$^\ddagger$", "§": r"$^\S$", "¶": r"$^\P$"}
)


def as_markdown(table: Table, caption: str) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)

    cells = as_cells(table)
    header, *rows = (
        f"| {' | '.join(map(escaped, line))} |" for line in [cells.header, *cells.rows]
    )
    rule = "|---" * len(cells.header) + "|"
    title, text = escaped(cells.title), escaped(printable(caption))
    return "\n".join([f"## {title}", "", header, rule, *rows, "", text])


def as_latex(table: Table, caption: str) -> str:
    cells = as_cells(table)
    header, *rows = (
        " & ".join(cell.translate(_LATEX) for cell in line) + r" \\"
        for line in [cells.header, *cells.rows]
    )
    text = f"{cells.title}. {printable(caption)}".translate(_LATEX)
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\begin{{tabular}}{{{'l' * len(cells.header)}}}",
            *(r"\hline", header, r"\hline", *rows, r"\hline"),
            r"\end{tabular}",
            rf"\caption{{{text}}}",
            r"\end{table}",
        ]
    )
