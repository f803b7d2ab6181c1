"""Finding all matches in a document at once, by joining arrays.

A table of partial matches starts with a row for each sentence. Each step adds a column for an edge
or a node, and then drops the rows that break a constraint.
"""

import operator
from collections.abc import Iterator
from functools import reduce

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.errors import DataError
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.query import (
    EDGE,
    META,
    NODE,
    Block,
    Comparison,
    Constraint,
    Distance,
    Query,
)
from bilstm_parser.ud.graphs import Groups

Table = dict[str, Ints]  # for each name, and under META the sentence, a value for each match
_SIGNS = {
    "=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge,
}  # fmt: skip
_ROW = " row"  # no name has a space
_ROWS_AT_ONCE = 1 << 16  # a larger step is taken in parts, so that memory stays bounded


def find(query: Query, graph: Graph) -> Table:
    """In the order of the sentences, and then of the words that the names stand for."""
    tries = _Allowance(graph, limits.TRIES_PER_WORD, "partial matches")
    matches = _Allowance(graph, limits.MATCHES_PER_WORD, "matches")
    pattern = _Matcher(query.pattern, graph, tries)
    filters = [_Matcher(block, graph, tries) for block in query.filters]
    parts = []
    for table in pattern.extended({META: np.arange(graph.size(META))}):
        for own in filters:
            table = own.filtered(table)
        matches.spend(table[META], np.ones(len(table[META])))
        parts.append(table)
    names = [META, *query.pattern.names(NODE), *query.pattern.names(EDGE)]
    nothing = np.zeros(0, np.int64)
    found = {name: np.concatenate([nothing, *(part[name] for part in parts)]) for name in names}
    return rows_of(found, np.lexsort(list(found.values())[::-1]))


def rows_of(table: Table, chosen: Ints | slice) -> Table:
    return {name: column[chosen] for name, column in table.items()}


class _Allowance:
    def __init__(self, graph: Graph, per_word: int, what: str) -> None:
        self._graph, self._limit = graph, f"{per_word:,} {what}"
        self._left = graph.layout.lengths * float(per_word)

    def spend(self, sentences: Ints, amounts: np.ndarray) -> None:
        self._left -= np.bincount(sentences, amounts, len(self._left))
        if len(spent := where(self._left < 0)):
            raise self._refusal(int(spent[0]))

    def _refusal(self, sentence: int) -> DataError:
        return self._graph.sentence(sentence).fault(
            0,
            f"the query passes the limit of {self._limit} for each word of this sentence; "
            "give its nodes features, or tie them together with edges",
        )


