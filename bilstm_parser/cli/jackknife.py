import click

from bilstm_parser.cli import options
from bilstm_parser.io.overwriting import check_outputs


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@options.output
@click.option("--force", is_flag=True, help="Let --output replace the input and its annotation.")
@click.option("--folds", type=int, show_default="the preset's", help="How many folds.")
@click.option("--arch", metavar="NAME", help="Parse with this architecture, and do not only tag.")
@click.option("--epochs", type=int, show_default="the preset's", help="With --arch: as in train.")
@click.option("--seed", type=int, show_default="the preset's", help="With --arch: as in train.")
@click.option(
    "--tags", type=click.Choice(["given", "predicted"]), show_default="the preset's",
    help="With --arch: keep the UPOS column, or predict it too.",
)  # fmt: skip
@click.option(
    "--confidence", is_flag=True,
    help="With --arch biaffine: write each arc's probability in MISC, as parse does.",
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
    force: bool,
    arch: str | None,
    confidence: bool,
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
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.training.jackknifing import jackknife_files

    config = options.resolve_config(arch, config_files, assignments, flags)
    has_parser_flags = any(flags[name] is not None for name in ("epochs", "seed", "tags"))
    if confidence and not arch:
        raise click.UsageError("--confidence is for a parser; add --arch biaffine")
    if not arch and (has_parser_flags or config.arch != DEFAULT_ARCH):
        raise click.UsageError("parser settings need --arch; without it, jackknife only tags")
    files = files or ("-",)
    if check_outputs([output], config_files, rewritable=files) and not force:
        raise click.UsageError(
            "writing over the input would replace its annotation; "
            "write to another file, or pass --force"
        )
    jackknife_files(
        config, Reader(encoding, skip_invalid), files, output,
        parses=bool(arch), confidence=confidence,
        documents=documents, jobs=jobs, scheduler=scheduler,
    )  # fmt: skip
