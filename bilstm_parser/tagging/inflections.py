"""The reader of a lexicon: a table of word forms with their lemmas and parts of speech."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bilstm_parser.document.sentence import BLANK
from bilstm_parser.errors import DataError, counted, fault
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.io.text import BYTE_ORDER_MARK, read_characters
from bilstm_parser.vocabulary.vocabulary import composed

_UNIMORPH_COLUMNS = ["lemma", "form", "features"]
# Sylak-Glassman 2016, The Composition and Use of the Universal Morphological Feature Schema
_UNIMORPH_UPOS = {
    **{name: name for name in ("PROPN", "ADJ", "ADV", "AUX", "DET", "ADP", "NUM", "PART", "INTJ")},
    **dict.fromkeys(("V", "V.PTCP", "V.MSDR", "V.CVB"), "VERB"),
    **{"N": "NOUN", "PRO": "PRON", "ART": "DET", "CONJ": "CCONJ", "COMP": "SCONJ"},
}
_ONLY_IN_UD = "NOUN", "VERB", "PRON"
_LAYOUTS = (
    "a lexicon has UniMorph's three columns (lemma, form, features) with tabs between them, "
    "or a header that names `form` and any of `lemma` and `upos`"
)
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


class Inflection(NamedTuple):
    """What the table does not say is empty."""

    form: str
    lemma: str = ""
    upos: str = ""


def read_inflections(path: PathLike) -> list[Inflection]:
    """In the order of the file, each once. A table with a header may have commas or semicolons."""
    source = input_name(path)
    lines = _lines(source, "".join(read_characters(path, "utf-8")))
    first = next((line for line in lines if line.strip()), "")
    separator, header = _header(first)
    rows = _rows(source, lines, separator)
    if header:
        next(rows)
    names = header or _UNIMORPH_COLUMNS
    found: dict[Inflection, None] = {}
    for number, cells in rows:
        if any(cells[len(names) :]) if header else len(cells) < len(names):
            cause = f"this row has {counted(len(cells), 'column')}, not {len(names)}"
            raise fault(source, number, f"{cause}; {_LAYOUTS}")
        row = dict(zip(names, cells, strict=False))
        form, lemma = row.get("form", ""), row.get("lemma", "")
        if not form:
            raise fault(source, number, "this row has no form; add one, or delete the row")
        if "\t" in form + lemma:
            raise fault(source, number, "a form or lemma holds a tab; write a space instead")
        if not header and row["features"] in _ONLY_IN_UD:
            cause = f"{row['features']} is a UD tag, so the order of form and lemma is unclear"
            raise fault(source, number, f"{cause}; add a header with form, lemma and upos")
        upos = row.get("upos", "").upper() if header else _upos_of(row["features"])
        found[Inflection(form, "" if lemma == BLANK else lemma, "" if upos == BLANK else upos)] = (
            None
        )
    if not found:
        raise DataError(f"{source} lists no word; {_LAYOUTS}")
    return list(found)


def _lines(source: str, text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if bad := _UNREADABLE.search(text):
        cause = "a lexicon must be in UTF-8, whatever the encoding of the text"
        remedy = "save it again as TSV or CSV in UTF-8"
        raise fault(source, text.count("\n", 0, bad.start()) + 1, f"{cause}; {remedy}")
    return [composed(line.removeprefix(BYTE_ORDER_MARK)) for line in text.split("\n")]


def _header(line: str) -> tuple[str, list[str]]:
    """The separator, and the names of the columns if this line has them."""
    for separator in "\t,;":
        names = [name.strip().strip('"').lower() for name in line.split(separator)]
        if "form" in names and (len(names) == 1 or {"lemma", "upos"} & set(names)):
            return separator, names
    return "\t", []


def _rows(source: str, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Those that are not blank, with their line numbers."""
    for number, line in enumerate(lines, 1):
        if '"' not in line:
            cells = line.split(separator)
        elif separator == "\t":  # spreadsheets quote some cells, but a bare " is a word too
            cells = list(map(_unquoted, line.split(separator)))
        else:
            try:
                cells = next(csv.reader([line], delimiter=separator, strict=True))
            except csv.Error as error:
                cause = f"this row is not valid CSV ({error}); check its quotation marks"
                raise fault(source, number, cause) from None
        if any(cells := list(map(str.strip, cells))):
            yield number, cells


def _unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell


@cache
def _upos_of(features: str) -> str:
    names = features.upper().split(";")
    return next((_UNIMORPH_UPOS[name] for name in names if name in _UNIMORPH_UPOS), "")
