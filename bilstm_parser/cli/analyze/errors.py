from typing import Any

import click

from bilstm_parser.cli.analyze import inputs, results


@click.command()
@inputs.files()
@inputs.train
@results.plot
@results.forms
@results.table("scores", "labels", "confusions")
@results.top("Confusions", "10")
@inputs.scoring
@inputs.reading
def errors(
    files: tuple[str, ...],
    plot: str | None,
    as_json: bool,
    as_tsv: bool,
    only: str | None,
    top: int | None,
    **reading: Any,
) -> None:
    """Scores by kind of word, and the commonest confusions.

    Words are grouped by UPOS, sentence length, projectivity, label and, with --train, by whether
    they were seen in training.

    \b
    Example:
      bparse analyze errors dev.conllu out.conllu --train train.conllu
    """
    from bilstm_parser.analysis.breakdown import by_group, by_label
    from bilstm_parser.analysis.confusions import confusion_table, confusions

    given = inputs.Arguments(inputs.split_at(files, inputs.POOL), **reading)
    display = results.Display(as_json, as_tsv, plot, only, top)
    display.check(given)
    subjects = given.open()
    evaluation = subjects.evaluate()
    scores, labels = by_group(evaluation, subjects.known_words(given.train)), by_label(evaluation)
    if plot:
        from bilstm_parser.analysis.views import plots

        display.draw(plots.errors(scores, labels, evaluation.metric))
    found = [own for output in evaluation.outputs for own in confusions(evaluation, output)]
    display.show([scores, labels, confusion_table(subjects.gold, found)], subjects.conditions())
