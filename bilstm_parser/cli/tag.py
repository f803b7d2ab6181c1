import logging

import click

from bilstm_parser.cli import options
from bilstm_parser.io.files import check_distinct, check_readable, check_writable

log = logging.getLogger(__name__)


@click.command()
@click.argument("arguments", metavar="[MODEL [FILE]...]", nargs=-1)
@click.option(
    "--train", "train_files", multiple=True, metavar="FILE",
    help="Train a tagger on this treebank; may be repeated.",
)  # fmt: skip
@click.option("--model", metavar="PATH", help="With --train: save the tagger, and tag nothing.")
@click.option("--force", is_flag=True, help="Replace an existing file at --model.")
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
    from bilstm_parser.pipeline.formats import InputOptions
    from bilstm_parser.pipeline.stage import Stage
    from bilstm_parser.pipeline.streaming import annotate_files
    from bilstm_parser.pipeline.tagging import CrfStage, tagging_stage
    from bilstm_parser.tagging.fitting import require_tagger
    from bilstm_parser.tagging.tagger import save_tagger
    from bilstm_parser.training.checkpoint import check_replaceable
    from bilstm_parser.treebank.gold import read_checked
    from bilstm_parser.treebank.reader import Reader

    files = list(arguments)
    if train_files:
        if model and (files or output != "-"):
            raise click.UsageError(
                "--train with --model only saves; tag with: bparse tag MODEL FILE"
            )
        config = options.resolve_config(None, config_files, assignments, {})
        check_distinct([model or output], train_files)
        check_writable(model or output)
        if model:
            check_replaceable(model, force)
        for path in files:
            check_readable(path)
        (sentences,) = read_checked([train_files], Reader(encoding, skip_invalid), check=None)
        tagger = require_tagger(sentences, config)
        if model:
            save_tagger(model, tagger)
            log.info(f"the tagger is in {model}")
            return
        stage: Stage = CrfStage(tagger, keep)
    elif config_files or assignments or not (model or files):
        raise click.UsageError("give a MODEL to tag with, or --train FILE and any settings")
    else:
        model = model or files.pop(0)
        check_distinct([output], [model])
        stage = tagging_stage(model, keep)
    annotate_files(InputOptions(input_format, encoding, skip_invalid).open(), files, output, stage)
