"""The work of a grid. A job's folder is named after all that decides its result."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from bilstm_parser import __version__
from bilstm_parser.config import Config
from bilstm_parser.errors import FileError
from bilstm_parser.experiments.migrations import StoredRuns
from bilstm_parser.io.files import is_stream, open_input

# In every key. Raise it only when the same settings and data come to give other results: the runs
# of every grid are then repeated. A new setting with an off value is no reason, nor is a release.
RESULTS_VERSION = "0.1.0"
_KEY_LENGTH = 16

Task = dict[str, Any]  # all that the job's process is told, as JSON


@dataclass(frozen=True)
class Job:
    name: str  # for people
    folder: str  # within the output folder
    task: Task
    needs: tuple["Job", ...] = ()


@dataclass(frozen=True)
class VectorFile:
    path: str
    checksum: str

    @classmethod
    def read(cls, path: str) -> "VectorFile":
        if is_stream(path):
            raise FileError(f"{path} can be read only once; name a file")
        with open_input(path) as stream:
            return cls(path, hashlib.file_digest(stream, "sha256").hexdigest())


def key(*decisive: object) -> str:
    text = json.dumps([RESULTS_VERSION, *decisive], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:_KEY_LENGTH]


def data_folder(checksum: str) -> str:
    return f"data/{checksum[:_KEY_LENGTH]}"


def run_job(
    name: str,
    checksum: str,
    config: Config,
    beam: int,
    vectors: VectorFile | None,
    stored: StoredRuns,
) -> Job:
    """`name` is treebank/row/seed."""
    needs = _tagging_jobs(name.partition("/")[0], checksum, config)
    task = _task("run", checksum, config) | {
        "beam": beam,
        "vectors": vectors and vars(vectors),
        "tagging": [job.folder for job in needs],
    }
    inputs = checksum, beam, vectors and vectors.checksum
    own, *former = (
        f"runs/{config.arch}-{config.seed}-{key(settings, *inputs)}"
        for settings in (config.without_off(), *stored.spellings(config))
    )
    folder = next((folder for folder in former if folder in stored), own)
    return Job(name, folder, task, needs)


def _tagging_jobs(treebank: str, checksum: str, config: Config) -> tuple[Job, ...]:
    """The tagger, then any folds. All runs with the same tagger settings share them."""
    if config.tags_itself:
        return ()
    settings = {k: v for k, v in config.without_off().items() if k.startswith("tagger_")}
    folder = f"tags/{key(settings, checksum)}"
    folds = [
        Job(
            f"{treebank}: tags of fold {fold + 1}",
            f"{folder}/fold-{fold + 1}-of-{config.folds}",
            _task("fold", checksum, config) | {"fold": fold},
        )
        for fold in range(config.folds if config.tags == "predicted" else 0)
    ]
    return Job(f"{treebank}: tagger", f"{folder}/tagger", _task("tagger", checksum, config)), *folds


def _task(kind: str, checksum: str, config: Config) -> Task:
    return {
        "kind": kind,
        "version": __version__,
        "data": data_folder(checksum),
        "config": config.to_dict(),
    }
