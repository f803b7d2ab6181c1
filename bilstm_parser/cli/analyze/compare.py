import itertools
import logging
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from bilstm_parser.cli.analyze import inputs, results

if TYPE_CHECKING:
    from bilstm_parser.analysis.evaluation import Evaluation, Output

VERSUS = "vs"
log = logging.getLogger(__name__)


@click.command()
@inputs.files(f"GOLD PREDICTED... [{VERSUS} PREDICTED...]...")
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
    files: tuple[str, ...],
    plot: str | None,
    as_json: bool,
    as_tsv: bool,
    only: str | None,
    samples: int,
    seed: int,
    names: tuple[str, ...],
    **reading: Any,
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

    treebanks, grouped = grouped_files(files)
    given = inputs.Inputs(treebanks, (), **reading)
    group_names = inputs.chosen_names(names, grouped)
    wanted = results.Results(as_json, as_tsv, plot, only)
    wanted.check(given)
    if max(map(len, grouped)) > 1:
        require("the rank-sum test", "scipy")
    gold, systems = given.open()
    evaluation = given.evaluate(gold, systems)
    groups = named_runs(evaluation, group_names, grouped)
    tables = statistics.compare(evaluation, groups, samples, seed)
    if plot:
        from bilstm_parser.analysis.views import plots

        tests, means, runs = tables
        metric = evaluation.metric
        wanted.draw([*plots.groups(means, runs, metric), *plots.differences(tests, metric)])
    wanted.show(tables, given.conditions(systems))


def named_runs(
    evaluation: "Evaluation", names: Sequence[str], grouped: Sequence[Sequence[str]]
) -> "dict[str, list[Output]]":
    from bilstm_parser.analysis.systems import flagged

    outputs, groups = iter(evaluation.outputs), {}
    for name, paths in zip(names, grouped, strict=True):
        if len(set(map(os.path.realpath, paths))) < len(paths):
            log.warning(f"{name} has a file twice, which counts as two seeds; name each run once")
        runs = list(itertools.islice(outputs, len(paths)))
        groups[flagged(name, any(run.reads_gold for run in runs))] = runs
    return groups


def grouped_files(files: tuple[str, ...]) -> tuple[list[list[str]], list[list[str]]]:
    """The files of each treebank, and the first treebank's runs in their groups."""
    treebanks = inputs.split(files, inputs.POOL)
    first, *others = (inputs.split(paths[1:], VERSUS) for paths in treebanks)
    if any(list(map(len, other)) != list(map(len, first)) for other in others):
        raise click.UsageError(f"give groups of the same sizes after each {inputs.POOL}")
    groups = first if len(first) > 1 else [[path] for path in first[0]]
    if len(groups) < 2 or not all(groups):
        raise click.UsageError(f"give GOLD and two outputs, or groups with {VERSUS} between them")
    return [paths[:1] + [p for p in paths[1:] if p != VERSUS] for paths in treebanks], groups
