"""`parse --output-dir`: each file into an output of its own, unless that is finished already."""

import hashlib
import itertools
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bilstm_parser import __version__
from bilstm_parser.document.document import Document
from bilstm_parser.errors import BparseError, ConfigError, ModelError, counted
from bilstm_parser.io.compression import COMPRESSED_ENDINGS
from bilstm_parser.io.files import is_stream
from bilstm_parser.io.input_files import InputFile, files_in, without_ending
from bilstm_parser.io.output_folder import OutputFolder, checksum, output_folder
from bilstm_parser.io.overwriting import check_apart
from bilstm_parser.parallel.workers import check_workers, workers
from bilstm_parser.pipeline.lexicon import with_lexicon
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.parsing import writer_for
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.step import Tally
from bilstm_parser.pipeline.streaming import annotate_parts, write_documents
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.binary_files import check_is_text
from bilstm_parser.stored.catalogue import locate
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.inflections import read_inflections

_BUNDLE_BYTES = 1 << 18  # smaller files go to a worker together, and share their batches
_COMPRESSION = 8  # roughly
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parsing:
    """Small enough to send with each file: a worker loads the model itself, once."""

    model: str
    input: InputOptions
    options: Options
    tsv: bool = False
    lexicon: str | None = None

    @property
    def model_files(self) -> list[str]:
        return [locate(self.model), *filter(None, [self.lexicon])]


class _Task(NamedTuple):
    file: InputFile  # by its full path, since a cluster's worker has its own working folder
    given_path: str
    output_name: str
    recipe: str
    draft: str


class _Bundle(NamedTuple):
    parsing: Parsing
    checksums: tuple[str, ...]  # of its `model_files`
    tasks: list[_Task]


class _Outcome(NamedTuple):
    tasks: list[_Task]
    tally: Tally
    error: BparseError | None = None


