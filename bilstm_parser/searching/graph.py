"""A document as Grew sees it: each sentence has a node 0, from which the edge `root` starts."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout, where
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import (
    BLANK,
    DEPREL,
    DEPS,
    FEATS,
    HEAD,
    MISC,
    Sentence,
    column_named,
)
from bilstm_parser.document.trees import read_acyclic_heads
from bilstm_parser.errors import DataError
from bilstm_parser.pipeline.step import Refusal
from bilstm_parser.scoring.shared_task import UNIVERSAL_FEATURES
from bilstm_parser.searching.query import EDGE, NODE, Condition
from bilstm_parser.ud.graphs import Groups, chain_ends, deps_items, feature_in, is_node_number
from bilstm_parser.writers.places import Place

ANCHOR_FORM = "__0__"
COLUMNS = ("form", "lemma", "upos", "xpos", "deprel")
_LAYER = re.compile(r"(?<=\w)__(\w+)$")  # Grew writes Number__psor for Number[psor]
_NO_NUMBER = 1 << 40  # past the end of any sentence


class Graph:
    """Nodes are the rows of `layout`. A feature that is absent has the value _."""

    def __init__(self, document: Document, enhanced: bool) -> None:
        self.document, self.layout = document, Layout(document.lengths)
        self.places: Sequence[Place] = ()  # of the sentences; only the whole stream can tell them
        self._columns: dict[tuple[str, str], Column] = {}
        self.parents = self._checked_parents()  # [node]: its head in the tree, or else itself
        if enhanced:
            self.heads, self.dependents, self._columns[EDGE, "label"] = self._enhanced_edges()
        else:
            self.dependents = where(self.parents != np.arange(self.layout.size))  # [edge]
            self.heads = self.parents[self.dependents]
        self._is_tree = not enhanced

    def size(self, kind: str) -> int:
        if kind == NODE:
            return self.layout.size
        return len(self.heads if kind == EDGE else self.layout.lengths)

    def column(self, kind: str, feature: str) -> Column:
        if (kind, feature) not in self._columns:
            if kind == NODE:
                found = self._of_nodes(feature, np.arange(self.layout.size))
            else:
                found = self._of_edges(feature) if kind == EDGE else self._of_sentences(feature)
            self._columns[kind, feature] = found
        return self._columns[kind, feature]

    def values(self, kind: str, feature: str, items: Ints) -> Column:
        """Of some nodes, edges or sentences. Reading only a few nodes' cells saves much time."""
        if (
            kind == NODE
            and (kind, feature) not in self._columns
            and len(items) < self.size(NODE) / 2
        ):
            return self._of_nodes(feature, items)
        return self.column(kind, feature).select(items)

    def has(self, kind: str, feature: str, items: Ints) -> Bools:
        """A FORM that is _ is a word like any other."""
        if (kind, feature) == (NODE, "form"):
            return np.ones(len(items), bool)
        return _flags(self.values(kind, feature, items), BLANK.__ne__)

    def meeting(self, kind: str, condition: Condition, items: Ints) -> Ints:
        """Those of the items that meet it."""
        feature, values, expression, negated = condition
        if not values and not expression:
            return items[self.has(kind, feature, items) != negated]
        if negated or expression:
            items = items[self.has(kind, feature, items)]
        test = expression.matcher() if expression else values.__contains__
        return items[where(_flags(self.values(kind, feature, items), test) != negated)]

    def dominates(self, above: Ints, below: Ints) -> Bools:
        """For each pair: whether a path of edges leads from the one down to the other."""
        layout = self.layout
        starts = where(np.bincount(below) > 0)
        # Each of these has a flag for each node of its sentence, which begin at its offset.
        sizes = layout.lengths[layout.sentence_of[starts]] + 1
        offsets = np.zeros(layout.size, np.int64)
        offsets[starts] = np.cumsum(sizes) - sizes - layout.start_of[starts]
        is_reached = np.zeros(sizes.sum(), bool)
        own, nodes = offsets[starts], starts
        while len(nodes):
            paths, edges = self._incoming.pairs(nodes)
            own, nodes = own[paths], self.heads[edges]
            if not self._is_tree:  # paths may meet, or run in a circle
                _, firsts = np.unique(own + nodes, return_index=True)
                firsts = firsts[~is_reached[(own + nodes)[firsts]]]
                own, nodes = own[firsts], nodes[firsts]
            is_reached[own + nodes] = True
        return is_reached[offsets[below] + above]

    def cells(self, column: int, words: Ints) -> Column:
        """Of these words alone, which are counted without the nodes 0."""
        lines, places = self.document.lines, self.document.order.places
        if lines is None or column in self.document.columns or column not in places:
            return self.document.read(column).select(words)
        return lines._replace(starts=lines.starts[words]).read(places[column])

    def sentence(self, number: int) -> Sentence:
        return self.document.select(np.array([number])).sentences()[0]

    @cached_property
    def _incoming(self) -> Groups:
        return Groups(self.dependents, self.layout.size)

    def _checked_parents(self) -> Ints:
        layout, document = self.layout, self.document
        heads = layout.with_roots(document.read(HEAD).numbers(_head_number))
        is_faulty = heads > np.repeat(layout.lengths, layout.lengths + 1)
        has_parent = (heads != NONE) & ~is_faulty
        parents = np.where(has_parent, layout.start_of + heads, np.arange(layout.size))
        is_faulty |= has_parent[chain_ends(parents)]  # in or below a cycle
        if is_faulty.any():
            raise Refusal(dict(self._faults(np.unique(layout.sentence_of[is_faulty]).tolist())))
        return parents

    def _faults(self, sentences: list[int]) -> Iterator[tuple[int, DataError]]:
        faulty = self.document.select(np.array(sentences)).sentences()
        for number, sentence in zip(sentences, faulty, strict=True):
            try:
                read_acyclic_heads(sentence, partial=True)
            except DataError as error:
                yield number, error.with_traceback(None)

    def _enhanced_edges(self) -> tuple[Ints, Ints, Column]:
        document, layout = self.document, self.layout
        if len(lacking := where(~document.any_word(~document.holds(DEPS, BLANK)))):
            cause = (
                "this sentence has no enhanced graph in DEPS; leave out --enhanced, or add the "
                "graphs with: bparse parse MODEL --keep-arcs --enhanced"
            )
            sentences = zip(lacking.tolist(), document.select(lacking).sentences(), strict=True)
            raise Refusal({number: sentence.fault(0, cause) for number, sentence in sentences})
        cells, places = document.read(DEPS)
        by_cell = list(map(deps_items, cells))
        owners = np.repeat(np.arange(len(cells)), list(map(len, by_cell)))
        words, items = Groups(owners, len(cells)).pairs(places)
        heads = np.array([head for own in by_cell for head, _ in own], np.int64)[items]
        labels = Column.of([label for own in by_cell for _, label in own]).select(items)
        rows = layout.word_rows[words]
        if len(outside := where(heads > layout.lengths[layout.sentence_of[rows]])):
            cause = "DEPS names a head that the sentence lacks; correct it"
            faulty = dict(
                zip(layout.sentence_of[rows[outside]].tolist(), rows[outside], strict=True)
            )
            raise Refusal(
                {
                    n: self.sentence(n).fault(int(layout.node_of[faulty[n]]) - 1, cause)
                    for n in faulty
                }
            )
        return layout.start_of[rows] + heads, rows, labels

    def _of_nodes(self, feature: str, nodes: Ints) -> Column:
        real = where(self.layout.node_of[nodes] > 0)
        words = (nodes - self.layout.sentence_of[nodes] - 1)[real]
        if feature in COLUMNS:
            values, places = self.cells(column_named(feature), words)
        else:
            values, places = self._of_feats_or_misc(_LAYER.sub(r"[\1]", feature), words)
        found = np.full(len(nodes), len(values))
        found[real] = places
        return Column([*values, ANCHOR_FORM if feature == "form" else BLANK], found)

    def _of_feats_or_misc(self, name: str, words: Ints) -> Column:
        found = self.cells(FEATS, words).mapped(lambda cell: feature_in(cell, name))
        if name in UNIVERSAL_FEATURES:  # as in Grew, MISC cannot stand in for these
            return found
        lacking = where(_flags(found, BLANK.__eq__))
        misc = self.cells(MISC, words[lacking])
        if f"{name}=" not in "".join(misc.values):  # far quicker than a look at each
            return found
        return found.replaced(lacking, misc.mapped(lambda cell: feature_in(cell, name)))

    def _of_edges(self, feature: str) -> Column:
        if feature == "label":
            return self.cells(
                DEPREL, self.dependents - self.layout.sentence_of[self.dependents] - 1
            )
        part = 0 if feature == "1" else 2
        return self.column(EDGE, "label").mapped(lambda label: label.partition(":")[part] or BLANK)

    def _of_sentences(self, feature: str) -> Column:
        """A sentence's own comment, or else what is known of its text."""
        comment = re.compile(rf"^#[^\S\n]*{re.escape(feature)}[^\S\n]*=(.*)", re.MULTILINE)
        cells = []
        for comments, place in zip(self.document.attributes.comments, self.places, strict=True):
            own = comment.search(comments)
            known = {"file": place.source, "doc": place.doc, **place.metadata}
            cells.append((own[1].strip() if own else known.get(feature)) or BLANK)
        return Column.of(cells)


def _head_number(cell: str) -> int:
    if cell == BLANK:
        return NONE
    return int(cell) if is_node_number(cell) else _NO_NUMBER


def _flags(column: Column, test: Callable[[str], bool]) -> Bools:
    return np.fromiter(map(test, column.values), bool, len(column.values)).take(column.places)
