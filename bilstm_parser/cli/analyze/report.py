from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.analyze import inputs, results
from bilstm_parser.extras import require
from bilstm_parser.io.output import write_file


@click.command()
@inputs.files()
@click.option(
    "-o", "--output", "--plot", "output", default="-", metavar="FILE",
    help="The HTML page to write.",
)  # fmt: skip
@inputs.train
@click.option(
    "--worst", type=click.IntRange(1), default=20, metavar="N",
    help="Draw this many of the sentences with the most wrong words for their length.",
)  # fmt: skip
@click.option(
    "--suspects", type=click.IntRange(0), default=20, metavar="N",
    help="With a biaffine model: list this many suspect annotations. 0 leaves them out.",
)  # fmt: skip
@options.impact_sentences
@inputs.scoring
@inputs.reading
def report(
    files: tuple[str, ...],
    output: str,
    worst: int,
    suspects: int,
    impact_sentences: int,
    **reading: Any,
) -> None:
    """Write scores, errors, impact and trees as one HTML page that needs no network.

    As in compare, the word vs separates groups of runs.

    \b
    Example:
      bparse analyze report dev.conllu gbmin.model other.conllu -o report.html
    """
    if inputs.VERSUS in files:
        treebanks, grouped = inputs.grouped_files(files)
    else:
        treebanks, grouped = inputs.split_at(files, inputs.POOL), []
    subjects = inputs.open_subjects(treebanks, [output], **reading)
    results.check_page(output)
    if grouped:
        require("the rank-sum test", "scipy")

    from bilstm_parser.analysis.report import report_page
    from bilstm_parser.cli.progress import impact_progress

    groups = dict(zip(inputs.chosen_names((), grouped), grouped, strict=True))
    page = report_page(subjects, groups, worst, suspects, impact_sentences, impact_progress)
    write_file(output, page.encode())
