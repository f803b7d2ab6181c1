"""Finding the inputs that are not text, before any work is spent on the others."""

from collections.abc import Iterable

from bilstm_parser.errors import DataError, FileError, fault
from bilstm_parser.io.files import is_stream
from bilstm_parser.io.text import read_characters
from bilstm_parser.readers.lines import line_problem


def check_is_text(path: str, encoding: str) -> None:
    """Only the start is read. A pipe is left alone, since it can be read only once."""
    if is_stream(path):
        return
    start = next(read_characters(path, encoding), "")
    if start.startswith("%PDF-"):  # the one common binary format that may begin without a NUL
        raise DataError(f"{path}: this is a PDF file; save it as plain text")
    if "\0" in start:
        raise fault(path, 1 + start.count("\n", 0, start.index("\0")), str(line_problem("\0")))


def check_all_are_text(paths: Iterable[str], encoding: str) -> None:
    """One error names all the files that are not."""
    errors = []
    for path in paths:
        try:
            check_is_text(path, encoding)
        except (DataError, FileError) as error:
            errors.append(error)
    if len(errors) == 1:
        raise errors[0]
    if errors:
        heading = f"{len(errors):,} files cannot be read as text; convert them, or leave them out:"
        raise DataError("\n  ".join([heading, *map(str, errors)]))
