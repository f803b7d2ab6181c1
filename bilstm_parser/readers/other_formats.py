"""Signs that what was given as plain text is in another format. They only lead to a warning."""

import csv
import io
import itertools
import re

from bilstm_parser.io.text import BYTE_ORDER_MARK

_INSPECTED_CHARACTERS = 20_000
_INSPECTED_ROWS = 5
_RTF_OR_PDF = re.compile(r"\{\\rtf|%PDF-")
_HTML = re.compile(
    r"\A<(?:\?xml|!doctype|html)|<br ?/?>|<(\w{1,20})(?: [^<>]{0,500})?>.{0,2000}?</\1>",
    re.IGNORECASE | re.DOTALL,
)
_JSON_LINE = re.compile(r'\{\s*"[^"\n]*"\s*:.*(?:\}\s*(?:\n\s*\{|\Z)|[^\n]\Z)')
_JSON = re.compile(r'[\[\s]*\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,\s*"')
_COLUMN_NAME = re.compile(r"(?:[^\W\d][\w.:-]*(?: [\w.:-]+){0,2})?")  # an index column has none


def other_format(text: str, tabs_are_spaces: bool = False) -> str | None:
    """What the start of a file looks like, with the remedy."""
    text = text[:_INSPECTED_CHARACTERS].lstrip(BYTE_ORDER_MARK).lstrip(" \r\n")
    if _JSON_LINE.match(text):
        return "looks like JSON Lines; if it is, pass --input jsonl"
    if _JSON.match(text):
        return "looks like JSON; if it is, write one object on each line, and pass --input jsonl"
    if _is_table(text, ",") or _is_table(text, ";"):
        return "looks like a CSV table; if it is, pass --input csv"
    if not tabs_are_spaces and _is_table(text, "\t"):
        return "looks like a table with tabs; if it is, pass --input tsv"
    if holds_html(text):
        return "holds HTML or XML tags, which are read as words; save it as plain text first"
    if _RTF_OR_PDF.match(text):
        return "holds markup, which is read as words; save it as plain text first"
    return None


def holds_html(text: str) -> bool:
    return "<" in text and bool(_HTML.search(text[:_INSPECTED_CHARACTERS]))


def _is_table(text: str, delimiter: str) -> bool:
    """A header of short names, with no space after a delimiter, and then rows of as many cells."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    try:
        rows = list(itertools.islice(filter(None, reader), _INSPECTED_ROWS))
    except csv.Error:
        return False
    if len(text) > _INSPECTED_CHARACTERS // 2 and 2 < len(rows) < _INSPECTED_ROWS:
        rows.pop()  # it may have been cut short
    if len(rows) < 2 or len(rows[0]) < 2 or not rows[0][-1]:
        return False
    header = rows[0]
    return all(map(_COLUMN_NAME.fullmatch, header)) and all(len(r) == len(header) for r in rows)
