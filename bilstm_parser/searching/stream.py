"""A search over files, a document at a time."""

import logging
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from bilstm_parser.document.document import Document
from bilstm_parser.errors import counted
from bilstm_parser.io.files import is_stream
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.io.output import atomic_output, write_all
from bilstm_parser.pipeline.step import Step, Tally
from bilstm_parser.pipeline.streaming import annotate_parts
from bilstm_parser.readers.conllu_documents import ConlluReader
from bilstm_parser.readers.pieces import Piece
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.hints import Hints
from bilstm_parser.searching.matcher import Table, find
from bilstm_parser.searching.query import META, Query
from bilstm_parser.searching.reports.base import Report
from bilstm_parser.writers.places import Places

log = logging.getLogger(__name__)


class Found(NamedTuple):
    graph: Graph
    matches: Table


@dataclass(eq=False)
class _Searched(Document):
    graph: Graph | None = None
    matches: Table | None = None


@dataclass(frozen=True)
class Search(Step):
    query: Query
    enhanced: bool = False

    def annotate(self, document: Document) -> Document:
        """A text's metadata may stand in an earlier piece, so a worker cannot match on it."""
        graph = Graph(document, self.enhanced)
        matches = None if self.query.uses_metadata else find(self.query, graph)
        own = {each.name: getattr(document, each.name) for each in fields(document) if each.init}
        return _Searched(**own, graph=graph, matches=matches)

    def results(
        self, reader: ConlluReader, parts: Iterable[Piece | None], jobs: int, needs_places: bool
    ) -> Generator[Found, None, None]:
        """For each document that has words. At the end it logs how many matches there were."""
        tally, hints, count, words = Tally(copies_invalid=False), Hints(self.query), 0, 0
        places = Places() if needs_places or self.query.uses_metadata else None
        with closing(annotate_parts(reader, parts, self, jobs)) as documents:
            for document in documents:
                tally.add(document)
                own = places.of(document) if places else ()
                if not isinstance(document, _Searched) or document.graph is None:
                    continue
                graph = document.graph
                graph.places = own
                matches = document.matches or find(self.query, graph)
                count, words = count + len(matches[META]), words + graph.document.size
                if not count:
                    hints.add(graph)
                yield Found(graph, matches)
        tally.finish(self)
        if count:
            log.info(f"found {count:,} match{'es' * (count > 1)} in {counted(words, 'word')}")
        else:
            log.warning(hints.message() if words else "no match, since the input has no words")

    def write(
        self, reader: ConlluReader, files: Sequence[InputFile], report: Report, to: str, jobs: int
    ) -> None:
        reader = replace(reader, answers_pauses=is_stream(to), warns_of_forms=False)
        results = self.results(reader, reader.parts(files), jobs, report.needs_places)
        with closing(results), atomic_output(to) as stream:
            for graph, matches in results:
                for data in report.write(graph, matches):
                    write_all(stream, data)
                stream.flush()
            write_all(stream, report.finish())