def parse_into_folder(
    parsing: Parsing,
    paths: Sequence[str],
    folder: str,
    force: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> tuple[Tally, int]:
    """A file that fails does not stop the rest. Also returns how many failed."""
    check_workers(jobs, scheduler)
    if not paths or any(map(is_stream, [*paths, *parsing.model_files])):
        raise ConfigError("--output-dir needs files with names; for a stream, use --output")
    files = _by_output_name(files_in(paths, folder), folder, parsing)
    inputs = [*parsing.model_files, *(file.path for file in files.values())]
    check_apart([os.path.join(folder, name) for name in files], inputs)
    checksums, tally = tuple(map(checksum, parsing.model_files)), Tally(not parsing.tsv)
    with output_folder(folder, force) as outputs:
        _report_outputs_without_input(outputs, files)
        tasks, failed = _unfinished(parsing, checksums, files, outputs)
        if tasks:
            bundles = [_Bundle(_anywhere(parsing), checksums, own) for own in _bundled(tasks)]
            with workers(jobs, scheduler) as executor:
                failed += _publish(_outcomes(bundles, executor), len(tasks), outputs, tally)
    return tally, failed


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
    usual = [".txt", f".{given.format}"] if given.is_table else [".txt"]
    if tsv:
        return without_ending(name, *usual, ".conllu") + ".tsv"
    return without_ending(name, *usual) + ".conllu" if given.is_raw else name


def _report_outputs_without_input(outputs: OutputFolder, files: dict[str, InputFile]) -> None:
    """They are never deleted: each may be all that is left of its text."""
    if others := [name for name in outputs.names() if name not in files]:
        log.warning(
            f"{outputs.path} holds {counted(len(others), 'output')} whose input is gone or was "
            "not named. `select` and `--silver` read the whole folder, so delete what is out of "
            f"date: {', '.join(others)}"
        )


def _unfinished(
    parsing: Parsing, checksums: tuple[str, ...], files: dict[str, InputFile], outputs: OutputFolder
) -> tuple[list[_Task], int]:
    """Also returns how many files cannot be read, or have an output that is not ours to replace."""
    settings = __version__, checksums, parsing.input, parsing.options
    tasks, refused = [], 0
    for number, (name, file) in enumerate(files.items()):
        try:
            shown = file.path if parsing.tsv else None  # a table holds it
            ingredients = settings, file.name, shown, checksum(file.path)
            recipe = hashlib.sha256(ascii(ingredients).encode()).hexdigest()
            if outputs.is_finished(name, recipe):
                continue
            if not parsing.input.skip_invalid:
                check_is_text(file.path, parsing.input.encoding)
        except BparseError as error:
            log.warning(f"not parsing {file.path}: {error}")
            refused += 1
            continue
        draft = outputs.drafts / f"{number}{os.path.splitext(name)[1]}"  # it may be compressed
        source = file._replace(path=os.path.abspath(file.path))
        tasks.append(_Task(source, file.path, name, recipe, str(draft)))
    if skipped := len(files) - len(tasks) - refused:
        log.info(f"skipping {skipped:,} of {len(files):,} files, which {outputs.path} has already")
    return tasks, refused


def _anywhere(parsing: Parsing) -> Parsing:
    """For a worker in another folder. A packaged model keeps its name."""
    model = os.path.abspath(parsing.model) if os.path.isfile(parsing.model) else parsing.model
    return replace(
        parsing, model=model, lexicon=parsing.lexicon and os.path.abspath(parsing.lexicon)
    )


def _bundled(tasks: Sequence[_Task]) -> list[list[_Task]]:
    bundles: list[list[_Task]] = []
    room = 0
    for task in tasks:
        path, size = task.file.path, _BUNDLE_BYTES
        with suppress(OSError):  # it is reported when it is read
            size = os.path.getsize(path) * (
                _COMPRESSION if path.endswith(COMPRESSED_ENDINGS) else 1
            )
        if size >= room:
            bundles.append([])
            room = _BUNDLE_BYTES
        bundles[-1].append(task)
        room -= size
    return bundles


def _publish(outcomes: Iterable[_Outcome], count: int, outputs: OutputFolder, tally: Tally) -> int:
    """Returns how many files failed."""
    numbers, failed = itertools.count(1), 0
    for outcome in outcomes:
        tally.warn_once(outcome.tally.warnings)
        tally.counts.add(outcome.tally.counts)
        tally.skipped += outcome.tally.skipped
        for task in outcome.tasks:
            progress = f"[{next(numbers)}/{count}]"
            output = os.path.join(outputs.path, task.output_name)
            try:
                if outcome.error:
                    raise outcome.error
                outputs.publish(task.output_name, task.recipe, task.draft)
            except BparseError as error:
                problem = (
                    f"{output} is not up to date" if os.path.exists(output) else f"no {output}"
                )
                log.warning(f"{progress} {problem}: {error}")
                failed += 1
            else:
                log.info(f"{progress} {output}")
    return failed


def _outcomes(bundles: Sequence[_Bundle], executor: Executor | None) -> Iterator[_Outcome]:
    """As they finish, so that an interruption loses no file that waits for a longer one."""
    if executor is None:
        return itertools.chain.from_iterable(map(_parse_bundle, bundles))
    futures = [executor.submit(_parse_bundle, bundle) for bundle in bundles]
    return itertools.chain.from_iterable(future.result() for future in as_completed(futures))


def _parse_bundle(bundle: _Bundle) -> list[_Outcome]:
    """After a fault it is halved, until the bad file stands alone."""
    parsing, tasks = bundle.parsing, bundle.tasks
    pipeline = Pipeline(_loaded(parsing, bundle.checksums), parsing.options, quiet=True)
    try:
        return [_Outcome(tasks, _write_drafts(parsing, pipeline, tasks))]
    except BparseError as error:
        if len(tasks) == 1:
            return [_Outcome(tasks, Tally(), error)]
    halves = tasks[: len(tasks) // 2], tasks[len(tasks) // 2 :]
    return [outcome for half in halves for outcome in _parse_bundle(bundle._replace(tasks=half))]


def _write_drafts(parsing: Parsing, pipeline: Pipeline, tasks: Sequence[_Task]) -> Tally:
    reader = parsing.input.open(pipeline.model.tokenizer)
    reader = replace(reader, written=pipeline.written, joins_texts=not parsing.tsv)
    tally = Tally(not parsing.tsv, logs=False)
    parts = (part for task in tasks for part in reader.parts([task.file]) if part)
    documents: Iterable[Document] = annotate_parts(reader, parts, pipeline)
    if is_shared := len(tasks) > 1:
        documents = list(documents)
        for document in documents:
            tally.add(document)
    for task in tasks:
        path = task.file.path
        own = [document.of_source(path) for document in documents] if is_shared else documents
        writer = writer_for(parsing.tsv, reader, [task.file], {path: task.given_path})
        write_documents(own, writer, task.draft, Tally(logs=False) if is_shared else tally)
    return tally


@lru_cache(maxsize=1)
def _loaded(parsing: Parsing, checksums: tuple[str, ...]) -> Model:
    model = Model.load(parsing.model)
    if parsing.lexicon:
        model = with_lexicon(model, read_inflections(parsing.lexicon))
    for path, expected in zip(parsing.model_files, checksums, strict=True):
        if checksum(path) != expected:  # or the record would name the wrong model
            raise ModelError(f"{path} changed during the run, or differs on a worker; run it again")
    return model
