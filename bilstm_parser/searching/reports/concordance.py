"""A line for each match, with its words marked and the first of them always in one column."""

import re
from collections.abc import Iterator

import numpy as np

from bilstm_parser.arrays import Ints, where
from bilstm_parser.document.column import Column
from bilstm_parser.errors import printable
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.matcher import Table
from bilstm_parser.searching.query import META, NODE, Query
from bilstm_parser.searching.reports.base import Report, batches
from bilstm_parser.searching.reports.excerpt import Excerpt

_CONTEXT = 40  # characters before the first marked word, and after the last
_SENT_ID = re.compile(r"^#[^\S\n]*sent_id[^\S\n]*=[^\S\n]*(\S.*)", re.MULTILINE)


class Concordance(Report):
    def __init__(self, query: Query) -> None:
        self._names = query.pattern.names(NODE)

    def write(self, graph: Graph, matches: Table) -> Iterator[bytes]:
        if not len(matches[META]):
            return
        excerpt = Excerpt(graph, matches[META])
        for batch in batches(matches):
            parts = [*self._marked(excerpt, batch), _references(graph, batch[META])]
            lines = list(map("".join, zip(*parts, strict=True)))
            lines = [line if line.isprintable() else printable(line) for line in lines]
            yield "\n".join([*lines, ""]).encode()

    def _marked(self, excerpt: Excerpt, matches: Table) -> Iterator[list[str]]:
        """The parts of the lines, from left to right."""
        begins, ends = excerpt.bounds(matches[META])
        if not self._names:
            yield excerpt.between(begins, ends)
            return
        nodes = np.array([matches[name] for name in self._names])
        order = np.argsort(nodes, axis=0, kind="stable")
        nodes = np.take_along_axis(nodes, order, axis=0)
        openings = np.array([f"[{name} " for name in self._names], object)
        done = excerpt.starts[nodes[0]]
        before = excerpt.between(np.maximum(begins, done - _CONTEXT), done)
        for place in where(begins < done - _CONTEXT).tolist():
            before[place] = f"…{before[place][1:]}"
        yield [text.rjust(_CONTEXT) for text in before]
        for own, names in zip(nodes, order, strict=True):
            yield excerpt.between(done, excerpt.starts[own])
            yield openings[names].tolist()
            done = excerpt.ends[own]
            yield excerpt.between(excerpt.starts[own], done)
            yield ["]"] * len(own)
        yield excerpt.between(done, np.minimum(ends, done + _CONTEXT))
        yield np.array(["", "…"], object)[(ends > done + _CONTEXT).astype(int)].tolist()


def _references(graph: Graph, sentences: Ints) -> list[str]:
    """The sentence's id, or else its file and line."""
    origins, first_lines, comments, _ = graph.document.attributes

    def reference(number: int) -> str:
        found = _SENT_ID.search(comments[number])
        return f"  ({found[1]})" if found else f"  ({origins[number].source}:{first_lines[number]})"

    numbers, places = np.unique(sentences, return_inverse=True)
    return Column(list(map(reference, numbers.tolist())), places).cells()
