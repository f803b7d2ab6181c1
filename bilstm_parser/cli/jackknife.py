from functools import partial

import click

from bilstm_parser.cli import options


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@options.output
@click.option("--folds", type=int, show_default="the preset's", help="How many folds.")
@click.option("--arch", metavar="NAME", help="Parse with this architecture, and do not only tag.")
@click.option("--epochs", type=int, show_default="the preset's", help="With --arch.")
@click.option("--seed", type=int, show_default="the preset's", help="With --arch.")
@click.option(
    "--tags", type=click.Choice(["given", "predicted"]), show_default="the preset's",
    help="With --arch: keep the UPOS column, or predict it too.",
)  # fmt: skip
@options.config_files
@options.assignments
@options.documents
@options.jobs
@options.scheduler
@options.encoding
@options.copy_invalid
@options.quiet
def jackknife(
    files: tuple[str, ...],
    output: str,
    arch: str | None,
    config_files: tuple[str, ...],
    assignments: tuple[str, ...],
    documents: bool,
    jobs: int,
    scheduler: str | None,
    encoding: str,
    skip_invalid: bool,
    **flags: object,
) -> None:
    """Tag or parse each sentence with a model that never saw it.

    The folds are those of `bparse split --fold`, and the output keeps the order of the input.

    \b
    Examples:
      bparse jackknife train.conllu --jobs 2 -o tagged.conllu
      bparse jackknife train.conllu --arch gbmin --epochs 10 -o parsed.conllu
    """
    from bilstm_parser.config import DEFAULT_ARCH
    from bilstm_parser.io.files import check_writable, write_file
    from bilstm_parser.parallel.workers import check_workers, workers
    from bilstm_parser.training.data import check_tree
    from bilstm_parser.treebank.gold import read_checked
    from bilstm_parser.treebank.jackknife import jackknife as annotate_folds
    from bilstm_parser.treebank.reader import Reader
    from bilstm_parser.treebank.sentence import DEPREL, HEAD, UPOS, to_bytes

    parser_flags = [flags[name] for name in ("epochs", "seed", "tags")]
    config = options.resolve_config(arch, config_files, assignments, flags)
    named = config.arch != DEFAULT_ARCH
    if not arch and (named or parser_flags != [None] * len(parser_flags)):
        raise click.UsageError("parser settings need --arch; without it, jackknife only tags")
    check_workers(jobs, scheduler)
    check_writable(output)
    reader = Reader(encoding, skip_invalid, written=(HEAD, DEPREL) if arch else (UPOS,))
    (sentences,) = read_checked(
        [files or "-"], reader, partial(check_tree, config) if arch else None, keep_skipped=True
    )
    if arch:
        from bilstm_parser.training.loop import parse_unseen as annotate
    else:
        from bilstm_parser.tagging.fitting import tag_unseen as annotate
    with workers(jobs, scheduler) as executor:
        done = annotate_folds(
            sentences, partial(annotate, config), config.folds, documents, executor
        )
    write_file(output, to_bytes(done))
