from typing import Any

import click

from bilstm_parser.cli.analyze import inputs, results


@click.command()
@inputs.files()
@results.plot
@results.forms
@inputs.scoring
@inputs.reading
def length(
    files: tuple[str, ...], plot: str | None, as_json: bool, as_tsv: bool, **reading: Any
) -> None:
    """Recall and precision by arc length.

    \b
    Example:
      bparse analyze length dev.conllu gbmin.conllu tbmin.conllu --plot length.pdf
    """
    from bilstm_parser.analysis.length import by_length

    given = inputs.Inputs(inputs.split(files, inputs.POOL), **reading)
    wanted = results.Results(as_json, as_tsv, plot)
    wanted.check(given)
    gold, systems = given.open()
    evaluation = given.evaluate(gold, systems)
    table = by_length(evaluation)
    if plot:
        from bilstm_parser.analysis.views import plots

        wanted.draw(plots.length(table, evaluation.metric))
    wanted.show([table], given.conditions(systems))
