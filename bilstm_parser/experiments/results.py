"""The finished runs of a grid, and their scores over seeds."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bilstm_parser.analysis.compare import LEVEL, rank_sum
from bilstm_parser.analysis.systems import flagged
from bilstm_parser.analysis.table import Row, Table
from bilstm_parser.config.schema import completed
from bilstm_parser.experiments.folders import JobFolder, read_record, reading_record
from bilstm_parser.experiments.jobs import key
from bilstm_parser.experiments.plan import Plan
from bilstm_parser.experiments.treebanks import UNTAGGED
from bilstm_parser.scoring.scorer import METRICS

MEAN = "(mean)"  # of the treebanks; none can have this name
_SCORES = [(part, name) for part in ("dev", "test") for name in (*METRICS, "upos")]


@dataclass(frozen=True)
class FinishedRun:
    seed: int
    folder: JobFolder
    config: Mapping[str, Any]
    reads_gold: bool
    figures: Row

    @classmethod
    def read(cls, seed: int, folder: JobFolder, punctuation: bool) -> "FinishedRun":
        result, variant = read_record(folder.result), "" if punctuation else "_no_punct"
        with reading_record(folder.result):
            figures: Row = {}
            for part, name in _SCORES:
                value = result["scores"][part + variant][name]
                figures[f"{part}_{name}"] = (
                    None if name == "upos" and value is None else float(value)
                )
            figures |= {name: int(result[name]) for name in ("epochs", "best_epoch", "cpu_seconds")}
            return cls(seed, folder, completed(result["config"]), result["reads_gold"], figures)


class GridResults:
    def __init__(self, plan: Plan, out: Path) -> None:
        self.plan, self.out = plan, out
        self.metrics: list[str] = plan.report["metrics"]
        self.runs: dict[tuple[str, str], list[FinishedRun]] = {}  # by row and treebank
        self.unfinished = 0
        for treebank, cell, folder in plan.runs(out):
            if folder.result.exists():
                run = FinishedRun.read(cell.seed, folder, plan.report["punctuation"])
                self.runs.setdefault((cell.row, treebank), []).append(run)
            else:
                self.unfinished += 1
        samples = {row: runs[0] for (row, _), runs in self.runs.items()}
        self.samples = {row: samples[row] for row in plan.rows if row in samples}  # a run of each
        self.treebanks = list(dict.fromkeys(treebank for _, treebank in self.runs))

    def label(self, row: str) -> str:
        return flagged(row, self.samples[row].reads_gold)

    def tags(self, row: str, treebank: str) -> str:
        """Which tags the scores rest on."""
        run = self.runs[row, treebank][0]
        if not run.config["tag_dim"] or UNTAGGED in self.plan.columns[treebank].remarks:
            return "no"
        if run.config["tags"] == "predicted":
            return "predicted"
        # The treebank's own tags are kept, so a difference is a blank that the tagger filled.
        unchanged = run.figures[f"{self.plan.report['data']}_upos"] == 100
        return "gold" if unchanged else "gold or, where missing, predicted"

    def conditions(self, row: str, *apart_from: str) -> str:
        """Equal for rows that differ only in these settings, and in the name of their preset."""
        ignored = dict.fromkeys(("arch", "seed", *apart_from))
        return key({**self.samples[row].config, **ignored}, self.plan.rows[row])

    def scores(self, row: str, treebank: str, metric: str) -> list[float]:
        column = f"{self.plan.report['data']}_{metric}"
        return [run.figures[column] for run in self.runs.get((row, treebank), [])]

    def mean(self, row: str, treebanks: list[str], metric: str) -> float:
        """Over the seeds, then over the treebanks."""
        return statistics.fmean(statistics.fmean(self.scores(row, t, metric)) for t in treebanks)

    def having(self, *rows: str) -> list[str]:
        return [t for t in self.treebanks if all((row, t) in self.runs for row in rows)]

    def comparable(self) -> tuple[list[str], list[str]]:
        """The largest block of rows and treebanks in which no result is missing."""
        choices = [[row for row in self.samples if (row, t) in self.runs] for t in self.treebanks]
        rows = max(choices, key=lambda rows: len(rows) * len(self.having(*rows)))
        return rows, self.having(*rows)


def each_run(results: GridResults) -> Table:
    rows = [
        {"treebank": treebank, "row": results.label(row), "seed": run.seed}
        | run.figures
        | {"tags": results.tags(row, treebank)}
        for (row, treebank), runs in results.runs.items()
        for run in runs
    ]
    return Table("runs", "Each run", tuple(rows[0]), rows)


def tests(results: GridResults) -> Table:
    rows = []
    for (first, second), mark in marked_pairs(results):
        for treebank, metric in itertools.product(results.having(first, second), results.metrics):
            ours, theirs = (results.scores(row, treebank, metric) for row in (first, second))
            p = rank_sum(ours, theirs)
            rows.append(
                {"treebank": treebank, "metric": metric, "first": first, "second": second}
                | {"difference": statistics.fmean(theirs) - statistics.fmean(ours)}
                | {"p": p, "significant": p < LEVEL, "mark": mark}
            )
    columns = "treebank", "metric", "first", "second", "difference", "p", "significant", "mark"
    return Table("tests", "Differences: second minus first", columns, rows)


def means(results: GridResults, tested: Table) -> Table:
    marks: dict[tuple[str, ...], str] = defaultdict(str)
    for test in tested.where(significant=True):
        better = test["second" if test["difference"] > 0 else "first"]
        marks[better, test["treebank"], test["metric"]] += test["mark"]
    rows = []
    for row, metric in itertools.product(results.samples, results.metrics):
        cells: dict[str, tuple[int, float, float | None]] = {}
        for treebank in results.having(row):
            scores = results.scores(row, treebank, metric)
            deviation = statistics.stdev(scores) if len(scores) > 1 else None
            cells[treebank] = len(scores), statistics.fmean(scores), deviation
        if len(cells) == len(results.treebanks) > 1:
            count = sum(runs for runs, _, _ in cells.values())
            cells[MEAN] = count, results.mean(row, results.treebanks, metric), None
        rows += [
            {"row": results.label(row), "treebank": treebank, "metric": metric, "runs": runs}
            | {"mean": mean, "sd": deviation, "marks": marks[row, treebank, metric]}
            for treebank, (runs, mean, deviation) in cells.items()
        ]
    return Table("table", "Means over seeds", tuple(rows[0]), rows)


def marked_pairs(results: GridResults) -> Iterator[tuple[list[str], str]]:
    """The pairs to test that have results. No row gets one mark for two of its pairs."""
    used: dict[str, set[str]] = defaultdict(set)
    for pair in results.plan.report["compare"]:
        marks = itertools.chain("†‡§¶", map("({})".format, itertools.count(5)))
        mark = next(m for m in marks if not any(m in used[row] for row in pair))
        for row in pair:
            used[row].add(mark)
        if results.having(*pair):
            yield pair, mark


def as_printed(averaged: Table) -> Table:
    """The paper's layout: 65.47† (0.30) for each row and treebank, and metrics with a slash."""
    cells: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in averaged.rows:
        deviation = "" if row["sd"] is None else f" ({row['sd']:.2f})"
        cells[row["row"], row["treebank"]].append(f"{row['mean']:.2f}{row['marks']}{deviation}")
    treebanks = sorted(averaged.distinct("treebank"), key=MEAN.__eq__)
    rows = [
        {"row": row, "treebank": treebank, "score": " / ".join(cells[row, treebank]) or None}
        for row in averaged.distinct("row")
        for treebank in treebanks
    ]
    return Table("table", averaged.title, tuple(rows[0]), rows, across=("treebank",))
