import click

from bilstm_parser.cli import options
from bilstm_parser.readers import InputOptions


@click.command()
@click.argument("files", metavar="[FILE|FOLDER]...", nargs=-1)
@options.output
@options.replace_corrections
@options.encoding
@options.copy_invalid
@options.quiet
def strip(
    files: tuple[str, ...], output: str, force: bool, encoding: str, skip_invalid: bool
) -> None:
    """Remove confidences and highlights from CoNLL-U, as before a release.

    \b
    Example:
      bparse strip corrected.conllu -o release.conllu
    """
    from bilstm_parser.pipeline.stripping import strip_files

    strip_files(InputOptions("conllu", encoding, skip_invalid), files, output, force)
