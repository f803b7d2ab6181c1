"""A row for each match: as the file of `search --tsv`, or as Python's lists."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.document.column import Column
from bilstm_parser.document.offsets import word_offsets
from bilstm_parser.io.files import STANDARD_STREAM, input_name
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.matcher import Table
from bilstm_parser.searching.query import EDGE, META, NODE, Query
from bilstm_parser.searching.reports.base import Report, batches
from bilstm_parser.searching.reports.excerpt import Excerpt
from bilstm_parser.writers.tables import MetadataColumns, table_cell, table_line

_OF_SENTENCE = "file", "doc", "sentence", "sent_id", "text"
_OF_NODE = "id", "form", "lemma", "upos", "phrase", "start", "end"
_Cells = Column | Ints  # a number that is missing is NONE


class MatchTable(Report):
    needs_places = True

    def __init__(self, query: Query, metadata: Iterable[str]) -> None:
        self._nodes, self._edges = query.pattern.names(NODE), query.pattern.names(EDGE)
        self._metadata, self._has_header = MetadataColumns(metadata), False

    def write(self, graph: Graph, matches: Table) -> Iterator[bytes]:
        for columns in self._columns(graph, matches):
            rows = map("\t".join, zip(*map(_written, columns), strict=True))
            yield self.finish() + "\n".join([*rows, ""]).encode()

    def finish(self) -> bytes:
        had_header, self._has_header = self._has_header, True
        return b"" if had_header else table_line(self._header())

    def lists(self, results: Iterable[tuple[Graph, Table]]) -> dict[str, list[Any]]:
        """An empty cell is None."""
        table: dict[str, list[Any]] = {}
        for graph, matches in results:
            for columns in self._columns(graph, matches):
                for name, cells in zip(self._header(), columns, strict=True):
                    table.setdefault(name, []).extend(_as_values(cells))
        return table or {name: [] for name in self._header()}

    def _header(self) -> list[str]:
        own = [f"{node}.{name}" for node in self._nodes for name in _OF_NODE]
        own += [f"{edge}.label" for edge in self._edges]
        return [*_OF_SENTENCE, *self._metadata.header([*_OF_SENTENCE, *own]), *own]

    def _columns(self, graph: Graph, matches: Table) -> Iterator[list[_Cells]]:
        self._metadata.take_in(place.metadata for place in graph.places)
        if not len(matches[META]):
            return
        excerpt = Excerpt(graph, matches[META])
        starts, ends = map(graph.layout.with_roots, word_offsets(graph.document).T)
        for batch in batches(matches):
            columns = self._of_sentences(graph, excerpt, batch[META])
            for nodes in map(batch.__getitem__, self._nodes):
                words = [graph.values(NODE, name, nodes) for name in _OF_NODE[1:4]]
                phrases = Column.of(excerpt.phrases(nodes))
                columns += [
                    graph.layout.node_of[nodes],
                    *words,
                    phrases,
                    starts[nodes],
                    ends[nodes],
                ]
            yield columns + [graph.column(EDGE, "label").select(batch[e]) for e in self._edges]

    def _of_sentences(self, graph: Graph, excerpt: Excerpt, sentences: Ints) -> list[_Cells]:
        numbers, rows = np.unique(sentences, return_inverse=True)
        places = [graph.places[number] for number in numbers.tolist()]
        paths = {input_name(STANDARD_STREAM): STANDARD_STREAM}
        texts = [
            [paths.get(place.source, place.source) for place in places],
            [place.doc for place in places],
            [place.sent_id for place in places],
            excerpt.between(*excerpt.bounds(numbers)),
            *([place.metadata.get(name, "") for place in places] for name in self._metadata.names),
        ]
        files, docs, *others = (Column.of(cells).select(rows) for cells in texts)
        return [files, docs, np.array([place.sentence for place in places])[rows], *others]


def _written(cells: _Cells) -> list[str]:
    if isinstance(cells, Column):
        return cells.in_use().cells(table_cell)
    return ["" if number == NONE else str(number) for number in cells.tolist()]


def _as_values(cells: _Cells) -> list[Any]:
    if isinstance(cells, Column):
        return cells.in_use().cells(lambda cell: cell or None)
    return [None if number == NONE else number for number in cells.tolist()]
