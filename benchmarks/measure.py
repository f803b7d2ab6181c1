"""Running a parser as a whole process, with its time and peak memory. Needs Linux."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

BPARSE = [sys.executable, "-m", "bilstm_parser"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def use_one_core() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def cache_bytecode(folder: Path) -> None:
    """As after an installation, Python's bytecode is compiled before any timed run."""
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("PYTHONUNBUFFERED", None)
    cost([sys.executable, "-m", "compileall", "-q", Path(__file__).parents[1] / "bilstm_parser"])


def run(*arguments: object, piped: Iterable[bytes] = ()) -> Cost:
    return cost([*BPARSE, *arguments], piped)


def cost(
    command: Iterable[object], piped: Iterable[bytes] = (), output: Path = Path(os.devnull)
) -> Cost:
    """A child's peak memory counts from that of its parent, so the caller must stay small."""
    words = list(map(str, command))
    with output.open("wb") as file:
        started = time.perf_counter()
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=file) as process:
            assert process.stdin
            process.stdin.writelines(piped)
            process.stdin.close()
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(words)}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6)


def printed(*command: object) -> Any:
    """The JSON value that a command prints."""
    words = list(map(str, command))
    process = subprocess.run(words, stdout=subprocess.PIPE)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(words)}")
    return json.loads(process.stdout)
