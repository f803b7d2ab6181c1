"""The `conllu` package's token lists, as it would read them from our CoNLL-U."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from conllu import Metadata, Token, TokenList
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS

from bilstm_parser.document.document import Document
from bilstm_parser.writers.base import Headings


def field_value(name: str, cell: str) -> Any:
    read = DEFAULT_FIELD_PARSERS.get(name)
    return read([cell], 0) if read else cell


def token_lists(
    document: Document, headings: Headings, kind: type[TokenList]
) -> Iterator[TokenList]:
    columns = [_values(document, name) for name in DEFAULT_FIELDS]
    rows = map(partial(zip, DEFAULT_FIELDS), zip(*columns, strict=True))
    sentences = document.by_sentence(list(map(Token, rows)))
    for sentence, words_before, line in reversed(document.other_lines):
        values = map(field_value, DEFAULT_FIELDS, line.split("\t"))
        sentences[sentence].insert(words_before, Token(zip(DEFAULT_FIELDS, values, strict=True)))
    for tokens, comments in zip(sentences, headings.comments(document), strict=True):
        pairs = (line[2:].partition(" = ") for line in comments.split("\n")[:-1])
        yield kind(
            tokens, Metadata({key: value or None for key, _, value in pairs}), DEFAULT_FIELDS
        )


def _values(document: Document, name: str) -> list[Any]:
    column = document.column(name)
    if name not in DEFAULT_FIELD_PARSERS:
        return column.cells()
    values = column.in_use().cells(int if name == "id" else partial(field_value, name))
    # A caller may change one word's mapping, so no two words share it.
    return [value and value.copy() for value in values] if name in ("feats", "misc") else values
