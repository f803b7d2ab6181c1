"""From a reader through a step to a writer, a piece at a time."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bilstm_parser.document.attributes import Counts
from bilstm_parser.document.document import Document
from bilstm_parser.errors import DataError
from bilstm_parser.io.files import is_stream
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.io.output import atomic_output, write_all
from bilstm_parser.pipeline.step import Refusal, Step, Tally
from bilstm_parser.readers.base import DocumentReader, P
from bilstm_parser.writers.base import Writer

_LARGE_BLOCK = 31 << 20
_Result = tuple[Document, DataError | None]  # the document ends just before any fault


@dataclass(frozen=True)
class _Job:
    """The work on one piece that a worker can do."""

    reader: DocumentReader[Any]
    step: Step

    def __call__(self, piece: Sequence[object]) -> _Result:
        document, fault = self._up_to_fault(self.reader.read(piece))
        try:
            return self._annotated(document), fault
        except Refusal as refusal:
            document, earlier = self._up_to_fault(document.skipping(refusal.errors))
            return self._annotated(document), earlier or fault

    def _annotated(self, document: Document) -> Document:
        return self.step.annotate(document) if document.size else document

    def _up_to_fault(self, document: Document) -> _Result:
        for number, (sentence, block) in enumerate(document.copied):
            if block.error and not self.reader.options.skip_invalid:
                return document.keeping(np.arange(sentence), document.copied[:number]), block.error
        return document, None


def annotate_parts(
    reader: DocumentReader[P], parts: Iterable[P | None], step: Step, jobs: int = 1
) -> Generator[Document, None, None]:
    """Yield a document for each piece, in order."""
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise every
    # batch would pay again for fresh pages.
    np.empty(_LARGE_BLOCK, np.uint8)
    with _results(_Job(reader, step), reader.pieces(parts), jobs) as results:
        for document, fault in results:
            yield document
            if fault:
                raise fault


def tallied(
    reader: DocumentReader[P], parts: Iterable[P | None], step: Step, tally: Tally | None = None
) -> Iterator[Document]:
    """The same in this process, with its warnings logged."""
    tally = tally or Tally()
    for document in annotate_parts(reader, parts, step):
        tally.add(document)
        yield document
    tally.finish(step)


def annotate_files(
    reader: DocumentReader[Any],
    files: Sequence[InputFile],
    step: Step,
    writer: Writer,
    output: str,
    jobs: int = 1,
) -> Counts:
    reader = replace(
        reader,
        written=step.written,
        answers_pauses=is_stream(output),
        joins_texts=writer.joins_texts,
    )
    tally = Tally(writer.copies_invalid)
    documents = annotate_parts(reader, reader.parts(files), step, jobs)
    with closing(documents):
        write_documents(documents, writer, output, tally)
    tally.finish(step)
    return tally.counts


def write_documents(
    documents: Iterable[Document], writer: Writer, output: str, tally: Tally
) -> None:
    with atomic_output(output) as stream:
        for document in documents:
            tally.add(document)
            write_all(stream, writer.write(document))
            stream.flush()
        write_all(stream, writer.finish())


def _results(
    job: _Job, pieces: Iterable[Sequence[object] | None], jobs: int
) -> AbstractContextManager[Iterator[_Result]]:
    if jobs == 1:
        return nullcontext(job(piece) for piece in pieces if piece is not None)
    from bilstm_parser.parallel.ordered_map import ordered_map  # late: it is slow to import

    return ordered_map(job, pieces, jobs)
