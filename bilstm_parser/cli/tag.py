import click

from bilstm_parser.cli import options
from bilstm_parser.io.overwriting import check_outputs


@click.command()
@click.argument("arguments", metavar="[MODEL [FILE]...]", nargs=-1)
@click.option(
    "--train", "train_files", multiple=True, metavar="FILE",
    help="Train a tagger on this treebank; may be repeated.",
)  # fmt: skip
@click.option("--model", metavar="PATH", help="With --train: save the tagger, and tag nothing.")
@click.option(
    "--force", is_flag=True, help="Replace an existing --model, or the input's tags under -o."
)
@options.output
@options.input_format
@click.option(
    "--keep", is_flag=True, help="Keep the tags that the input has, and fill in the rest."
)
@options.config_files
@options.assignments
@options.encoding
@click.option(
    "--skip-invalid", is_flag=True,
    help="Leave invalid sentences out of training, and copy them through when tagging.",
)  # fmt: skip
@options.quiet
def tag(
    arguments: tuple[str, ...],
    train_files: tuple[str, ...],
    model: str | None,
    force: bool,
    output: str,
    input_format: str,
    keep: bool,
    config_files: tuple[str, ...],
    assignments: tuple[str, ...],
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Train the CRF tagger, or set UPOS with it.

    MODEL is a saved tagger or any parser's model. With --train and no --model, the new tagger
    is used at once, on the files or on standard input.

    \b
    Examples:
      bparse tag --train train.conllu --model tagger
      bparse tag tagger < in.conllu > out.conllu
      bparse tag --train train.conllu < in.conllu > out.conllu
    """
    from bilstm_parser.pipeline.tagging import CrfStep, tag_files, tagging_step
    from bilstm_parser.readers import InputOptions
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.stored.catalogue import locate

    given, guards_tags = InputOptions(input_format, encoding, skip_invalid), not (keep or force)
    if train_files:
        from bilstm_parser.training.tagger_runs import learn_tagger, train_tagger

        if model and (arguments or output != "-"):
            raise click.UsageError(
                "--train with --model only saves; tag with: bparse tag MODEL FILE"
            )
        config = options.resolve_config(None, config_files, assignments, {})
        reader, protected = Reader(encoding, skip_invalid), [*train_files, *config_files]
        if model:
            check_outputs([model], protected)
            train_tagger(config, reader, train_files, model, force)
        else:
            tag_files(
                lambda: CrfStep(learn_tagger(config, reader, train_files), keep),
                protected, given, arguments, output, guards_tags,
            )  # fmt: skip
    elif model or config_files or assignments or not arguments:
        raise click.UsageError(
            "give a MODEL to tag with as the first argument, or --train FILE and its options"
        )
    else:
        path, *files = arguments
        tag_files(
            lambda: tagging_step(path, keep), [locate(path)], given, files, output, guards_tags
        )
