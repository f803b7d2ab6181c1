"""How far the grids of an output folder are."""

from collections import Counter
from pathlib import Path

from bilstm_parser.analysis.table import Row, Table
from bilstm_parser.experiments.folders import JobFolder
from bilstm_parser.experiments.plan import read_plans

_STATES = "done", "running", "failed", "pending"


def status(out: Path) -> list[Table]:
    """The runs in each state, then the jobs that are running or have failed."""
    progress: list[Row] = []
    jobs: dict[Path, Row] = {}

    def state_of(name: str, folder: JobFolder) -> str:
        if (state := folder.state()) in ("running", "failed"):
            row = {"job": name, "state": state, "log": str(folder.log)}
            jobs.setdefault(folder.path, row | {"message": folder.last_message()})
        return state

    for plan in read_plans(out):
        counts: Counter[tuple[str, str]] = Counter()
        for treebank, column in plan.columns.items():
            for name in column.tagging:
                state_of(f"{treebank}: tagging", JobFolder(out / name))
        for treebank, cell, folder in plan.runs(out):
            counts[treebank, state_of(f"{treebank}/{cell.row}/{cell.seed}", folder)] += 1
        progress += [
            {"grid": plan.name, "treebank": name} | {s: counts[name, s] for s in _STATES}
            for name in plan.columns
        ]
    return [
        Table("progress", "Runs", ("grid", "treebank", *_STATES), progress),
        Table("jobs", "Running or failed", ("job", "state", "log", "message"), [*jobs.values()]),
    ]
