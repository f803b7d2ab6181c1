"""The sentences that have a match, as CoNLL-U, with a comment that names the matched words."""

import re
from collections.abc import Iterator

import numpy as np

from bilstm_parser.document.metadata import opening_comments
from bilstm_parser.document.sentence import DECLARATION_KEY, STANDARD, Sentence
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.matcher import Table
from bilstm_parser.searching.query import META, NODE, Query
from bilstm_parser.searching.reports.base import Report
from bilstm_parser.writers.conllu import ConlluWriter
from bilstm_parser.writers.places import Place

_MATCH = "match"  # as in: # match = V:2,7 S:1,5
_MARK = re.compile(r"(\S+):([0-9]{1,9}(?:,[0-9]{1,9})*)")
_OUTDATED = re.compile(rf"^#\s*(?:{_MATCH}|{re.escape(DECLARATION_KEY)})\s*=.*\n", re.MULTILINE)
_NEWDOC = re.compile(r"^#\s*newdoc\b", re.MULTILINE)


class MatchingSentences(Report):
    needs_places = True

    def __init__(self, query: Query) -> None:
        self._names = query.pattern.names(NODE)
        self._writer, self._order, self._latest = ConlluWriter(), STANDARD, Place("")

    def write(self, graph: Graph, matches: Table) -> Iterator[bytes]:
        sentences, firsts = np.unique(matches[META], return_index=True)
        if not len(sentences):
            return
        part, bounds = graph.document.select(sentences), [*firsts.tolist(), len(matches[META])]
        ids = {name: graph.layout.node_of[matches[name]].tolist() for name in self._names}
        comments = part.attributes.comments
        for number, sentence in enumerate(sentences.tolist()):
            own = slice(bounds[number], bounds[number + 1])
            marks = [f"{n}:{','.join(map(str, sorted(set(ids[n][own]))))}" for n in self._names]
            kept = _OUTDATED.sub("", comments[number])
            comments[number] = self._heading(graph.places[sentence], kept) + kept
            comments[number] += f"# {_MATCH} = {' '.join(marks)}\n" if marks else ""
        if part.order != self._order:
            comments[0], self._order = f"{part.order.declaration}\n{comments[0]}", part.order
        yield self._writer.write(part)

    def _heading(self, place: Place, comments: str) -> str:
        """A sentence keeps its text's id and metadata, even if the text's first one is left out."""
        earlier, self._latest = self._latest, place
        is_same = (place.doc, place.metadata) == (earlier.doc, earlier.metadata)
        if is_same or _NEWDOC.search(comments):
            return ""
        return opening_comments(place.doc, place.metadata).replace("newdoc id = \n", "newdoc\n", 1)


def marked_words(sentence: Sentence) -> dict[int, str]:
    """The names that the comment gives to each word, by its ID."""
    marks: dict[int, str] = {}
    for name, ids in _MARK.findall(sentence.comment(_MATCH) or ""):
        for word in map(int, ids.split(",")):
            marks[word] = f"{marks[word]}, {name}" if word in marks else name
    return marks
