"""Mending a treebank's known slips and outdated conventions, so that no model learns them."""

import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FEATS, HEAD, Sentence, column_named
from bilstm_parser.document.trees import read_heads, word_in_cycle
from bilstm_parser.errors import ConfigError, counted, quote
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.matcher import find
from bilstm_parser.searching.query import NODE, Query
from bilstm_parser.searching.syntax import read_query
from bilstm_parser.treebank.packed import PackedSentences
from bilstm_parser.ud.morphology import feats_cell, features_in

_CHANGE = re.compile(r"(\w+)\.(upos|deprel|head|[A-Z][\w\[\]]*) *= *([\w,:]+)")
log = logging.getLogger(__name__)


class Mend(NamedTuple):
    query: Query
    node: str
    name: str  # of a column, or with a capital of a feature
    value: str  # for a head, another node

    @classmethod
    def of(cls, request: str, change: object, source: str) -> "Mend":
        try:
            query = read_query(request)
        except ConfigError as error:
            raise ConfigError(f"{source}: {error}") from None
        parts, nodes = _CHANGE.fullmatch(str(change)), query.pattern.names(NODE)
        if not parts or parts[1] not in nodes or (parts[2] == "head" and parts[3] not in nodes):
            raise ConfigError(
                f"{source}: {quote(change)} must give a feature, upos, deprel or head to a node of "
                "its query, as in V.Person=1 or N.head=V"
            )
        return cls(query, *parts.groups())

    def applied_to(self, sentences: Sequence[Sentence]) -> PackedSentences:
        mended = [sentence.copy() for sentence in sentences]
        graph, count = Graph(Document.of(mended), enhanced=False), 0
        matches, node_of = find(self.query, graph), graph.layout.node_of
        rows = matches[self.node]
        values = node_of[matches[self.value]] if self.name == "head" else [self.value] * len(rows)
        for row, value in zip(rows, values, strict=True):
            if node_of[row] > 0:  # node 0 is no word
                sentence = mended[graph.layout.sentence_of[row]]
                count += self._change(sentence, node_of[row] - 1, str(value))
        log.info(f"the recipe gives {self.name}={self.value} to {counted(count, 'word')}")
        return PackedSentences(mended)

    def _change(self, sentence: Sentence, index: int, value: str) -> bool:
        """Returns whether the word had another value."""
        word = sentence.words[index]
        if self.name[0].islower():
            column, cell = column_named(self.name), value
        else:
            column, cell = FEATS, feats_cell(features_in(word[FEATS]) | {self.name: value})
        before, word[column] = word[column], cell
        if column == HEAD and word_in_cycle(read_heads(sentence, partial=True)):
            raise sentence.fault(
                index,
                f"the mend {self.node}.head={self.value} would make this word its own ancestor; "
                "narrow its query, or move the new head first",
            )
        return cell != before
