from typing import Any

import click

from bilstm_parser.cli.analyze import inputs, results
from bilstm_parser.cli.messages import print_result
from bilstm_parser.io.files import STANDARD_STREAM
from bilstm_parser.io.output import write_file

_WORST = 5


@click.command()
@inputs.files("GOLD [PREDICTED]...")
@click.option(
    "--sentence", "sentences", multiple=True, metavar="ID",
    help="Show this sentence: its sent_id or number. May be repeated.",
)  # fmt: skip
@click.option(
    "--worst", type=click.IntRange(1), metavar="N", show_default=f"{_WORST}, without --sentence",
    help="Show the sentences with the most wrong words for their length.",
)  # fmt: skip
@click.option("--plot", metavar="FILE", help="Also draw the trees in an .svg file.")
@results.forms
@inputs.scoring
@inputs.reading
def trees(
    files: tuple[str, ...],
    sentences: tuple[str, ...],
    worst: int | None,
    plot: str | None,
    as_json: bool,
    as_tsv: bool,
    **reading: Any,
) -> None:
    """Draw gold and predicted trees, with the errors marked.

    Of one file alone, it draws the first trees. Arcs that have a confidence are shaded by it.

    \b
    Examples:
      echo "Dogs eat meat ." | bparse parse en --input tokens | bparse analyze trees -
      bparse analyze trees dev.conllu out.conllu --worst 3 --plot trees.svg
    """
    from bilstm_parser.analysis import trees as selection
    from bilstm_parser.analysis.views import tree_svg, tree_text

    treebanks = inputs.split_at(files, inputs.POOL)
    alone = len(treebanks[0]) == 1
    if alone and (worst or as_json or as_tsv):
        raise click.UsageError("--worst, --json and --tsv need at least one output or model")
    display = results.Display(as_json, as_tsv, plot)
    if plot is not None and display.kind != "svg":
        raise click.UsageError("trees are drawn as SVG; end the name of the --plot file in .svg")
    subjects = inputs.open_subjects(treebanks, [STANDARD_STREAM, plot], **reading, fewest_systems=0)
    gold = subjects.gold
    chosen = list(map(gold.find, sentences))
    evaluation = subjects.evaluate(confidence=True)
    if alone:
        chosen = chosen or list(range(len(gold.sentences)))[:_WORST]
    elif worst or not chosen:
        chosen += selection.worst(evaluation, worst or _WORST)
    parses = list(selection.parses(evaluation, list(dict.fromkeys(chosen))))
    if plot:
        write_file(plot, tree_svg.draw(parses).encode())
    conditions = subjects.conditions()
    if as_json or as_tsv:
        display.show([selection.word_table(parses)], conditions)
    else:
        drawings = list(map(tree_text.draw, parses))
        print_result("\n\n".join(drawings if alone else [*drawings, results.footer(conditions)]))
