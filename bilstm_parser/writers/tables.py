"""What the table of words and that of matches share."""

import logging
from collections.abc import Iterable, Mapping

from bilstm_parser.errors import quote
from bilstm_parser.io.tsv import tsv_cell

log = logging.getLogger(__name__)


class MetadataColumns:
    """The names that were known ahead, and any further that come before the header is written."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self._is_closed = False
        self._left_out: set[str] = set()

    def take_in(self, metadata: Iterable[Mapping[str, str]]) -> None:
        for name in dict.fromkeys(name for own in metadata for name in own):
            if name in self.names or name in self._left_out:
                continue
            if not self._is_closed:
                self.names.append(name)
                continue
            self._left_out.add(name)
            log.warning(
                f"the table lacks {quote(name)}, which came through the pipe only after the "
                "header was written; give the input as a file"
            )

    def header(self, taken: Iterable[str]) -> list[str]:
        """Each name, made unlike those of the table's other columns."""
        self._is_closed, used, found = True, set(taken), []
        for name in self.names:
            while name in used:
                name = f"meta_{name}"
            used.add(name)
            found.append(name)
        return found


def table_cell(text: str) -> str:
    """A file's name, or the comment of a skipped sentence, may hold bytes that are not UTF-8."""
    if text.isalnum():
        return text
    return tsv_cell(text.encode(errors="backslashreplace").decode())


def table_line(texts: Iterable[str], numbers: Iterable[str] = ()) -> bytes:
    return "\t".join([*map(table_cell, texts), *numbers]).encode() + b"\n"
