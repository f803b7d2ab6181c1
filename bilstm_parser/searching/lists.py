"""A search from Python, over files or token lists."""

import os
from collections.abc import Sequence
from typing import Any

from conllu import TokenList

from bilstm_parser.document.metadata import META, unescaped
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.io.input_files import files_in
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.conllu_documents import ConlluReader
from bilstm_parser.readers.pieces import cut
from bilstm_parser.readers.token_lists import serialized
from bilstm_parser.searching.reports.table import MatchTable
from bilstm_parser.searching.stream import Search
from bilstm_parser.searching.syntax import read_query

_SOURCE = "<sentences>"


def match_lists(
    text: str, items: Sequence[Any], given: InputOptions, enhanced: bool, jobs: int
) -> dict[str, list[Any]]:
    if not isinstance(jobs, int) or jobs < 1:
        raise ConfigError(f"jobs is {quote(jobs)}; it must be a whole number from 1")
    query, reader = read_query(text), ConlluReader(given)
    if all(isinstance(item, str | os.PathLike) for item in items):
        files = files_in(map(os.fspath, items))
        parts, names = reader.parts(files), reader.metadata_names(files)
    elif all(isinstance(item, TokenList) for item in items):
        texts = [serialized(item, f"<sentence {n}>") for n, item in enumerate(items, 1)]
        parts = cut(texts, _SOURCE, plain=False)
        keys = dict.fromkeys(str(key) for item in items for key in item.metadata)
        names = [unescaped(key.removeprefix(META)) for key in keys if key.startswith(META)]
    else:
        raise ConfigError("expected either paths or conllu.TokenLists to search")
    results = Search(query, enhanced).results(reader, parts, jobs, needs_places=True)
    return MatchTable(query, names).lists(results)
