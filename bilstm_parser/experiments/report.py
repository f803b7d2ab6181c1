"""The report on an output folder: tables and plots for each grid, and one page with all."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bilstm_parser.analysis.compare import LEVEL
from bilstm_parser.analysis.report import Progress
from bilstm_parser.analysis.views.figure import render
from bilstm_parser.analysis.views.markup import as_latex, as_markdown
from bilstm_parser.analysis.views.page import Section, page
from bilstm_parser.analysis.views.tables import as_tsv
from bilstm_parser.errors import DataError, FileError, ModelError, counted
from bilstm_parser.experiments import figures
from bilstm_parser.experiments.folders import JobFolder, read_record, reading_record
from bilstm_parser.experiments.plan import read_plans
from bilstm_parser.experiments.pooled import PooledDevSets
from bilstm_parser.experiments.results import (
    GridResults,
    as_printed,
    each_run,
    marked_pairs,
    means,
    tests,
)
from bilstm_parser.io.output import make_folder, write_file
from bilstm_parser.scoring.scorer import METRICS

_FEWEST_FOR_MARKS = 4
_NO_GOLD = " In the no_gold columns, the intact model's tree chooses the deleted word."
_OPTIONAL_FILE = re.compile(
    r"(features|ablation|length|errors|impact)\.(svg|png|pdf)"
    r"|(features|ablation|length|tests|scores|labels|vectors|decisions)\.tsv"
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    folder: Path
    plot_kind: str
    impact_sentences: int
    progress: Progress

    def write(self, out: Path) -> list[str]:
        """Returns each grid's table in Markdown."""
        grids = [GridResults(plan, out) for plan in read_plans(out)]
        if not any(results.runs for results in grids):
            raise DataError(f"no run in {out} has finished; see `bparse experiment status`")
        sections, tables = [], []
        for results in grids:
            if results.unfinished:
                log.warning(
                    f"{results.plan.name}: left out {counted(results.unfinished, 'unfinished run')}"
                )
            if results.runs:
                files, own = self._grid(results)
                self._save(results.plan.name, files)
                sections += own
                tables.append(files["table.md"].decode().rstrip("\n"))
        title = ", ".join(results.plan.name for results in grids if results.runs)
        write_file(self.folder / "report.html", page(title, {}, sections).encode())
        return tables

    def _grid(self, results: GridResults) -> tuple[dict[str, bytes], list[Section]]:
        plan, tested = results.plan, tests(results)
        averaged, text = means(results, tested), _caption(results)
        printed = replace(as_printed(averaged), title=plan.title)
        details = [table for table in (tested, each_run(results)) if table.rows]
        texts = {"table.md": as_markdown(printed, text), "table.tex": as_latex(printed, text)}
        sections, tables = [Section(plan.title, text, [printed, *details])], [averaged, *details]
        files = {}
        for name, section in self._figures(results):
            sections.append(replace(section, title=f"{plan.name}: {section.title}"))
            tables += section.tables
            if section.panels:
                files[f"{name}.{self.plot_kind}"] = render(section.panels, self.plot_kind)
        texts |= {f"{table.name}.tsv": as_tsv(table) for table in tables}
        return files | {name: f"{text}\n".encode() for name, text in texts.items()}, sections

    def _figures(self, results: GridResults) -> Iterator[tuple[str, Section]]:
        wishes, metric = results.plan.report, results.metrics[-1]
        measure = f"{wishes['data']} {METRICS[metric]}"
        tags = "; ".join(f"{name} has {_tags(results, name)}" for name in results.treebanks)
        text = f"Scores are {measure}: the mean over the seeds, then over the treebanks. {tags}."
        for name, measured, drawn in (
            ("features", figures.features, figures.feature_bars),
            ("ablation", figures.ablation, figures.ablation_bars),
        ):
            if name in wishes["figures"]:
                table = measured(results, metric)
                if not table.rows:
                    log.warning(f"{results.plan.name}: no finished rows make the {name} figure")
                note = _NO_GOLD if any(row.get("ablated_no_gold") for row in table.rows) else ""
                yield name, Section(name.capitalize(), text + note, [table], drawn(table, measure))
        try:
            yield from self._pooled(results, metric)
        except (DataError, FileError, ModelError) as error:  # the tables need none of these files
            log.warning(f"{results.plan.name}: left out pooled analyses: {error}")

    def _pooled(self, results: GridResults, metric: str) -> Iterator[tuple[str, Section]]:
        wishes = results.plan.report
        wanted = [name for name in ("length", "errors") if name in wishes["figures"]]
        if wishes["impact"] and self.impact_sentences:
            wanted.append("impact")
        if not wanted:
            return
        pool = PooledDevSets(results, metric)
        scope = f"Pooled over the dev sets of {', '.join(pool.treebanks)}, with the first seed."
        for name in wanted:
            for section in pool.sections(name, self.impact_sentences, self.progress):
                yield name, replace(section, text=f"{scope} {section.text}")

    def _save(self, grid: str, files: dict[str, bytes]) -> None:
        make_folder(self.folder / grid)
        for name, content in files.items():
            write_file(self.folder / grid / name, content)
        for path in (self.folder / grid).iterdir():
            if _OPTIONAL_FILE.fullmatch(path.name) and path.name not in files:
                path.unlink()  # from an earlier report: it would pass for part of this one


