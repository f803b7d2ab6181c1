from dataclasses import replace

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.analyze import inputs, results
from bilstm_parser.io.files import STANDARD_STREAM
from bilstm_parser.io.output import write_file
from bilstm_parser.io.overwriting import check_outputs

_SHOWN = 50


@click.command()
@click.argument("path", metavar="GOLD")
@click.option(
    "--model", metavar="MODEL", help="A biaffine model that did not learn from GOLD, such as en."
)
@click.option(
    "--top", type=click.IntRange(1), metavar="N",
    show_default=f"{_SHOWN}; with --json or --tsv, all", help="How many suspects.",
)  # fmt: skip
@results.forms
@click.option("--report", metavar="FILE", help="Also write the list, with trees, as a web page.")
@inputs.tags
@options.no_punct
@click.option("--folds", type=int, show_default="the preset's", help="As in jackknife.")
@click.option("--epochs", type=int, show_default="the preset's", help="As in jackknife.")
@click.option("--seed", type=int, show_default="the preset's", help="As in jackknife.")
@options.config_files
@options.assignments
@options.documents
@options.jobs
@options.scheduler
@options.encoding
@options.quiet
def suspects(
    path: str,
    model: str | None,
    top: int | None,
    as_json: bool,
    as_tsv: bool,
    report: str | None,
    tags: str,
    no_punct: bool,
    config_files: tuple[str, ...],
    assignments: tuple[str, ...],
    documents: bool,
    jobs: int,
    scheduler: str | None,
    encoding: str,
    **flags: int | None,
) -> None:
    """List the annotations that are most likely to be mistakes.

    They are those that a model which never saw them finds least probable. Without --model, GOLD
    is jackknifed: each of its folds is judged by a model that is trained on the other folds.

    \b
    Examples:
      bparse analyze suspects corrected.conllu --model en --top 20
      bparse analyze suspects treebank.conllu --jobs 2 --report suspects.html
    """
    from bilstm_parser.analysis.subjects import open_gold
    from bilstm_parser.analysis.suspects import (
        READABLE_COLUMNS,
        Suspects,
        check_annotated,
        opinions,
    )
    from bilstm_parser.parallel.workers import check_workers, workers
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.stored.model import Model

    has_flags = any(value is not None for value in flags.values())
    if model and (has_flags or config_files or assignments or documents or jobs > 1 or scheduler):
        raise click.UsageError("--model trains nothing; leave out the options of jackknifing")
    display = results.Display(as_json, as_tsv)
    check_workers(jobs, scheduler)
    check_outputs([STANDARD_STREAM, report], [path, model, *config_files])
    if report:
        results.check_page(report)
    gold = open_gold([path], Reader(encoding))
    check_annotated(gold)
    if model:
        found = opinions(Model.load(model), gold.sentences, tags)
    else:
        from bilstm_parser.analysis.jackknifed_opinions import jackknifed_opinions

        config = options.resolve_config(None, config_files, assignments, flags)
        with workers(jobs, scheduler) as executor:
            found = jackknifed_opinions(gold, config, tags, documents, executor)
    conditions = {
        "model": model or "jackknifed",
        "punctuation": "left out" if no_punct else "counted",
        "tags": tags,
    }
    shown = Suspects(gold, found, not no_punct, top or _SHOWN)
    if report:
        from bilstm_parser.analysis.report import on_suspects
        from bilstm_parser.analysis.views.page import page

        section = on_suspects(shown, model or "a model trained on the other folds")
        write_file(report, page(gold.sentences[0].source, conditions, [section]).encode())
    if as_json or as_tsv:
        display.show([Suspects(gold, found, not no_punct, top).table()], conditions)
    else:
        display.show([replace(shown.table(), columns=READABLE_COLUMNS)], conditions)
