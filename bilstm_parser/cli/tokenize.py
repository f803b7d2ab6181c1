from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.readers import RAW_FORMATS, InputOptions


@click.command()
@click.argument("model")
@click.argument("files", metavar="[FILE|FOLDER]...", nargs=-1)
@click.option("-o", "--output", default="-", metavar="FILE", help="The file to write.")
@click.option(
    "--input", "format", type=click.Choice(list(RAW_FORMATS)), default="text",
    help=options.RAW_INPUT_HELP,
)  # fmt: skip
@options.ranges
@options.jobs
@options.encoding
@click.option("--skip-invalid", is_flag=True, help="Read NUL and invalid bytes as white space.")
@options.quiet
def tokenize(model: str, files: tuple[str, ...], output: str, jobs: int, **reading: Any) -> None:
    """Cut raw text into sentences and words with MODEL, and write them as CoNLL-U.

    \b
    Example:
      bparse tokenize en story.txt > story.conllu
    """
    from bilstm_parser.pipeline.parsing import tokenize_files

    tokenize_files(model, InputOptions(**reading), files, output, jobs)
