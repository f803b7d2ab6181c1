from typing import Any

import click

from bilstm_parser.cli.analyze import inputs, results


@click.command()
@inputs.files()
@results.plot
@results.forms
@results.table("confidence", "reliability", "review")
@inputs.scoring
@inputs.reading
def confidence(
    files: tuple[str, ...],
    plot: str | None,
    as_json: bool,
    as_tsv: bool,
    only: str | None,
    **reading: Any,
) -> None:
    """Calibration, and the errors among the least confident words.

    PREDICTED is a biaffine model, or the output of `bparse parse --confidence`.

    \b
    Example:
      bparse analyze confidence test.conllu model --plot reliability.pdf
    """
    from bilstm_parser.analysis.confidence import calibration

    given = inputs.Arguments(inputs.split_at(files, inputs.POOL), **reading)
    display = results.Display(as_json, as_tsv, plot, only)
    display.check(given)
    subjects = given.open()
    tables = calibration(subjects)
    if plot:
        from bilstm_parser.analysis.views import plots

        summary, bins, review = tables
        display.draw(plots.reliability(summary, bins, review, reading["metric"]))
    display.show(tables, subjects.conditions())
