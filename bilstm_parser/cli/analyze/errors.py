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
def errors(files: tuple[str, ...], **given: Any) -> None:
    """Scores by kind of word, and the commonest confusions.

    Words are grouped by UPOS, sentence length, projectivity, label and, with --train, by whether
    they were seen in training.

    \b
    Example:
      bparse analyze errors dev.conllu out.conllu --train train.conllu
    """
    from bilstm_parser.analysis.breakdown import by_group, by_label
    from bilstm_parser.analysis.confusions import confusion_table, confusions

    subjects, display = results.begin(inputs.split_at(files, inputs.POOL), **given)
    evaluation = subjects.evaluate()
    scores, labels = by_group(evaluation, subjects.known_words()), by_label(evaluation)
    if display.plot:
        from bilstm_parser.analysis.views import plots

        display.draw(plots.errors(scores, labels, evaluation.metric))
    found = [own for output in evaluation.outputs for own in confusions(evaluation, output)]
    display.show([scores, labels, confusion_table(subjects.gold, found)], subjects.conditions())
