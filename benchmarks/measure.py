"""Running `bparse` as a whole process, with its time and peak memory. Needs Linux."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

BPARSE = [sys.executable, "-m", "bilstm_parser"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def use_one_core() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def run(*arguments: object, piped: Iterable[bytes] = ()) -> Cost:
    started = time.perf_counter()
    command = [*BPARSE, *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        process.stdin.writelines(piped)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6)


def corpus(treebank: Path, words: int) -> list[bytes]:
    """The sentences of the test, dev and training files, repeated up to this many words."""
    sentences = [
        (block + b"\n\n", sum(line.partition(b"\t")[0].isdigit() for line in block.split(b"\n")))
        for part in ("test", "dev", "train")
        for block in (treebank / f"{part}.conllu").read_bytes().strip().split(b"\n\n")
    ]
    chosen: list[bytes] = []
    while words > 0:
        text, length = sentences[len(chosen) % len(sentences)]
        chosen.append(text)
        words -= length
    return chosen
