"""JSON Lines: an object on each line."""

import json
from collections.abc import Iterator
from typing import Any

from bilstm_parser.errors import DataError, fault, quote
from bilstm_parser.io.text import BYTE_ORDER_MARK
from bilstm_parser.readers.rows import Row, RowReader

_FORMAT = "JSON Lines has one whole object on each line"


class _Fraction(float):
    """It keeps its spelling, since the id 1.10 is not 1.1."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


_DECODER = json.JSONDecoder(parse_float=_Fraction, parse_constant=lambda _: None)  # NaN is missing


class JsonLinesReader(RowReader):
    def rows(self, lines: Iterator[str], source: str) -> Iterator[Row | DataError | None]:
        number, is_first = 0, True
        for line in lines:
            if not line:
                yield None
                continue
            number += 1
            if not (line := line.lstrip(BYTE_ORDER_MARK).strip()):
                continue
            try:
                fields = _object_in(line)
            except DataError as error:
                yield fault(source, number, str(error))
                continue
            # Later objects may lack a key, since some programs leave out what is null.
            if is_first and (cause := self.missing_column(list(fields))):
                raise fault(source, number, cause)
            is_first = False
            yield self._row(fields, source, number)

    def _row(self, fields: dict[str, Any], source: str, line: int) -> Row | DataError:
        names = list(fields)
        places = self.find_columns(names)
        text, text_id = (None if own is None else fields.pop(names[own], None) for own in places)
        if isinstance(text, list | dict):
            return fault(source, line, f"the text is {quote(text)}; make it one string")
        return Row(line, _cell(text), _cell(text_id), {key: _cell(fields[key]) for key in fields})


def _object_in(line: str) -> dict[str, Any]:
    try:
        found = _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg} at character {error.colno}"
            if isinstance(error, json.JSONDecodeError)
            else "too large"
        )
        raise DataError(f"this line is not JSON ({cause}); {_FORMAT}") from None
    if not isinstance(found, dict):
        raise DataError(f"this line holds {quote(found)}; {_FORMAT}")
    return found


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, _Fraction):
        return value.spelling
    return "" if value is None else json.dumps(value, ensure_ascii=False)
