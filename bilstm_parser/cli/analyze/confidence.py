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
def confidence(files: tuple[str, ...], **given: Any) -> None:
    """Calibration, and the errors among the least confident words.

    PREDICTED is a biaffine model, or the output of `bparse parse --confidence`.

    \b
    Example:
      bparse analyze confidence test.conllu model --plot reliability.pdf
    """
    from bilstm_parser.analysis.confidence import calibration

    subjects, display = results.begin(inputs.split_at(files, inputs.POOL), **given)
    tables = calibration(subjects)
    if display.plot:
        from bilstm_parser.analysis.views import plots

        summary, bins, review = tables
        display.draw(plots.reliability(summary, bins, review, given["metric"]))
    display.show(tables, subjects.conditions())
