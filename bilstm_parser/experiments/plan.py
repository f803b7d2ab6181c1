"""From a grid to its jobs, and the stored plan that tells `status` and `report` of them."""

import logging
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from bilstm_parser import limits
from bilstm_parser.config import Config
from bilstm_parser.errors import ConfigError, FileError, counted
from bilstm_parser.experiments.folders import JobFolder, read_record, reading_record, write_record
from bilstm_parser.experiments.grid import Grid
from bilstm_parser.experiments.jobs import Job, VectorFile, data_folder, key, run_job
from bilstm_parser.experiments.migrations import StoredRuns
from bilstm_parser.experiments.treebanks import Treebank, find
from bilstm_parser.readers.conllu import Reader

_PLANS = "grids"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cell:
    """One run. Rows with equal settings share its folder, within a grid and between grids."""

    row: str
    seed: int
    folder: str


@dataclass(frozen=True)
class Column:
    """The runs on one treebank."""

    conditions: str  # a key: runs under other conditions do not belong beside these
    vectors: str | None  # the checksum of those in use; other vectors are other conditions
    data: str
    remarks: list[str]  # the conditions, for people
    tagging: list[str]
    cells: list[Cell]

    def after(self, old: "Column | None") -> "Column":
        """With the runs of an earlier command, if they belong beside these."""
        if not old or old.conditions != self.conditions:
            return self
        if old.vectors and self.vectors and old.vectors != self.vectors:
            return self
        return replace(
            self,
            vectors=self.vectors or old.vectors,
            tagging=list(dict.fromkeys(old.tagging + self.tagging)),
            cells=list({(cell.row, cell.seed): cell for cell in old.cells + self.cells}.values()),
        )


@dataclass(frozen=True)
class Plan:
    """All that was asked of a grid since it was last edited, in one command or in several."""

    name: str
    title: str
    source: str  # a key
    rows: dict[str, bool]  # whether each uses pretrained vectors
    report: dict[str, Any]
    columns: dict[str, Column]

    def store(self, out: Path) -> None:
        folder = JobFolder(out / _PLANS)
        path = folder.path / f"{self.name}.json"
        with folder.claimed():
            earlier = _read_plan(path) if path.exists() else self
            whole = self._after(earlier)
            write_record(path, asdict(whole))
        kept = {cell.folder for _, cell, _ in whole.runs(out)}
        gone = [run for _, cell, run in earlier.runs(out) if cell.folder not in kept]
        if finished := sum(run.result.exists() for run in gone):
            log.warning(
                f"the grid, its data or its options have changed, so the table of {self.name} "
                f"loses {counted(finished, 'finished run')}; the earlier command brings them back"
            )

    def runs(self, out: Path) -> Iterator[tuple[str, Cell, JobFolder]]:
        order = {row: place for place, row in enumerate(self.rows)}
        for treebank, column in self.columns.items():
            for cell in sorted(column.cells, key=lambda cell: (order[cell.row], cell.seed)):
                yield treebank, cell, JobFolder(out / cell.folder)

    def _after(self, earlier: "Plan") -> "Plan":
        columns = dict(earlier.columns) if earlier.source == self.source else {}
        columns |= {name: new.after(columns.get(name)) for name, new in self.columns.items()}
        return replace(self, columns=columns)


def make_plan(
    grid: Grid, data: Path, reader: Reader, vectors: str | None, out: Path, dry_run: bool = False
) -> tuple[Plan, list[Job]]:
    """The data is copied to `out`, unless this is a dry run."""
    if len(grid.treebanks) * len(grid.variants) * len(grid.seeds) > limits.GRID_RUNS:
        raise ConfigError(f"the grid is past the limit of {limits.GRID_RUNS:,} runs; narrow it")
    found = {name: find(data, name) for name in grid.treebanks}
    vector_files = _vector_files(grid, vectors)
    stored = StoredRuns(out)
    settings = [f"{name}={value}" for name, value in grid.overrides.items()]
    configs: dict[tuple[str, int], Config] = {}
    for variant in grid.variants:
        off = stored.predated(variant.config(grid.seeds[0]), named=set(variant.settings))
        if off:
            settings.append(
                f"{variant.name} without {', '.join(off)}, which its first runs predate"
            )
            log.info(f"{grid.name}: {settings[-1]}")
        continued = replace(variant, settings=variant.settings | off)
        configs |= {(variant.name, seed): continued.config(seed) for seed in grid.seeds}
    columns: dict[str, Column] = {}
    jobs: list[Job] = []
    for name, files in found.items():
        treebank = Treebank.read(files, reader, grid)
        if not dry_run:
            treebank.store(out / data_folder(treebank.checksum))
        runs = {
            (variant.name, seed): run_job(
                f"{name}/{variant.name}/{seed}",
                treebank.checksum,
                configs[variant.name, seed],
                variant.beam,
                vector_files[name] if variant.vectors else None,
                stored,
            )
            for seed in grid.seeds
            for variant in grid.variants
        }
        jobs += runs.values()
        columns[name] = Column(
            conditions=key(treebank.checksum, grid.overrides),
            vectors=vector_files[name].checksum if vector_files else None,
            data=data_folder(treebank.checksum),
            remarks=[f"{treebank.words:,} training words", *treebank.remarks, *settings],
            tagging=list(dict.fromkeys(need.folder for job in runs.values() for need in job.needs)),
            cells=[Cell(row, seed, job.folder) for (row, seed), job in runs.items()],
        )
    rows = {variant.name: variant.vectors for variant in [*grid.rows, *grid.variants]}
    return Plan(grid.name, grid.title, grid.source, rows, grid.report, columns), jobs


def read_plans(out: Path) -> list[Plan]:
    paths = sorted((out / _PLANS).glob("*.json"))
    if not paths:
        raise FileError(f"{out} holds no experiment; name the --out of `bparse experiment run`")
    return list(map(_read_plan, paths))


def _read_plan(path: Path) -> Plan:
    record = read_record(path)
    with reading_record(path):
        columns = {
            name: Column(**column | {"cells": [Cell(**cell) for cell in column["cells"]]})
            for name, column in record["columns"].items()
        }
        return replace(Plan(**record), name=path.stem, columns=columns)


def _vector_files(grid: Grid, pattern: str | None) -> dict[str, VectorFile]:
    wanting = [variant.name for variant in grid.variants if variant.vectors]
    if wanting and pattern is None:
        raise ConfigError(
            f"{wanting[0]} uses pretrained vectors; give --vectors, or choose rows with --only"
        )
    if pattern is None:
        return {}
    if not wanting:
        raise ConfigError("no row uses --vectors; set 'vectors: true' in the grid, or drop it")
    paths = {name: os.path.abspath(pattern.replace("{treebank}", name)) for name in grid.treebanks}
    files = {path: VectorFile.read(path) for path in set(paths.values())}
    return {name: files[path] for name, path in paths.items()}
