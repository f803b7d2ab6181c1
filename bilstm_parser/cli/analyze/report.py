from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.analyze import inputs, results
from bilstm_parser.cli.analyze.compare import VERSUS, grouped_files, named_runs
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

    treebanks, grouped = (
        grouped_files(files) if VERSUS in files else (inputs.split(files, inputs.POOL), [])
    )
    given = inputs.Inputs(treebanks, **reading)
    results.check_output(output, given)
    if not is_stream(output) and not output.lower().endswith((".html", ".htm", ".html.gz")):
        raise click.UsageError("the report is a web page; give it a name that ends in .html")
    require("the report", "matplotlib", "jinja2", *["scipy"] * bool(grouped))

    from bilstm_parser.analysis import report as sections
    from bilstm_parser.analysis import trees
    from bilstm_parser.analysis.views.page import page
    from bilstm_parser.cli.analyze.progress import progress

    gold, systems = given.open()
    evaluation = given.evaluate(gold, systems)
    parts = sections.on_errors(evaluation, given.known_words())
    if grouped:
        groups = named_runs(evaluation, inputs.chosen_names((), grouped), grouped)
        parts.insert(1, sections.on_groups(evaluation, groups))
    if impact_sentences:
        parts += sections.on_impact(systems, gold, impact_sentences, given.tags, progress)
    title = ", ".join(treebank[0].source for treebank in gold.treebanks)
    size = f"{int(evaluation.counted.sum()):,} words in {len(gold.sentences):,} sentences"
    sentences = list(trees.parses(evaluation, trees.worst(evaluation, worst)))
    text = page(title, {"scored": size} | given.conditions(systems), parts, sentences)
    write_file(output, text.encode())
