"""Handing a grid's jobs to an executor: local workers or a cluster."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from fnmatch import fnmatchcase
from pathlib import Path
from queue import SimpleQueue

from bilstm_parser.errors import ConfigError, TrainingError, quote
from bilstm_parser.experiments.folders import JobFolder, read_record, reading_record
from bilstm_parser.experiments.jobs import Job
from bilstm_parser.experiments.process import execute, failure_cause

log = logging.getLogger(__name__)


def chosen(runs: Sequence[Job], patterns: Iterable[str]) -> set[str]:
    """The folders of the runs whose treebank/row/seed has consecutive parts that fit a pattern."""
    folders = set()
    for pattern in patterns:
        found = {run.folder for run in runs if fnmatchcase(f"/{run.name}/", f"*/{pattern}/*")}
        if not found:
            raise ConfigError(f"--redo {quote(pattern)} names no run; one is {runs[0].name}")
        folders |= found
    return folders


def missing(runs: Sequence[Job], out: Path, redo: set[str]) -> list[Job]:
    """The jobs left to do, each once: first the tagging that is needed, then the runs."""

    def undone(jobs: Iterable[Job]) -> list[Job]:
        distinct: dict[str, Job] = {}
        for job in jobs:
            distinct.setdefault(job.folder, job)
        return [
            job
            for job in distinct.values()
            if job.folder in redo or not JobFolder(out / job.folder).done()
        ]

    left = undone(runs)
    return undone(need for run in left for need in run.needs) + left


def run_all(jobs: Sequence[Job], out: Path, redo: set[str], executor: Executor) -> None:
    """Start each job once those that it needs are done. One that fails stops no other."""
    for folder in redo:
        JobFolder(out / folder).result.unlink(missing_ok=True)
    finished: SimpleQueue[tuple[Job, Future[None]]] = SimpleQueue()
    open_folders = {job.folder for job in jobs}
    failed: set[str] = set()

    def submit(job: Job) -> None:
        future = executor.submit(execute, out, job.folder, job.task)
        future.add_done_callback(lambda done: finished.put((job, done)))

    def close(job: Job, failure: str | None) -> None:
        open_folders.remove(job.folder)
        count = f"[{len(jobs) - len(open_folders)}/{len(jobs)}]"
        if failure:
            failed.add(job.folder)
            log.warning(f"{count} {job.name} failed: {failure}")
        else:
            log.info(f"{count} {job.name}: {_outcome(JobFolder(out / job.folder))}")

    def release(waiting: Iterable[Job]) -> list[Job]:
        left = []
        for job in waiting:
            if lost := [need.name for need in job.needs if need.folder in failed]:
                close(job, f"it needs {lost[0]}")
            elif any(need.folder in open_folders for need in job.needs):
                left.append(job)
            else:
                submit(job)
        return left

    waiting = release(jobs)
    while open_folders:
        job, future = finished.get()
        close(job, _failure(future))
        if job.task["kind"] != "run":
            waiting = release(waiting)
    if failed:
        raise TrainingError(
            f"{len(failed):,} of {len(jobs):,} jobs failed; `bparse experiment status` names their "
            "logs, and the same command tries them again"
        )


def _failure(future: Future[None]) -> str | None:
    error = future.exception()
    if isinstance(error, BrokenExecutor):
        raise error
    return None if error is None else failure_cause(error)


def _outcome(folder: JobFolder) -> str:
    if not folder.result.exists():  # shared storage may show a new file late
        return "done"
    result = read_record(folder.result)
    with reading_record(folder.result):
        las = f"dev LAS {result['scores']['dev']['las_full']:.2f}, " if "scores" in result else ""
        return f"{las}{result['seconds']:,.0f} s"
