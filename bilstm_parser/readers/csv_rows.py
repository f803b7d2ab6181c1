"""CSV and TSV, as spreadsheets and data frames save them."""

import csv
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from bilstm_parser import limits
from bilstm_parser.errors import DataError, counted, fault, quote
from bilstm_parser.io.text import BYTE_ORDER_MARK
from bilstm_parser.readers.rows import Row, RowReader

_TITLE_LINES = 20  # the most that may stand above the header
_DELIMITERS = ",;\t|"  # the header shows which it is
_NO_DELIMITER = "\x1f"  # of a table with one column, whose cells need no quotes for their commas
_REMEDY = "put quotes around a cell that holds a delimiter, a quote or a line break"


class CsvReader(RowReader):
    def rows(self, lines: Iterator[str], source: str) -> Iterator[Row | DataError | None]:
        csv.field_size_limit(limits.ROW_CHARACTERS)
        lines = (line.lstrip(BYTE_ORDER_MARK) for line in lines)  # `cat` may have joined files
        yield None  # before any wait for the header
        number, first, delimiter = self._find_header(lines, source)
        if not first:
            return
        is_padded = first.count(f"{delimiter} ") == first.count(delimiter) > 0  # as in `a, b, c`
        records = _records(itertools.chain([first], lines), delimiter, is_padded, source, number)
        header = next(filter(None, records))[1]
        names = _names(header)
        if cause := self.missing_column(names):
            raise fault(source, number, cause)
        text, text_id = self.find_columns(names)
        assert text is not None
        if [name.strip() for name in header].count(names[text]) > 1:
            raise fault(source, number, f"two columns are named {quote(names[text])}; rename one")
        others = [(name, place) for place, name in enumerate(names) if place not in (text, text_id)]
        for record in records:
            if record is None:
                yield None
                continue
            line, cells = record
            if len(header) == 1 and not cells:  # an empty text, which counts among the rows
                cells = [""]
            elif cells == header or not "".join(cells).strip():
                continue
            if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
                cause = f"the row has {counted(len(cells), 'cell')} and the header {len(names)}"
                yield fault(source, line, f"{cause}; give it all its cells, and {_REMEDY}")
            else:
                metadata = {name: cells[place] for name, place in others}
                yield Row(line, cells[text], "" if text_id is None else cells[text_id], metadata)

    def _find_header(self, lines: Iterator[str], source: str) -> tuple[int, str, str]:
        """The first line that names the text's column: its number, itself and its delimiter."""
        widest: tuple[int, list[str]] = 0, []
        numbered = enumerate(filter(None, lines), 1)
        filled = (pair for pair in numbered if pair[1].strip(f"{_DELIMITERS}\r\n "))
        for number, line in itertools.islice(filled, _TITLE_LINES + 1):
            readings = {
                own: next(csv.reader([line], delimiter=own, skipinitialspace=True))
                for own in _DELIMITERS
            }
            for delimiter, cells in sorted(readings.items(), key=lambda pair: -len(pair[1])):
                if self.find_columns(cells)[0] is not None:
                    return number, line, delimiter if len(cells) > 1 else _NO_DELIMITER
                if not widest[1] or len(widest[1]) == 1 < len(cells):
                    widest = number, cells
        if widest[1]:
            raise fault(source, widest[0], str(self.missing_column(widest[1])))
        return 0, "", ""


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
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            if delimiter not in ("\t", _NO_DELIMITER) or len(taken) > 1:
                raise _stray_quote(source, number) from None
            cells = taken[0].rstrip("\r\n").split(delimiter)  # such files often quote nothing
        if cells is None:
            return
        if delimiter == "\t" and len(taken) > 1 and len({own.count("\t") for own in taken}) == 1:
            raise _stray_quote(source, number)  # each of its lines looks like a row
        yield (number, cells) if taken else None
        number += len(taken)
        taken.clear()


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
