"""What a worker does with a job: it runs it in a new process, since DyNet never frees memory."""

from functools import partial
from pathlib import Path

from bilstm_parser import __version__
from bilstm_parser.errors import OUT_OF_MEMORY, BparseError, FileError, TrainingError
from bilstm_parser.experiments.folders import JobFolder, write_record
from bilstm_parser.experiments.jobs import Task
from bilstm_parser.experiments.work import do_job
from bilstm_parser.io.output import remove_leftovers
from bilstm_parser.parallel.ordered_map import ordered_map


def execute(out: Path, name: str, task: Task) -> None:
    if task["version"] != __version__:
        raise TrainingError(
            f"a worker has bparse {__version__}, not {task['version']}; install one version on all"
        )
    if not (out / task["data"]).is_dir():
        raise FileError(f"a worker cannot see {out}; put --out on storage that all workers share")
    folder = JobFolder(out / name)
    with folder.claimed():
        if folder.done():
            return
        for path in (folder.result, folder.failure, folder.epochs):
            path.unlink(missing_ok=True)
        for path in (folder.model, folder.epochs, folder.output("dev"), folder.output("test")):
            remove_leftovers(path)
        write_record(folder.task, task)
        try:
            with ordered_map(partial(do_job, out), [folder], jobs=1, fresh=True) as results:
                next(results)
        except Exception as error:
            folder.failure.touch()
            raise TrainingError(f"{failure_cause(error)} (log: {folder.log})") from None


def failure_cause(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    return str(error) if isinstance(error, BparseError) else f"{type(error).__name__}: {error}"
