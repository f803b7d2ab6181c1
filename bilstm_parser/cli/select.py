import logging

import click

from bilstm_parser.cli import options
from bilstm_parser.errors import counted
from bilstm_parser.io.files import check_readable
from bilstm_parser.io.folders import files_in
from bilstm_parser.io.output import write_file
from bilstm_parser.io.overwriting import check_outputs

log = logging.getLogger(__name__)


@click.command()
@click.argument("files", metavar="[FILE|FOLDER]...", nargs=-1)
@click.option(
    "--least-confident", "count", type=click.IntRange(1), required=True, metavar="N",
    help="How many sentences to write.",
)  # fmt: skip
@click.option("-o", "--output", default="-", metavar="FILE", help="The file to write.")
@options.encoding
@options.quiet
def select(files: tuple[str, ...], count: int, output: str, encoding: str) -> None:
    """Pick the parsed sentences that are most worth correcting.

    The files, or standard input, come from `bparse parse --confidence`. The sentences are
    written whole, least confident first, without repeats, and in a mix of lengths like the input's.

    \b
    Example:
      bparse parse model new.conllu --confidence | bparse select --least-confident 100
    """
    from bilstm_parser.analysis.selection import least_confident
    from bilstm_parser.treebank.reader import Reader
    from bilstm_parser.treebank.sentence import to_bytes

    paths = [file.path for file in files_in(files or ["-"], output)]
    check_outputs([output], paths)
    for path in paths:
        check_readable(path)
    chosen = least_confident(Reader(encoding).read(*paths), count)
    if len(chosen) < count:
        log.warning(f"the input has only {counted(len(chosen), 'different sentence')}")
    write_file(output, to_bytes(chosen))
