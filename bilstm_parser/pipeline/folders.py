"""The work of `parse`: files into one output, or each into a file of its own."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from bilstm_parser.errors import BparseError, ConfigError
from bilstm_parser.io.files import (
    check_distinct,
    is_stream,
    make_folder,
    remove_leftovers,
)
from bilstm_parser.pipeline.model import Model
from bilstm_parser.pipeline.pipeline import Annotator, Tally
from bilstm_parser.pipeline.streaming import Work, annotate_files
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import Sentence

if TYPE_CHECKING:
    from concurrent.futures import Executor

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parsing:
    """Small enough to send with each file: a worker loads the model itself, once."""

    model: str
    reader: Reader
    tags: str
    beam: int
    precision: str
    confidence: bool
    keep_arcs: bool
    clear_deps: bool

    def annotator(self, model: Model) -> Annotator:
        return Annotator(
            model, self.tags, self.beam, self.precision, self.confidence, self.keep_arcs
        )

    def work(self, annotator: Annotator) -> Work:
        if self.clear_deps:
            return Work(partial(_annotate_and_clear, annotator), annotator.check)
        return Work(annotator.annotate, annotator.check, annotator.annotate_columns)


class _Outcome(NamedTuple):
    tally: Tally
    warnings: list[str]
    error: str | None = None


def unfinished(model: str, files: Sequence[str], folder: str) -> dict[str, str]:
    """The output for each file that has none yet. Nothing in the folder is ever replaced."""
    if not files or any(map(is_stream, files)) or is_stream(model):
        raise ConfigError("--output-dir needs files with names; for a stream, use --output")
    sources: dict[str, str] = {}
    for path in files:
        output = os.path.join(folder, os.path.basename(path))
        if sources.setdefault(output, path) != path:
            raise ConfigError(
                f"{sources[output]} and {path} would both go to {output}; rename one, or parse "
                "them into different folders"
            )
    check_distinct(sources, [*files, model])
    make_folder(folder)
    left = {}
    for output, path in sources.items():
        if not os.path.isfile(output):
            left[path] = output
        elif newer := [p for p in (path, model) if _modified(p) > _modified(output)]:
            log.warning(f"{output} is older than {newer[0]}; delete it to parse that file again")
    if skipped := len(sources) - len(left):
        log.info(f"skipping {skipped:,} of {len(sources):,} files, which {folder} has already")
    return left


def _modified(path: str) -> int:
    return os.stat(path).st_mtime_ns if os.path.isfile(path) else 0


def parse_each(
    parsing: Parsing, outputs: dict[str, str], executor: "Executor | None"
) -> tuple[Tally, int]:
    """A file that fails does not stop the rest. Returns the tally, and how many failed."""
    if os.path.isfile(parsing.model):  # a worker has its own working folder
        parsing = replace(parsing, model=os.path.abspath(parsing.model))
    tasks: list[Callable[[], _Outcome]] = [
        partial(_parse_file, parsing, os.path.abspath(path), os.path.abspath(output))
        for path, output in outputs.items()
    ]
    if executor:
        tasks = [executor.submit(task).result for task in tasks]
    tally, failed = Tally(), 0
    for number, (output, task) in enumerate(zip(outputs.values(), tasks, strict=True), 1):
        outcome = task()
        for warning in outcome.warnings:
            log.warning(warning)
        if outcome.error:
            log.warning(f"[{number}/{len(tasks)}] no {output}: {outcome.error}")
        else:
            log.info(f"[{number}/{len(tasks)}] {output}")
        tally, failed = tally + outcome.tally, failed + bool(outcome.error)
    return tally, failed


def _parse_file(parsing: Parsing, path: str, output: str) -> _Outcome:
    annotator = parsing.annotator(_loaded(parsing.model, _modified(parsing.model)))
    warnings: list[str] = []
    try:
        remove_leftovers(output)
        work = parsing.work(annotator)
        tally = annotate_files(parsing.reader, [path], output, work, warn=warnings.append)
    except BparseError as error:
        return _Outcome(Tally(), [], str(error))
    return _Outcome(tally, warnings)


@lru_cache(maxsize=1)
def _loaded(path: str, _when: int) -> Model:
    """A cluster's worker outlives the command, and the file may be replaced meanwhile."""
    return Model.load(path)


def _annotate_and_clear(annotator: Annotator, sentences: list[Sentence]) -> Tally:
    tally = annotator.annotate(sentences)
    for sentence in sentences:
        sentence.clear_deps()
    return tally
