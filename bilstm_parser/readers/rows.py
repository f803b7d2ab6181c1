"""Tables of texts: each row is a raw text of its own, with an id and metadata."""

import io
import itertools
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from bilstm_parser import limits
from bilstm_parser.document.attributes import Origin
from bilstm_parser.errors import BparseError, DataError, fault, quote
from bilstm_parser.io.files import input_name, is_stream
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.io.text import read_characters
from bilstm_parser.readers.lines import line_problem
from bilstm_parser.readers.passages import TextPart
from bilstm_parser.readers.raw_text import NOT_TEXT, TextReader
from bilstm_parser.readers.text_names import TextNames

_METADATA_CHARACTERS = 4_000_000  # in a piece
_NAMES_SHOWN = 20


class Row(NamedTuple):
    line: int
    text: str
    id: str  # or empty
    metadata: Mapping[str, str]


class RowReader(TextReader):
    @abstractmethod
    def rows(self, lines: Iterator[str], source: str) -> Iterator[Row | DataError | None]:
        """From lines with their ends. An error is that of one row, and None is a pause."""

    def parts(self, files: Sequence[InputFile]) -> Iterator[TextPart | None]:
        numbers, names = itertools.count(1), TextNames()
        for path, _ in files:
            source = input_name(path)
            for row in self.rows(self._lines(path), source):
                if row is None:
                    yield None
                elif isinstance(row, Row):
                    yield from self._row_parts(row, source, next(numbers), names)
                elif self.options.skip_invalid:
                    next(numbers)
                    yield TextPart(Origin(source), warnings={str(row): f"{row} (left out)"})
                else:
                    raise row

    def share(self, part: TextPart) -> float:
        size = sum(map(len, part.origin.metadata.values()))
        return max(super().share(part), size / _METADATA_CHARACTERS)

    def metadata_names(self, files: Sequence[InputFile]) -> list[str]:
        names: dict[str, str] = {}
        for path in (file.path for file in files if not is_stream(file.path)):
            with suppress(BparseError):  # it is reported in its turn
                for row in self.rows(self._lines(path), path):
                    if isinstance(row, Row):
                        names |= row.metadata
        return list(dict.fromkeys(map(_as_text, names)))

    def find_columns(self, names: Sequence[str]) -> tuple[int | None, int | None]:
        """The places of the text and of the id."""
        options = self.options
        return _find(names, options.text_column or "text"), _find(names, options.id_column or "id")

    def missing_column(self, names: Sequence[str]) -> str | None:
        """The cause and the remedy, if a column that is needed is not among these."""
        text, text_id = self.find_columns(names)
        if text is None:
            wanted, option = self.options.text_column or "text", "--text-column"
        elif text_id is None and self.options.id_column:
            wanted, option = self.options.id_column, "--id-column"
        else:
            return None
        found = ", ".join(map(quote, names[:_NAMES_SHOWN])) + ", ..." * (len(names) > _NAMES_SHOWN)
        return f"there is no column {quote(wanted)}, only {found}; name the right one with {option}"

    def _row_parts(
        self, row: Row, source: str, number: int, names: TextNames
    ) -> Iterator[TextPart | None]:
        if not row.text.strip():
            cause = "this row has no text, so it is not in the output; nor is any later such row"
            yield TextPart(
                Origin(source), warnings={"no text": str(fault(source, row.line, cause))}
            )
            return
        text_id = _as_text(row.id) or str(number)
        metadata = {_as_text(name): _as_text(value) for name, value in row.metadata.items()}
        origin = Origin(source, names.unique(text_id), text_id, metadata)
        yield from self.string_parts(row.text, origin, row.line, is_followed=True)

    def _lines(self, path: str) -> Iterator[str]:
        """Each with its end. An empty one is a pause."""
        chunks = read_characters(path, self.options.encoding, self.answers_pauses)
        number = 1
        for lines in _whole_lines(chunks):
            if not lines:
                yield ""
            for line in io.StringIO(lines, newline=""):
                if len(line) > limits.ROW_CHARACTERS:
                    limit = f"the limit of {limits.ROW_CHARACTERS:,} characters"
                    raise fault(input_name(path), number, f"the line is past {limit}; split it")
                if not self.options.skip_invalid and (cause := line_problem(line.rstrip("\r\n"))):
                    raise fault(input_name(path), number, cause)
                number += 1
                yield line


def _whole_lines(chunks: Iterable[str]) -> Iterator[str]:
    """Many at a time. A line that is past the limit comes out unfinished."""
    waiting, size = list[str](), 0
    for chunk in chunks:
        # The LF of a last CR may be yet to come.
        end = max(chunk.rfind("\n"), chunk.rfind("\r", 0, -1)) + 1
        if end or size > limits.ROW_CHARACTERS:
            yield "".join([*waiting, chunk[:end]])
            waiting, size = [], 0
        elif not chunk:
            yield ""
        waiting.append(chunk[end:])
        size += len(chunk) - end
    if size:
        yield "".join(waiting)


def _find(names: Sequence[str], wanted: str) -> int | None:
    """The name as it was given wins over one in another letter case."""
    if wanted in names:
        return names.index(wanted)
    folded = [name.strip().casefold() for name in names]
    return folded.index(wanted.casefold()) if wanted.casefold() in folded else None


def _as_text(cell: str) -> str:
    return (cell if cell.isprintable() else NOT_TEXT.sub("\ufffd", cell)).strip()
