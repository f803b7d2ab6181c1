from typing import Any

import click

from bilstm_parser.cli.analyze import inputs, results


@click.command()
@inputs.files()
@results.plot
@results.forms
@inputs.scoring
@inputs.reading
def length(files: tuple[str, ...], **given: Any) -> None:
    """Recall and precision by arc length.

    \b
    Example:
      bparse analyze length dev.conllu gbmin.conllu tbmin.conllu --plot length.pdf
    """
    from bilstm_parser.analysis.length import by_length

    subjects, display = results.begin(inputs.split_at(files, inputs.POOL), **given)
    evaluation = subjects.evaluate()
    table = by_length(evaluation)
    if display.plot:
        from bilstm_parser.analysis.views import plots

        display.draw(plots.length(table, evaluation.metric))
    display.show([table], subjects.conditions())