class _Matcher:
    def __init__(self, block: Block, graph: Graph, tries: _Allowance) -> None:
        self._block, self._graph, self._tries = block, graph, tries
        # For each name, which nodes, edges or sentences it may stand for. The edges narrow down
        # the nodes first, so that the features of few words need reading.
        self._fitting = {n: np.ones(graph.size(kind), bool) for n, kind in block.kinds.items()}
        self._narrow(EDGE, META)
        for name, head, dependent in block.edges:
            edges = where(self._fitting[name])
            for node, ends in (head, graph.heads), (dependent, graph.dependents):
                if node:
                    self._fitting[node] &= _marked(ends[edges], graph.size(NODE))
        self._narrow(NODE)
        self._edges = [(name, head, end) for name, head, end in block.edges if head and end]
        for name, head, dependent in self._edges:
            edges = where(self._fitting[name])
            self._fitting[name][edges] = (
                self._fitting[head][graph.heads[edges]]
                & self._fitting[dependent][graph.dependents[edges]]
            )
        # The rarest first, which keeps the table small.
        self._counts = {name: np.count_nonzero(own) for name, own in self._fitting.items()}
        self._edges.sort(key=lambda edge: self._counts[edge[0]])
        self._nodes = sorted(block.names(NODE), key=self._counts.__getitem__)

    def extended(self, table: Table) -> Iterator[Table]:
        """All ways to match this block, given the names that the table has."""
        fits = reduce(operator.and_, (self._fitting[n][table[n]] for n in table if n != _ROW))
        return self._completed(rows_of(table, where(fits)), set(table))

    def filtered(self, table: Table) -> Table:
        is_matched = np.zeros(len(table[META]), bool)
        for part in self.extended({**table, _ROW: np.arange(len(is_matched))}):
            is_matched[part[_ROW]] = True
        return rows_of(table, where(is_matched == self._block.is_wanted))

    def _narrow(self, *kinds: str) -> None:
        for name, alternatives in self._block.features:
            if (kind := self._block.kinds[name]) in kinds:
                meets_any = np.zeros_like(self._fitting[name])
                for conditions in alternatives:
                    items = where(self._fitting[name])
                    for condition in sorted(conditions, key=lambda own: bool(own.expression)):
                        items = self._graph.meeting(kind, condition, items)
                    meets_any[items] = True
                self._fitting[name] = meets_any

    def _completed(self, table: Table, new: set[str]) -> Iterator[Table]:
        """`new` has the names whose constraints are not checked yet."""
        for constraint in self._block.constraints:
            names = {constraint.first, constraint.second}
            if names & new and names <= table.keys() and len(table[META]):
                table = rows_of(table, where(self._holds(constraint, table)))
        if not len(table[META]):
            return
        if (step := self._next_step(table)) is None:
            yield table
            return
        for longer in self._joined(table, *step):
            yield from self._completed(longer, longer.keys() - table.keys())

    def _next_step(self, table: Table) -> tuple[str, Table] | None:
        """A name that the table has, and a table of candidates that has it too."""
        graph, layout = self._graph, self._graph.layout
        edges = [edge for edge in self._edges if edge[0] not in table]
        if edges:
            name, head, dependent = max(edges, key=lambda e: (e[1] in table) + (e[2] in table))
            own = where(self._fitting[name])
            if head == dependent:
                own = own[graph.heads[own] == graph.dependents[own]]
            found = {name: own, head: graph.heads[own], dependent: graph.dependents[own]}
            found[META] = layout.sentence_of[found[head]]
            return next(key for key in (dependent, head, META) if key in table), found
        for name in self._nodes:
            if name not in table:
                own = where(self._fitting[name])
                return META, {name: own, META: layout.sentence_of[own]}
        return None

    def _joined(self, table: Table, key: str, candidates: Table) -> Iterator[Table]:
        groups = Groups(candidates[key], self._graph.size(self._block.kinds[key]))
        counts = groups.sizes[table[key]]
        self._tries.spend(table[META], counts)
        parts = np.cumsum(counts) // _ROWS_AT_ONCE
        for rows in np.split(np.arange(len(counts)), where(np.diff(parts) != 0) + 1):
            places, items = groups.pairs(table[key][rows])
            joined, is_sound = rows_of(table, rows[places]), np.ones(len(items), bool)
            for name, column in rows_of(candidates, items).items():
                if name in joined:
                    is_sound &= joined[name] == column
                    continue
                if self._is_distinct(name):
                    for other in filter(self._is_distinct, joined):
                        is_sound &= joined[other] != column
                joined[name] = column
            yield rows_of(joined, where(is_sound))

    def _is_distinct(self, name: str) -> bool:
        """Two names stand for two nodes, unless one ends in $."""
        return self._block.kinds.get(name) == NODE and not name.endswith("$")

    def _holds(self, constraint: Constraint, table: Table) -> Bools:
        first, second = table[constraint.first], table[constraint.second]
        if isinstance(constraint, Distance):
            distances = np.abs(second - first) if constraint.is_absolute else second - first
            return _SIGNS[constraint.sign](distances, constraint.number)
        if isinstance(constraint, Comparison):
            return self._compared(constraint, first, second)
        return self._graph.dominates(first, second)

    def _compared(self, comparison: Comparison, first: Ints, second: Ints) -> Bools:
        """Both sides must have a value, even to differ."""
        graph, kinds = self._graph, self._block.kinds
        left = kinds[comparison.first], comparison.features[0], first
        right = kinds[comparison.second], comparison.features[1], second
        cells = [np.array(graph.values(*side).cells(), object) for side in (left, right)]
        return (
            graph.has(*left) & graph.has(*right) & ((cells[0] == cells[1]) == comparison.is_equal)
        )


def _marked(places: Ints, size: int) -> Bools:
    flags = np.zeros(size, bool)
    flags[places] = True
    return flags
