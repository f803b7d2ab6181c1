"""The path from input files to output that `parse` and `tag` share."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import DataError, counted
from bilstm_parser.io.files import check_readable, is_stream
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.io.output import atomic_output, write_all
from bilstm_parser.pipeline.stage import Counts, Stage
from bilstm_parser.readers.base import Format, P
from bilstm_parser.runtime.batches import windows

_LARGE_BLOCK = 31 << 20
log = logging.getLogger(__name__)


@dataclass
class _Result:
    output: list[bytes] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fault: DataError | None = None  # the output ends just before it


@dataclass(frozen=True)
class _Job:
    """All the work on one piece, from its text to its bytes."""

    input_format: Format[Any]
    stage: Stage

    def __call__(self, piece: object) -> _Result:
        warnings = list(self.input_format.warnings(piece))
        columns = self.input_format.columns(piece)
        if columns and (annotated := self.stage.annotate_columns(columns)):
            output, counts = annotated
            return _Result([output], counts, warnings=warnings)
        result = _Result(warnings=warnings)
        try:
            for window in windows(self._sentences(piece, result)):
                sound = [sentence for sentence in window if not sentence.error]
                result.counts.add(self.stage.annotate_window(sound))
                result.output.append(self.input_format.to_bytes(piece, window))
        except DataError as fault:
            result.fault = fault
        return result

    def _sentences(self, piece: object, result: _Result) -> Iterator[Sentence]:
        for sentence in self.input_format.sentences(piece):
            sentence.error = sentence.problem(self.stage.check)
            if sentence.error and not self.input_format.options.skip_invalid:
                raise sentence.error
            if sentence.error and not sentence.unfinished:
                result.skipped.append(str(sentence.error))
            yield sentence


def annotate_files(
    input_format: Format[Any],
    files: Sequence[InputFile],
    output: str,
    stage: Stage,
    jobs: int = 1,
    warn: Callable[[str], None] = log.warning,
) -> Counts:
    for file in files:
        check_readable(file.path)
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise every
    # batch would pay again for fresh pages.
    np.empty(_LARGE_BLOCK, np.uint8)
    input_format = replace(input_format, written=stage.written, answers_pauses=is_stream(output))
    counts = Counts()
    outputs = annotate_pieces(input_format, input_format.pieces(files), stage, counts, jobs, warn)
    with atomic_output(output) as stream, closing(outputs):
        write_all(stream, input_format.header)
        for data in outputs:
            write_all(stream, data)
            stream.flush()
    return counts


def annotate_pieces(
    input_format: Format[P],
    pieces: Iterable[P | None],
    stage: Stage,
    counts: Counts,
    jobs: int = 1,
    warn: Callable[[str], None] = log.warning,
) -> Generator[bytes, None, None]:
    """Yield the output of each piece, and add to `counts`."""
    numbered, skipped = input_format.numbering(), 0
    warned: set[str] = set()
    verb, how = ("copied", "through unchanged") if input_format.copies_invalid else ("left", "out")
    with _results(_Job(input_format, stage), pieces, jobs) as results:
        for result in results:
            for warning in result.warnings:
                if warning not in warned:
                    warn(warning)
                    warned.add(warning)
            for error in result.skipped:
                warn(f"{error} ({verb} {how})")
            yield numbered(b"".join(result.output))
            if result.fault:
                raise result.fault
            counts.add(result.counts)
            skipped += len(result.skipped)
    if skipped:
        warn(f"{verb} {counted(skipped, 'invalid sentence')} {how}")
    stage.finish(counts)


def _results(
    job: _Job, pieces: Iterable[object], jobs: int
) -> AbstractContextManager[Iterator[_Result]]:
    if jobs == 1:
        return nullcontext(job(piece) for piece in pieces if piece is not None)
    from bilstm_parser.parallel.ordered_map import ordered_map  # late: it is slow to import

    return ordered_map(job, pieces, jobs)