def _caption(results: GridResults) -> str:
    """All that a reader needs in order to compare these scores with others."""
    wishes = results.plan.report
    metrics = " / ".join(METRICS[metric] for metric in results.metrics)
    parts = [
        f"{wishes['data'].capitalize()} {metrics}, with punctuation "
        f"{'counted' if wishes['punctuation'] else 'left out'}.",
        "Each is the mean of the seeds, with their standard deviation.",
        *(_conditions(results, treebank) for treebank in results.treebanks),
    ]
    if pairs := [f"{mark} {first} or {second}" for (first, second), mark in marked_pairs(results)]:
        parts.append(
            "A mark means significantly better than the other of a pair (exact rank-sum test, "
            f"p < {LEVEL}): {'; '.join(pairs)}."
        )
        if min(map(len, results.runs.values())) < _FEWEST_FOR_MARKS:
            parts.append(f"A mark needs about {_FEWEST_FOR_MARKS} seeds of each.")
    if any(run.reads_gold for run in results.samples.values()):
        parts.append("A row that reads gold is a diagnostic, not a parsing result.")
    if results.unfinished:
        parts.append(f"Unfinished runs, left out: {results.unfinished:,}.")
    return " ".join([*parts, _cost(results)])


def _conditions(results: GridResults, treebank: str) -> str:
    counts = [len(runs) for (_, name), runs in results.runs.items() if name == treebank]
    seeds = counted(max(counts), "seed")
    if min(counts) < max(counts):
        seeds = f"{min(counts)} to {seeds}"
    facts = [seeds, _tags(results, treebank), *results.plan.columns[treebank].remarks]
    return f"{treebank}: {', '.join(facts)}."


def _tags(results: GridResults, treebank: str) -> str:
    """As in: gold tags (but no tags for no-pos)."""
    rows: dict[str, list[str]] = {}
    for row in results.samples:
        if (row, treebank) in results.runs:
            rows.setdefault(results.tags(row, treebank), []).append(row)
    usual, *others = sorted(rows, key=lambda tags: -len(rows[tags]))
    exceptions = "; ".join(f"{tags} tags for {', '.join(rows[tags])}" for tags in others)
    return f"{usual} tags (but {exceptions})" if others else f"{usual} tags"


def _cost(results: GridResults) -> str:
    runs = {run.folder.path: run for own in results.runs.values() for run in own}
    training, tagging = sum(run.figures["cpu_seconds"] for run in runs.values()), 0.0
    for name in {name for column in results.plan.columns.values() for name in column.tagging}:
        if (path := JobFolder(results.out / name).result).exists():
            with reading_record(path):
                tagging += read_record(path)["cpu_seconds"]
    return f"Core-minutes: {training / 60:,.0f} for the runs, {tagging / 60:,.0f} for the taggers."
