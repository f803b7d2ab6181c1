"""Tiny grids on the sample, and ways to watch their runs."""

import json
import time
from pathlib import Path

import yaml

from support import DEV, TEST, TRAIN, bparse, conllu_text, read, small_settings

SMALL = small_settings("gbmin") | {"epochs": 2, "tagger_iterations": 5, "folds": 2}


def write_treebank(folder, pattern="{}.conllu", parts=("train", "dev", "test")):
    folder.mkdir(parents=True, exist_ok=True)
    for part, source, count in (("train", TRAIN, 40), ("dev", DEV, 10), ("test", TEST, 10)):
        if part in parts:
            (folder / pattern.format(part)).write_text(conllu_text(read(source)[:count]))


def write_grid(folder, overrides=(), **keys):
    """Also its data, unless that is there. Returns the arguments that run it, without --out."""
    grid = {"treebanks": ["toy"], "architectures": ["gbmin"], "overrides": SMALL | dict(overrides)}
    (folder / "grid.yaml").write_text(yaml.safe_dump(grid | keys, sort_keys=False))
    if not (folder / "data").exists():
        write_treebank(folder / "data" / "toy")
    return ["experiment", "run", folder / "grid.yaml", "--data", folder / "data"]


def planned(*arguments):
    """The folder of each job that is left to do, by its name."""
    lines = bparse(*arguments, "--dry-run").stdout.splitlines()
    return {name: Path(folder) for name, folder in (line.split("\t") for line in lines)}


def status(out):
    return json.loads(bparse("experiment", "status", out, "--json").stdout)


def finished(out):
    """What tells a result from one that was written again."""
    return {path: path.stat().st_mtime_ns for path in out.glob("**/result.json")}


def outcomes(out):
    """All that the runs produced, but for their times."""
    return {
        run.name: [
            json.loads((run / "result.json").read_text())["scores"],
            *((run / name).read_bytes() for name in ("model", "dev.conllu.gz", "test.conllu.gz")),
        ]
        for run in (out / "runs").iterdir()
    }


def does_job(process, folder):
    return str(folder / "log") in [file.path for file in process.open_files()]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
