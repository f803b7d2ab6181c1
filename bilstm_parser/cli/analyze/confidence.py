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
    from bilstm_parser.analysis.confidence import calibration, confidences
    from bilstm_parser.analysis.evaluation import Evaluation, Output
    from bilstm_parser.treebank.reader import Reader

    given = inputs.Inputs(inputs.split(files, inputs.POOL), **reading)
    wanted = results.Results(as_json, as_tsv, plot, only)
    wanted.check(given)
    gold, systems = given.open()
    metric, outputs, probabilities = reading["metric"], [], []
    for system in systems:
        parsed = list(system.predictions(gold, Reader(given.encoding), given.tags, confidence=True))
        outputs.append(Output.judge(system.name, gold, parsed))
        probabilities.append(confidences(parsed, metric))
    tables = calibration(Evaluation(gold, outputs, metric, not given.no_punct), probabilities)
    if plot:
        from bilstm_parser.analysis.views import plots

        summary, bins, review = tables
        wanted.draw(plots.reliability(summary, bins, review, metric))
    wanted.show(tables, given.conditions(systems))
