import click

from bilstm_parser.cli import options
from bilstm_parser.cli.analyze import inputs, results
from bilstm_parser.io.files import STANDARD_STREAM
from bilstm_parser.io.output import write_file
from bilstm_parser.io.overwriting import check_outputs

_SHOWN = 20
_TABLES = "suspects", "tags", "features", "lemmas", "variants", "habits"


@click.command()
@click.argument("path", metavar="GOLD")
@click.option(
    "--model", metavar="MODEL", help="A biaffine model that did not learn from GOLD, such as en."
)
@click.option(
    "--top", type=click.IntRange(1), metavar="N",
    show_default=f"{_SHOWN}; with --json or --tsv, all", help="How many rows in each table.",
)  # fmt: skip
@results.forms
@results.table(*_TABLES)
@click.option(
    "--conllu", "as_conllu", is_flag=True,
    help="Print the suspects' sentences, with the words marked for ConlluEditor.",
)  # fmt: skip
@click.option("--highlight", is_flag=True, help="As --conllu, but print every sentence.")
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
    only: str | None,
    as_conllu: bool,
    highlight: bool,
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

    They are improbable to a model that never saw them, and unusual in GOLD itself. What GOLD does
    consistently is listed once, as a habit. Without --model, GOLD is jackknifed: each of its
    folds is judged by a model that is trained on the other folds.

    \b
    Examples:
      bparse analyze suspects corrected.conllu --model en --top 20
      bparse analyze suspects treebank.conllu --jobs 2 --report suspects.html
    """
    from bilstm_parser.analysis.annotated_words import AnnotatedWords
    from bilstm_parser.analysis.scored_words import scored_words
    from bilstm_parser.analysis.subjects import open_gold
    from bilstm_parser.analysis.suspects import Suspects, check_annotated, for_people
    from bilstm_parser.document.sentence import to_bytes
    from bilstm_parser.parallel.workers import check_workers, workers
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.stored.model import Model

    has_flags = any(value is not None for value in flags.values())
    if model and (has_flags or config_files or assignments or documents or jobs > 1 or scheduler):
        raise click.UsageError("--model trains nothing; leave out the options of jackknifing")
    if (as_conllu or highlight) and (as_json or as_tsv or only):
        raise click.UsageError("sentences are no table; leave out --json, --tsv and --table")
    display = results.Display(as_json, as_tsv, only=only)
    check_workers(jobs, scheduler)
    check_outputs([STANDARD_STREAM, report], [path, model, *config_files])
    if report:
        results.check_page(report)
    gold = open_gold([path], Reader(encoding))
    document = gold.sentences.document()
    check_annotated(document)
    if model:
        found = scored_words(Model.load(model), document, tags)
    else:
        from bilstm_parser.analysis.jackknifed_scores import jackknifed_scores

        config = options.resolve_config(None, config_files, assignments, flags)
        with workers(jobs, scheduler) as executor:
            found = jackknifed_scores(gold, config, tags, documents, executor)
    conditions = {
        "model": model or "jackknifed",
        "punctuation": "left out" if no_punct else "counted",
        "tags": tags,
    }
    shown = Suspects(gold, AnnotatedWords(document, found), not no_punct, top or _SHOWN)
    if report:
        from bilstm_parser.analysis.report import on_suspects
        from bilstm_parser.analysis.views.page import Section, page

        section = on_suspects(shown, model or "a model trained on the other folds")
        others = [for_people(table) for table in shown.tables()[1:] if table.rows]
        rest = Section("Other columns, and habits", "A habit counts as no mistake.", others)
        write_file(report, page(gold.sentences[0].source, conditions, [section, rest]).encode())
    if as_conllu or highlight:
        write_file(STANDARD_STREAM, to_bytes(shown.marked(all_sentences=highlight)))
    elif as_json or as_tsv:
        display.show((shown if top else shown.in_full()).tables(), conditions)
    else:
        tables = [own for own in shown.tables() if own.rows or own.name == (only or "suspects")]
        display.show(list(map(for_people, tables)), conditions)
