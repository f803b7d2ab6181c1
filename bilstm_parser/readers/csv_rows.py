"""CSV and TSV, as spreadsheets and data frames save them."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bilstm_parser import limits
from bilstm_parser.errors import DataError, counted, fault, quote
from bilstm_parser.io.text import BYTE_ORDER_MARK
from bilstm_parser.readers.rows import Row, RowReader

_TITLE_LINES = 20  # the most that may stand above the header
_DELIMITERS = ",;\t|"  # the header shows which it is
_NO_DELIMITER = "\x1f"  # of a table with one column, whose cells need no quotes for their commas
_OPEN_CELL = re.compile(rf'(?:^|[{_DELIMITERS}]) ?"[^"]*\Z')
_REMEDY = "put quotes around a cell that holds a delimiter, a quote or a line break"


class CsvReader(RowReader):
    def rows(self, lines: Iterator[str], source: str) -> Iterator[Row | DataError | None]:
        csv.field_size_limit(limits.ROW_CHARACTERS)
        lines = (line.lstrip(BYTE_ORDER_MARK) for line in lines)  # `cat` may have joined files
        yield None  # before any wait for the header
        number, read, delimiter = self._find_header(lines, source)
        if not read:
            return
        first = read[0]
        is_padded = first.count(f"{delimiter} ") == first.count(delimiter) > 0  # as in `a, b, c`
        records = _records(itertools.chain(read, lines), delimiter, is_padded, source, number)
        header = next(filter(None, records))[1]
        names = _names(header)
        if cause := self.missing_column(names):
            raise fault(source, number, cause)
        text, text_id = self.find_columns(names)
        assert text is not None
        if [name.strip() for name in header].count(names[text]) > 1:
            raise fault(source, number, f"two columns are named {quote(names[text])}; rename one")
        others = [(name, place) for place, name in enumerate(names) if place not in (text, text_id)]
        folded = list(map(_folded, header))
        for record in records:
            if record is None:
                yield None
                continue
            line, cells = record
            if len(header) == 1 and not cells:  # an empty text, which counts among the rows
                cells = [""]
            elif not "".join(cells).strip():
                continue
            elif folded[text] in map(_folded, cells):
                again = list(map(_folded, cells))  # `cat` may have joined files
                if cells == header or (again == folded and len(header) > 1):
                    continue
                if again != folded and sorted(again) == sorted(folded):
                    cause = "this header has its columns in another order; parse each file apart"
                    raise fault(source, line, cause)
            if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
                cause = f"the row has {counted(len(cells), 'cell')} and the header {len(names)}"
                yield fault(source, line, f"{cause}; give it all its cells, and {_REMEDY}")
            else:
                metadata = {name: cells[place] for name, place in others}
                # A bare number could be the id of another row.
                own_id = "" if text_id is None else cells[text_id].strip() or f"line-{line}"
                yield Row(line, cells[text], own_id, metadata)

    def _find_header(self, lines: Iterator[str], source: str) -> tuple[int, list[str], str]:
        """The header's line number, the lines that were read from there on, and its delimiter."""
        read, above = list[str](), list[_Candidate]()
        records = itertools.islice(_filled_records(lines, read), _TITLE_LINES + 1)
        candidates = itertools.starmap(self._candidate, records)
        for header in candidates:
            if not header.names_text:
                above.append(header)
                continue
            if len(header.cells) == 1:  # one column, or else a title above the true header
                below = next(candidates, header)
                header = below if below.names_text and below.width > 1 else header
            # A row as wide as it was the header, and this one merely has a cell that says "text".
            if any(own.width >= max(2, len(header.cells)) for own in above):
                break
            delimiter = header.delimiter if len(header.cells) > 1 else _NO_DELIMITER
            return header.line, read[header.line - 1 :], delimiter
        if not above:
            return 0, [], ""
        widest = max(above, key=lambda own: (own.width > 1, len(own.cells) > 1))
        raise fault(source, widest.line, str(self.missing_column(widest.cells)))

    def _candidate(self, line: int, record: str) -> "_Candidate":
        readings = []
        for delimiter in _DELIMITERS:
            lines = io.StringIO(record, newline="")
            cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
            is_prose = record.count(f"{delimiter} ") == record.count(delimiter)
            width = 1 if is_prose else sum(bool(cell.strip()) for cell in cells)
            names_text = self.find_columns(cells)[0] is not None
            readings.append(_Candidate(line, cells, delimiter, width, names_text))
        return max(readings, key=lambda own: (own.names_text, len(own.cells)))


class _Candidate(NamedTuple):
    """A record that may be the header."""

    line: int
    cells: list[str]
    delimiter: str
    width: int  # its filled cells; 1 for a title such as `Reviews, all of them`
    names_text: bool


def _filled_records(lines: Iterator[str], read: list[str]) -> Iterator[tuple[int, str]]:
    """Each after the number of its first line. All lines are added to `read`."""
    start = 0
    for line in filter(None, lines):
        read.append(line)
        record = "".join(read[start:])
        is_open = record.count('"') % 2 and _OPEN_CELL.search(record)
        if not is_open or len(read) - start > _TITLE_LINES:
            if record.strip(f"{_DELIMITERS}\r\n "):
                yield start + 1, record
            start = len(read)
    if start < len(read):
        yield start + 1, read[start]


def _records(
    lines: Iterator[str], delimiter: str, is_padded: bool, source: str, number: int
) -> Iterator[tuple[int, list[str]] | None]:
    """The cells of each row, after the number of its first line. None is a pause."""
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            if line:
                taken.append(line)
            yield line
        taken.append("")

    reader = csv.reader(taking(), delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    has_quoted_header, header_tabs = None, 0
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            if delimiter not in ("\t", _NO_DELIMITER) or len(taken) > 1 or has_quoted_header:
                raise _stray_quote(source, number) from None
            cells = taken[0].rstrip("\r\n").split(delimiter)  # such files often quote nothing
        if cells is None:
            return
        if has_quoted_header is None and taken:
            has_quoted_header, header_tabs = taken[0].startswith('"'), taken[0].count("\t")
        if delimiter == "\t" and len(taken) > 1:
            tabs = [own.count("\t") for own in taken if own.strip()]
            if len(tabs) > 1 and set(tabs) == {header_tabs}:
                raise _stray_quote(source, number)  # each of its lines looks like a row
        yield (number, cells) if taken else None
        number += len(taken)
        taken.clear()


def _folded(name: str) -> str:
    return name.strip().casefold()


def _stray_quote(source: str, line: int) -> DataError:
    return fault(
        source,
        line,
        "a cell of this row begins with a quote, and does not end with one; put quotes around "
        "the whole cell, and double each quote inside it",
    )


def _names(header: Sequence[str]) -> list[str]:
    """A column without a name gets its number, and a name that comes again gets ~2, ~3, ..."""
    given = [name.strip() for name in header]
    while given and not given[-1]:
        given.pop()
    names, seen = [], Counter[str]()
    for number, name in enumerate(given, 1):
        name = name or f"column{number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}~{seen[name]}")
    return names
