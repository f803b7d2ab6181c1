"""`parse --output-dir`: each file into an output of its own, unless that is finished already."""

import hashlib
import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bilstm_parser import __version__
from bilstm_parser.document.attributes import Counts
from bilstm_parser.errors import BparseError, ConfigError, ModelError, counted
from bilstm_parser.io.files import is_stream
from bilstm_parser.io.input_files import InputFile, files_in, without_ending
from bilstm_parser.io.output_folder import OutputFolder, checksum, output_folder
from bilstm_parser.io.overwriting import check_apart
from bilstm_parser.parallel.workers import check_workers, workers
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.parsing import writer_for
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.streaming import annotate_files
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.binary_files import check_is_text
from bilstm_parser.stored.catalogue import locate
from bilstm_parser.stored.model import Model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parsing:
    """Small enough to send with each file: a worker loads the model itself, once."""

    model: str
    input: InputOptions
    options: Options
    tsv: bool = False


class _Task(NamedTuple):
    parsing: Parsing
    model_checksum: str
    file: InputFile
    full_path: str  # a cluster's worker has its own working folder
    output_name: str
    recipe: str
    draft: str


class _Outcome(NamedTuple):
    counts: Counts
    warnings: list[str]
    error: BparseError | None = None


def parse_into_folder(
    parsing: Parsing,
    paths: Sequence[str],
    folder: str,
    force: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> tuple[Counts, int]:
    """A file that fails does not stop the rest. Returns the counts, and how many failed."""
    check_workers(jobs, scheduler)
    if not paths or any(map(is_stream, [*paths, parsing.model])):
        raise ConfigError("--output-dir needs files with names; for a stream, use --output")
    files = _by_output_name(files_in(paths, folder), folder, parsing)
    inputs = [locate(parsing.model), *(file.path for file in files.values())]
    check_apart([os.path.join(folder, name) for name in files], inputs)
    with output_folder(folder, force) as outputs:
        _report_outputs_without_input(outputs, files)
        tasks, refused = _unfinished(parsing, files, outputs)
        if not tasks:
            return Counts(), refused
        with workers(jobs, scheduler) as executor:
            counts, failed = _parse_all(tasks, outputs, executor)
    return counts, refused + failed


def _by_output_name(
    files: Sequence[InputFile], folder: str, parsing: Parsing
) -> dict[str, InputFile]:
    named: dict[str, InputFile] = {}
    for file in files:
        name = output_name_of(file.name, parsing.input, parsing.tsv)
        first = named.setdefault(name, file)
        if os.path.normpath(first.path) != os.path.normpath(file.path):
            raise ConfigError(
                f"{first.path} and {file.path} would both go to {os.path.join(folder, name)}; "
                "rename one, or name a folder that holds both, whose subfolders are kept"
            )
    return named


def output_name_of(name: str, given: InputOptions, tsv: bool = False) -> str:
    if tsv:
        return without_ending(name, ".txt", ".conllu") + ".tsv"
    return without_ending(name, ".txt") + ".conllu" if given.is_raw else name


def _report_outputs_without_input(outputs: OutputFolder, files: dict[str, InputFile]) -> None:
    """They are never deleted: each may be all that is left of its text."""
    if others := [name for name in outputs.names() if name not in files]:
        log.warning(
            f"{outputs.path} holds {counted(len(others), 'output')} whose input is gone or was "
            "not named. `select` and `--silver` read the whole folder, so delete what is out of "
            f"date: {', '.join(others)}"
        )


def _unfinished(
    parsing: Parsing, files: dict[str, InputFile], outputs: OutputFolder
) -> tuple[list[_Task], int]:
    """Also returns how many files cannot be read, or have an output that is not ours to replace."""
    model_checksum = checksum(locate(parsing.model))
    if os.path.isfile(parsing.model):  # a cluster's worker has its own working folder
        parsing = replace(parsing, model=os.path.abspath(parsing.model))
    tasks, refused = [], 0
    for number, (name, file) in enumerate(files.items()):
        try:
            ingredients: tuple[object, ...] = (
                __version__,
                model_checksum,
                parsing.input,
                parsing.options,
                file.name,
            )
            ingredients += (file.path,) * parsing.tsv
            recipe = hashlib.sha256(ascii((ingredients, checksum(file.path))).encode()).hexdigest()
            if outputs.is_finished(name, recipe):
                continue
            if not parsing.input.skip_invalid:
                check_is_text(file.path, parsing.input.encoding)
        except BparseError as error:
            log.warning(f"not parsing {file.path}: {error}")
            refused += 1
            continue
        draft = outputs.drafts / f"{number}{os.path.splitext(name)[1]}"  # it may be compressed
        path = os.path.abspath(file.path)
        tasks.append(_Task(parsing, model_checksum, file, path, name, recipe, str(draft)))
    if skipped := len(files) - len(tasks) - refused:
        log.info(f"skipping {skipped:,} of {len(files):,} files, which {outputs.path} has already")
    return tasks, refused


def _parse_all(
    tasks: Sequence[_Task], outputs: OutputFolder, executor: Executor | None
) -> tuple[Counts, int]:
    counts, failed = Counts(), 0
    for number, (task, outcome) in enumerate(_outcomes(tasks, executor), 1):
        progress, output = f"[{number}/{len(tasks)}]", os.path.join(outputs.path, task.output_name)
        for warning in outcome.warnings:
            log.warning(warning)
        try:
            if outcome.error:
                raise outcome.error
            outputs.publish(task.output_name, task.recipe, task.draft)
        except BparseError as error:
            problem = f"{output} is not up to date" if os.path.exists(output) else f"no {output}"
            log.warning(f"{progress} {problem}: {error}")
            failed += 1
        else:
            log.info(f"{progress} {output}")
            counts.add(outcome.counts)
    return counts, failed


def _outcomes(
    tasks: Sequence[_Task], executor: Executor | None
) -> Iterator[tuple[_Task, _Outcome]]:
    """As they finish, so that an interruption loses no file that waits for a longer one."""
    if executor is None:
        return ((task, _parse_file(task)) for task in tasks)
    futures = {executor.submit(_parse_file, task): task for task in tasks}
    return ((futures[future], future.result()) for future in as_completed(futures))


def _parse_file(task: _Task) -> _Outcome:
    parsing = task.parsing
    pipeline = Pipeline(_loaded(parsing.model, task.model_checksum), parsing.options, quiet=True)
    warnings: list[str] = []
    try:
        reader = parsing.input.open(pipeline.model.tokenizer)
        file, writer = (
            task.file._replace(path=task.full_path),
            writer_for(parsing.tsv, {task.full_path: task.file.path}),
        )
        counts = annotate_files(reader, [file], pipeline, writer, task.draft, warn=warnings.append)
    except BparseError as error:
        return _Outcome(Counts(), [], error)
    return _Outcome(counts, warnings)


@lru_cache(maxsize=1)
def _loaded(path: str, expected_checksum: str) -> Model:
    model = Model.load(path)
    if checksum(locate(path)) != expected_checksum:  # or the record would name the wrong model
        raise ModelError(f"{path} changed during the run, or differs on a worker; run it again")
    return model
