"""A document as Grew sees it: each sentence has a node 0, from which the edge `root` starts."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout, where
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPS, FEATS, HEAD, MISC, Sentence
from bilstm_parser.document.trees import read_acyclic_heads
from bilstm_parser.errors import DataError
from bilstm_parser.pipeline.step import Refusal
from bilstm_parser.scoring.shared_task import UNIVERSAL_FEATURES
from bilstm_parser.searching.query import EDGE, NODE, Condition
from bilstm_parser.ud.graphs import Groups, chain_ends, deps_items, feature_in, is_node_number
from bilstm_parser.writers.places import Place

ANCHOR_FORM = "__0__"
_COLUMNS = ("form", "lemma", "upos", "xpos", "deprel")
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
            read = {NODE: self._of_nodes, EDGE: self._of_edges}.get(kind, self._of_sentences)
            self._columns[kind, feature] = read(feature)
        return self._columns[kind, feature]

    def has(self, kind: str, feature: str) -> Bools:
        """A FORM that is _ is a word like any other."""
        if (kind, feature) == (NODE, "form"):
            return np.ones(self.layout.size, bool)
        return _flags(self.column(kind, feature), BLANK.__ne__)

    def meeting(self, kind: str, condition: Condition) -> Bools:
        feature, values, expression, negated = condition
        if values and not negated:
            return _flags(self.column(kind, feature), values.__contains__)
        if not values and not expression:
            return self.has(kind, feature) != negated
        test = expression.matcher() if expression else values.__contains__
        return self.has(kind, feature) & (_flags(self.column(kind, feature), test) != negated)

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

    def _of_nodes(self, feature: str) -> Column:
        if feature in _COLUMNS:
            values, places = self.document.column(feature)
        else:
            values, places = self._of_feats_or_misc(re.sub(r"(?<=\w)__(\w+)$", r"[\1]", feature))
        rows = np.full(self.layout.size, len(values))
        rows[self.layout.word_rows] = places
        return Column([*values, ANCHOR_FORM if feature == "form" else BLANK], rows)

    def _of_feats_or_misc(self, name: str) -> Column:
        found = self.document.read(FEATS).mapped(lambda cell: feature_in(cell, name))
        if name in UNIVERSAL_FEATURES:  # as in Grew, MISC cannot stand in for these
            return found
        misc = self.document.read(MISC)
        if f"{name}=" not in "".join(misc.values):  # far quicker than a look at each
            return found
        words = where(_flags(found, BLANK.__eq__))
        return found.replaced(words, misc.mapped(lambda cell: feature_in(cell, name)).select(words))

    def _of_edges(self, feature: str) -> Column:
        if feature == "label":
            return self.column(NODE, "deprel").select(self.dependents)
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
