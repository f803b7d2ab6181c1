from typing import Any

import click

from bilstm_parser.cli.analyze import inputs, results


@click.command()
@inputs.files(f"GOLD PREDICTED... [{inputs.VERSUS} PREDICTED...]...")
@results.plot
@results.forms
@results.table("tests", "groups", "runs")
@click.option(
    "--samples", type=click.IntRange(100, 1_000_000), default=10_000, metavar="N",
    help="Bootstrap samples.",
)  # fmt: skip
@click.option(
    "--seed", type=click.IntRange(0), default=1, metavar="N", help="Seed of the bootstrap."
)
@inputs.scoring
@inputs.reading
def compare(
    files: tuple[str, ...], samples: int, seed: int, names: tuple[str, ...], **given: Any
) -> None:
    """Test whether systems differ by more than chance.

    The word vs separates groups of runs, such as the seeds of a model, which get the exact
    Wilcoxon rank-sum test. Single runs get a paired bootstrap over sentences. --name names groups.

    \b
    Examples:
      bparse analyze compare dev.conllu tbmin-*.conllu vs gbmin-*.conllu
      bparse analyze compare dev.conllu tbmin.conllu gbmin.conllu
    """
    from bilstm_parser.analysis import compare as statistics
    from bilstm_parser.extras import require

    treebanks, grouped = inputs.grouped_files(files)
    group_names = inputs.chosen_names(names, grouped)
    if max(map(len, grouped)) > 1:
        require("the rank-sum test", "scipy")
    subjects, display = results.begin(treebanks, names=(), **given)
    evaluation = subjects.evaluate()
    groups = statistics.group_runs(evaluation, dict(zip(group_names, grouped, strict=True)))
    tests, means, runs = statistics.compare(evaluation, groups, samples, seed)
    if display.plot:
        from bilstm_parser.analysis.views import plots

        metric = evaluation.metric
        display.draw([*plots.groups(means, runs, metric), *plots.differences(tests, metric)])
    display.show([tests, means, runs], subjects.conditions())
