"""What a worker does with a job: it runs it in a new process, since DyNet never frees memory."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from bilstm_parser import __version__
from bilstm_parser.errors import FileError, TrainingError
from bilstm_parser.experiments.folders import JobFolder, write_record
from bilstm_parser.experiments.jobs import Task
from bilstm_parser.io.output import remove_leftovers
from bilstm_parser.limits import BLAS_THREAD_VARIABLES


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
        if status := _run(out, folder):
            cause = folder.last_message().removeprefix("Error: ")
            if status < 0:
                cause = f"killed by signal {-status}"
                if -status == signal.SIGKILL:
                    cause += "; if memory ran out, run fewer jobs at once"
            folder.failure.touch()
            raise TrainingError(f"{cause} (log: {folder.log})")


def _run(out: Path, folder: JobFolder) -> int:
    command = [sys.executable, "-P", "-m", f"{__package__}.work", out, folder.path]
    environment = os.environ | dict.fromkeys(BLAS_THREAD_VARIABLES, "1")
    environment |= {"TMPDIR": tempfile.gettempdir(), "PYTHONIOENCODING": "utf-8"}
    with (
        open(folder.log, "wb") as log,
        # The process leaves when its standard input closes, so it never outlives this one.
        subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=log, stderr=log, env=environment
        ) as process,
    ):
        return process.wait()
