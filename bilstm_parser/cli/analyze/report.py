from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.analyze import inputs, results
from bilstm_parser.io.files import is_stream, write_file


@click.command()
@inputs.files()
@click.option(
    "-o", "--output", "--plot", "output", default="-", metavar="FILE",
    help="The HTML page. Written whole or not at all.",
)  # fmt: skip
@inputs.train
@click.option(
    "--worst", type=click.IntRange(1), default=20, metavar="N",
    help="Draw this many of the sentences with the most wrong words.",
)  # fmt: skip
@options.impact_sentences
@inputs.scoring
@inputs.reading
def report(
    files: tuple[str, ...], output: str, worst: int, impact_sentences: int, **reading: Any
) -> None:
    """Write all analyses but confidence as one HTML page that needs no network.

    As in compare, the word vs separates groups of runs.

    \b
    Example:
      bparse analyze report dev.conllu gbmin.model other.conllu -o report.html
    """
    from bilstm_parser.extras import require

    if inputs.VERSUS in files:
        treebanks, grouped = inputs.grouped_files(files)
    else:
        treebanks, grouped = inputs.split_at(files, inputs.POOL), []
    given = inputs.Arguments(treebanks, **reading)
    results.check_output(output, given)
    if not is_stream(output) and not output.lower().endswith((".html", ".htm", ".html.gz")):
        raise click.UsageError("the report is a web page; give it a name that ends in .html")
    require("the report", "matplotlib", "jinja2")
    if grouped:
        require("the rank-sum test", "scipy")

    from bilstm_parser.analysis.report import report_page
    from bilstm_parser.cli.analyze.progress import progress

    groups = dict(zip(inputs.chosen_names((), grouped), grouped, strict=True))
    page = report_page(given.open(), groups, given.train, worst, impact_sentences, progress)
    write_file(output, page.encode())
