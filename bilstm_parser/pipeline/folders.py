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
from bilstm_parser.pipeline.formats import InputOptions
from bilstm_parser.pipeline.model import Model
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.stage import Counts
from bilstm_parser.pipeline.streaming import annotate_files

if TYPE_CHECKING:
    from concurrent.futures import Executor

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parsing:
    """Small enough to send with each file: a worker loads the model itself, once."""

    model: str
    input: InputOptions
    options: Options


class _Outcome(NamedTuple):
    counts: Counts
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
    pipeline: Pipeline, parsing: Parsing, outputs: dict[str, str], executor: "Executor | None"
) -> tuple[Counts, int]:
    """A file that fails does not stop the rest. Returns the counts, and how many failed."""
    if os.path.isfile(parsing.model):  # a worker has its own working folder
        parsing = replace(parsing, model=os.path.abspath(parsing.model))
    tasks: list[Callable[[], _Outcome]] = [
        partial(_parse_file, parsing, os.path.abspath(path), os.path.abspath(output))
        for path, output in outputs.items()
    ]
    if executor:
        tasks = [executor.submit(task).result for task in tasks]
    counts, failed = Counts(), 0
    for number, (output, task) in enumerate(zip(outputs.values(), tasks, strict=True), 1):
        outcome = task()
        for warning in outcome.warnings:
            log.warning(warning)
        if outcome.error:
            log.warning(f"[{number}/{len(tasks)}] no {output}: {outcome.error}")
        else:
            log.info(f"[{number}/{len(tasks)}] {output}")
        counts.add(outcome.counts)
        failed += bool(outcome.error)
    pipeline.finish(counts)
    return counts, failed


def _parse_file(parsing: Parsing, path: str, output: str) -> _Outcome:
    model = _loaded(parsing.model, _modified(parsing.model))
    pipeline = Pipeline(model, parsing.options, quiet=True)
    warnings: list[str] = []
    try:
        remove_leftovers(output)
        counts = annotate_files(
            parsing.input.open(), [path], output, pipeline, warn=warnings.append
        )
    except BparseError as error:
        return _Outcome(Counts(), [], str(error))
    return _Outcome(counts, warnings)


@lru_cache(maxsize=1)
def _loaded(path: str, _when: int) -> Model:
    """A cluster's worker outlives the command, and the file may be replaced meanwhile."""
    return Model.load(path)
