"""Mending a treebank's known slips and outdated conventions, so that no model learns them."""

import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FEATS, Sentence, column_named
from bilstm_parser.errors import ConfigError, counted, quote
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.matcher import find
from bilstm_parser.searching.query import NODE, Query
from bilstm_parser.searching.syntax import read_query
from bilstm_parser.treebank.packed import PackedSentences
from bilstm_parser.ud.morphology import feats_cell, features_in

_CHANGE = re.compile(r"(\w+)\.(upos|deprel|[A-Z][\w\[\]]*) *= *([\w,:]+)")
log = logging.getLogger(__name__)


class Mend(NamedTuple):
    query: Query
    node: str
    name: str  # of a column, or with a capital of a feature
    value: str

    @classmethod
    def of(cls, request: str, change: object, source: str) -> "Mend":
        try:
            query = read_query(request)
        except ConfigError as error:
            raise ConfigError(f"{source}: {error}") from None
        parts = _CHANGE.fullmatch(str(change))
        if not parts or parts[1] not in query.pattern.names(NODE):
            raise ConfigError(
                f"{source}: {quote(change)} must give a feature, upos or deprel to a node of its "
                "query, as in V.Person=1"
            )
        return cls(query, *parts.groups())

    def applied_to(self, sentences: Sequence[Sentence]) -> PackedSentences:
        mended = [sentence.copy() for sentence in sentences]
        graph, count = Graph(Document.of(mended), enhanced=False), 0
        rows = find(self.query, graph)[self.node]
        for row in rows[graph.layout.node_of[rows] > 0]:  # node 0 is no word
            word = mended[graph.layout.sentence_of[row]].words[graph.layout.node_of[row] - 1]
            column, cell = self._changed(word[FEATS])
            count += cell != word[column]
            word[column] = cell
        log.info(f"the recipe gives {self.name}={self.value} to {counted(count, 'word')}")
        return PackedSentences(mended)

    def _changed(self, feats: str) -> tuple[int, str]:
        """The column, and the new cell of a word with these FEATS."""
        if self.name[0].islower():
            return column_named(self.name), self.value
        return FEATS, feats_cell(features_in(feats) | {self.name: self.value})
