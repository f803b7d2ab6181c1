import itertools
import logging

import click

from bilstm_parser.cli import options
from bilstm_parser.errors import counted
from bilstm_parser.io.input_files import files_in
from bilstm_parser.io.output import write_file
from bilstm_parser.io.overwriting import check_outputs, check_unused

log = logging.getLogger(__name__)


@click.command()
@click.argument("files", metavar="[FILE|FOLDER]...", nargs=-1)
@click.option(
    "--least-confident", "count", type=click.IntRange(1), required=True, metavar="N",
    help="How many sentences to write.",
)  # fmt: skip
@click.option(
    "--exclude", multiple=True, metavar="FILE|FOLDER",
    help="Leave out the sentences that are here, such as the corrected ones; may be repeated.",
)  # fmt: skip
@click.option("--highlight", is_flag=True, help="Mark the doubtful arcs for ConlluEditor.")
@click.option("-o", "--output", default="-", metavar="FILE", help="The file to write.")
@options.replace_corrections
@options.encoding
@options.quiet
def select(
    files: tuple[str, ...],
    count: int,
    exclude: tuple[str, ...],
    highlight: bool,
    output: str,
    force: bool,
    encoding: str,
) -> None:
    """Pick the parsed sentences that are most worth correcting.

    The files, or standard input, come from `bparse parse --confidence`. The sentences are
    written whole, least confident first, without repeats, and in a mix of lengths like the input's.

    \b
    Example:
      bparse parse model new.conllu --confidence | bparse select --least-confident 100
    """
    from bilstm_parser.analysis.known_texts import KnownTexts
    from bilstm_parser.analysis.selection import least_confident, with_doubts_marked
    from bilstm_parser.document.sentence import to_bytes
    from bilstm_parser.readers.binary_files import check_all_are_text
    from bilstm_parser.readers.conllu import Reader

    paths = [file.path for file in files_in(files or ["-"], output)]
    excluded = [file.path for file in files_in(exclude)]
    if "-" in paths and "-" in excluded:
        raise click.UsageError("standard input can be read only once; give --exclude a file")
    check_outputs([output], [*paths, *excluded])
    if not force:
        check_unused(output)
    check_all_are_text([*paths, *excluded], encoding)
    sentences = Reader(encoding).read(*paths)
    if excluded:
        known = KnownTexts(Reader(encoding).read(*excluded))
        sentences = itertools.filterfalse(known.holds, sentences)
    chosen = least_confident(sentences, count)
    if len(chosen) < count:
        found = f"only {counted(len(chosen), 'different sentence')}" if chosen else "no sentence"
        log.warning(f"the input has {found}{' beside those of --exclude' * bool(exclude)}")
    if not force:
        check_unused(output)  # again, since the input may have taken hours to come
    write_file(output, to_bytes(map(with_doubts_marked, chosen) if highlight else chosen))
