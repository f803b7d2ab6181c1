import logging
from pathlib import Path

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.messages import print_json, print_result
from bilstm_parser.errors import counted

log = logging.getLogger(__name__)


@click.group()
def experiment() -> None:
    """Train a grid of parsers, treebanks and seeds, and report on it.

    \b
    Example:
      bparse experiment run table-1 --data ud --out runs --treebank ko --jobs 2
      bparse experiment status runs
      bparse experiment report runs
    """


@experiment.command()
@click.argument("grid_file", metavar="GRID")
@click.option("--data", required=True, metavar="DIR", help="The folder that holds the treebanks.")
@click.option("--out", required=True, metavar="DIR", help="For results. Grids may share one.")
@click.option(
    "--treebank", "treebanks", multiple=True, metavar="NAME",
    help="In place of the grid's treebanks; may be repeated.",
)  # fmt: skip
@click.option(
    "--only", multiple=True, metavar="ROW", help="Only these rows, as in 'gb*'; may be repeated."
)
@click.option("--seeds", type=click.IntRange(1), metavar="N", help="Only the first N seeds.")
@click.option(
    "--words", type=click.IntRange(1), metavar="N", help="Train on the first N words only."
)
@options.assignments
@click.option(
    "--vectors", metavar="FILE",
    help="For rows with 'vectors: true'. {treebank} in it stands for each treebank's name.",
)  # fmt: skip
@click.option(
    "--redo", multiple=True, metavar="RUN",
    help="Repeat these runs, as in ko/gbmin/1, gbmin or '*'; may be repeated.",
)  # fmt: skip
@click.option("--dry-run", is_flag=True, help="List the work, and write nothing.")
@options.jobs
@options.scheduler
@options.encoding
@options.skip_invalid
@options.quiet
def run(
    grid_file: str,
    data: str,
    out: str,
    treebanks: tuple[str, ...],
    only: tuple[str, ...],
    seeds: int | None,
    words: int | None,
    assignments: tuple[str, ...],
    vectors: str | None,
    redo: tuple[str, ...],
    dry_run: bool,
    jobs: int,
    scheduler: str | None,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Do the runs of GRID that --out does not hold yet.

    GRID is a YAML file, or one of table-1, protocol, dropout, figure-3, figure-6 and stack-lstm.

    \b
    Examples:
      bparse experiment run grid.yaml --data ud --out runs --jobs 2
      bparse experiment run table-1 --data ud --out runs --treebank ko --seeds 4 --dry-run
    """
    from bilstm_parser.experiments import runner
    from bilstm_parser.experiments.grid import read_grid
    from bilstm_parser.experiments.plan import make_plan
    from bilstm_parser.extras import require_training
    from bilstm_parser.parallel.workers import check_workers, executor
    from bilstm_parser.readers.conllu import Reader

    check_workers(jobs, scheduler)
    overrides, folder = options.read_assignments(assignments), Path(out).absolute()
    grid = read_grid(grid_file).narrowed(treebanks, only, seeds, words, overrides)
    reader = Reader(encoding, skip_invalid)
    plan, runs = make_plan(grid, Path(data), reader, vectors, folder, dry_run)
    again = runner.chosen(runs, redo)
    work = runner.missing(runs, folder, again)
    left = sum(job.task["kind"] == "run" for job in work)
    tagging = f", after {counted(len(work) - left, 'tagging job')}" if len(work) > left else ""
    log.info(f"{grid.name}: {left:,} of {counted(len(runs), 'run')} to do{tagging}")
    if dry_run:
        for job in work:
            print_result(f"{job.name}\t{Path(out, job.folder)}")
    elif work:
        require_training()
        with executor(jobs, scheduler) as workers:
            plan.store(folder)
            runner.run_all(work, folder, again, workers)
    else:
        plan.store(folder)


@experiment.command()
@click.argument("out", metavar="DIR")
@options.as_json
def status(out: str, as_json: bool) -> None:
    """Count the runs that are done, running, failed and pending, and name their logs.

    \b
    Example:
      bparse experiment status runs
    """
    from bilstm_parser.analysis.views.tables import as_text
    from bilstm_parser.experiments.status import status as look

    tables = look(Path(out))
    if as_json:
        print_json({table.name: table.rows for table in tables})
    else:
        print_result("\n\n".join(as_text(table) for table in tables if table.rows))


@experiment.command()
@click.argument("out", metavar="DIR")
@click.option(
    "--output-dir", metavar="DIR", show_default="report, within DIR",
    help="For report.html, and a folder of tables and plots for each grid.",
)  # fmt: skip
@click.option(
    "--plots", type=click.Choice(options.PLOT_KINDS), default="svg", help="The plots' file type."
)
@options.impact_sentences
@options.quiet
def report(out: str, output_dir: str | None, plots: str, impact_sentences: int) -> None:
    """Print each grid's table, and write tables, plots and one HTML page.

    Runs that have not finished are left out, and counted.

    \b
    Example:
      bparse experiment report runs --plots pdf
    """
    from bilstm_parser.extras import require

    require("the report", "matplotlib", "jinja2", "scipy")

    from bilstm_parser.cli.progress import impact_progress as progress
    from bilstm_parser.experiments.report import Report

    folder = Path(output_dir or Path(out, "report"))
    print_result("\n\n".join(Report(folder, plots, impact_sentences, progress).write(Path(out))))
    log.info(f"the report is in {folder / 'report.html'}")
