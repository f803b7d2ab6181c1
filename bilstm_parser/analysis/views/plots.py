"""The panels of each table. Wherever a mean is drawn, so is the size of its bin."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from rich.cells import cell_len

from bilstm_parser.analysis.table import FEWEST_SAMPLES, Row, Table
from bilstm_parser.analysis.views.figure import Panel
from bilstm_parser.analysis.views.palette import BLUE, GREY, INK, MARKERS, PALE, SERIES
from bilstm_parser.analysis.views.text import isolated, shortened
from bilstm_parser.scoring.scorer import METRICS

HEAT_MAP_WORDS = 150
_LONGEST_NAME = 50
_GROUPS_DRAWN = 20


def length(table: Table, metric: str) -> list[Panel]:
    def draw(measure: str, size: str, axes: Axes) -> None:
        bins, systems = table.distinct("length"), table.distinct("system")
        places = [*range(len(bins))[1:], len(bins) + 0.5]  # root last, and apart
        lines = []
        for index, system in enumerate(systems):
            root, *values = _values(table.where(system=system), measure)
            lines += axes.plot(places[:-1], values, **_series_style(index))
            axes.plot(places[-1], root, **_series_style(index))
        sizes = np.mean([_values(table.where(system=name), size) for name in systems], axis=0)
        mean = ", mean of systems" if size == "predicted" and len(systems) > 1 else ""
        axes.set_xticks(places, [*bins[1:], bins[0]], fontsize=8)
        axes.set(xlabel="Arc length", ylabel=f"{measure.capitalize()} (%)")
        axes.grid(axis="y")
        _legend(axes, lines, systems, loc="best", ncols=2 if len(systems) > 4 else 1)
        top = axes.secondary_xaxis("top")
        counts = [f"{np.ceil(count):,.0f}" for count in np.roll(sizes, -1)]
        top.set_xticks(places, counts, rotation=90, fontsize=7, color=GREY)
        top.set_xlabel(f"{size.capitalize()} arcs{mean}", fontsize=8, color=GREY)
        top.tick_params(length=0)
        top.spines["top"].set_visible(False)

    return [
        Panel(f"{measure.capitalize()}: {METRICS[metric]}", partial(draw, measure, size), 3.9)
        for measure, size in (("recall", "gold"), ("precision", "predicted"))
    ]


def errors(scores: Table, labels: Table, metric: str) -> list[Panel]:
    def panel(title: str, axis: str, *groupings: str) -> Panel:
        rows = [row for by in groupings for row in scores.where(by=by)]
        return _dots(title, rows, ("group", "words", metric), axis, METRICS[metric])

    in_gold = [row for row in labels.rows if row["gold"]]
    recall = f"Recall: {METRICS[metric]}"
    vocabulary = " and vocabulary" if scores.where(by="vocabulary") else ""
    return [
        _dots("By label", in_gold, ("label", "gold", "recall"), "Gold label", recall),
        panel("By UPOS", "UPOS", "upos"),
        panel("By sentence length", "Length", "sentence_length"),
        panel(f"By projectivity{vocabulary}", "Kind", "projectivity", "vocabulary"),
    ]


def reliability(summary: Table, bins: Table, review: Table, metric: str) -> list[Panel]:
    systems = summary.distinct("system")

    def draw(table: Table, across: str, up: str, labels: dict[str, str], axes: Axes) -> None:
        axes.plot([0, 100], [0, 100], color=GREY, linestyle=":", linewidth=0.8)
        lines = []
        for index, system in enumerate(systems):
            rows = [row for row in table.where(system=system) if row["words"] >= FEWEST_SAMPLES]
            lines += axes.plot(_values(rows, across), _values(rows, up), **_series_style(index))
        if table is bins and len(systems) == 1:
            for row in rows:
                axes.text(row[across] - 1, row[up] + 2, f"{row['words']:,}", size=7, ha="right")
        axes.set(**labels, xlim=(0, 102), ylim=(0, 104))
        axes.grid()
        _legend(axes, lines, systems, loc="lower right")

    sure = {"xlabel": "Mean confidence of a bin (%)", "ylabel": f"{METRICS[metric]}, %"}
    found = {"xlabel": "Words checked, least confident first (%)", "ylabel": "Errors found (%)"}
    return [
        Panel("Reliability", partial(draw, bins, "confidence", "score", sure), 4.2, 4.6),
        Panel("What to check first", partial(draw, review, "checked", "errors", found), 4.2, 4.6),
    ]


def groups(summaries: Table, runs: Table, metric: str) -> list[Panel]:
    def draw(axes: Axes) -> None:
        for place, row in enumerate(summaries.rows):
            own = _values(runs.where(group=row["group"]), "score")
            dots = axes.plot(own, [place - 0.18] * len(own), "o", color=BLUE, alpha=0.6)
            bar = axes.errorbar(row["mean"], place + 0.1, xerr=row["sd"], fmt="D", c=INK, capsize=3)
        names = [
            f"{shortened(row['group'], _LONGEST_NAME)} ({row['runs']})" for row in summaries.rows
        ]
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel=f"{METRICS[metric]}, %", ylabel="Group (runs)")
        axes.set_ylim(len(names) - 0.4, -0.6)
        axes.ticklabel_format(axis="x", useOffset=False)
        axes.grid(axis="x")
        _legend_above(axes, [*dots, bar], ["run", "mean ± s.d."])

    return [Panel("Scores by group", draw, 1.5 + 0.4 * len(summaries.rows))]


def differences(tests: Table, metric: str) -> list[Panel]:
    """The differences that have an interval: those between single outputs."""
    rows = tests.where(test="bootstrap")

    def draw(axes: Axes) -> None:
        axes.axvline(0, color=GREY, linewidth=0.8)
        for place, row in enumerate(rows):
            difference, low, high = row["difference"], row["low"], row["high"]
            bar = axes.plot([low, high], [place, place], "|-", color=BLUE, markersize=7)
            dot = axes.plot(difference, place, "D", color=INK)
            figures = f"{difference:+.2f} ({low:+.2f} to {high:+.2f})"
            axes.text((low + high) / 2, place - 0.2, figures, size=8, ha="center")
        pairs = [f"{shortened(row['second'])}\nminus {shortened(row['first'])}" for row in rows]
        axes.set_yticks(range(len(rows)), pairs)
        axes.set(xlabel=f"Difference in {METRICS[metric]}, points", ylim=(len(rows) - 0.5, -0.7))
        axes.margins(x=0.25)
        axes.grid(axis="x")
        _legend_above(axes, [*dot, *bar], ["difference", "95% interval"])

    return [Panel("Differences", draw, 1.5 + 0.5 * len(rows))] if rows else []


def impact(table: Table) -> list[Panel]:
    """A panel for each system, all on one scale."""
    if table.name == "vectors":
        return _vectors(table)
    panel = _decisions if table.name == "decisions" else _heat_map
    highest = max(row["impact"] or 0 for row in table.rows) or 1
    return [panel(name, table.where(system=name), highest) for name in table.distinct("system")]


def _vectors(table: Table) -> list[Panel]:
    def drawn(row: Row) -> bool:
        return bool(row["distance"] and row["samples"] >= FEWEST_SAMPLES)

    def draw(system: str, axes: Axes) -> None:
        lines, names = [], []
        for index, relation in enumerate(table.distinct("relation")):
            rows = table.where(system=system, relation=relation)
            impacts = [row["impact"] if drawn(row) else math.nan for row in rows]
            lines += axes.plot(_values(rows, "distance"), impacts, **_series_style(index))
            sizes = [row["samples"] for row in rows if drawn(row)]
            names.append(f"{relation} ({min(sizes):,}–{max(sizes):,})" if sizes else relation)
        if not any(map(drawn, table.where(system=system))):
            axes.text(0.5, 0.4, "Too few sentences", ha="center", transform=axes.transAxes)
        far = max(table.distinct("distance"))
        inner = range(5 - far, far, 5)
        axes.set_xticks([-far, *inner, far], [f"≤{-far}", *map(str, inner), f"≥{far}"])
        axes.set_xlabel("Distance i − j (negative: word j is right of word i; positive: left)")
        axes.set(ylabel="Mean impact of word j (%)", ylim=(0, 1.08 * highest))
        axes.grid(axis="y")
        heading = {"title": "Word j (pairs per point)", "title_fontsize": 7.5, "fontsize": 7.5}
        axes.legend(lines, names, loc="upper left", alignment="left", **heading)

    highest = max((row["impact"] for row in table.rows if drawn(row)), default=0) or 1
    return [
        Panel(
            f"Impact on BiLSTM vectors: {shortened(system, _LONGEST_NAME)}", partial(draw, system)
        )
        for system in table.distinct("system")
    ]


def _decisions(system: str, rows: list[Row], highest: float) -> Panel:
    def draw(axes: Axes) -> None:
        places = range(len(rows))
        bars = axes.barh(places, _values(rows, "impact"), color=BLUE)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
        axes.set_yticks(places, [row["position"] for row in rows])
        axes.set(xlabel="Mean impact (%)", ylabel="Position", ylim=(len(rows) - 0.4, -0.6))
        axes.set_xlim(0, 1.12 * highest)
        side = axes.secondary_yaxis("right")
        counts = [f"{row['decisions']:,} ({row['frequency']:.1f}%)" for row in rows]
        side.set_yticks(places, counts, fontsize=8, color=GREY)
        side.set_ylabel("Decisions with the position", color=GREY)
        side.tick_params(length=0)
        side.spines["right"].set_color(PALE)

    return Panel(f"Impact on decisions: {shortened(system, _LONGEST_NAME)}", draw, _height(rows))


def _heat_map(system: str, rows: list[Row], highest: float) -> Panel:
    words = [
        isolated(f"{row['node']} {shortened(row['form'])}") for row in rows if row["step"] == 1
    ]
    targets = [isolated(shortened(row["target"], _LONGEST_NAME)) for row in rows[:: len(words)]]

    def draw(axes: Axes) -> None:
        matrix = np.reshape(_values(rows, "impact"), (len(targets), len(words)))
        image = axes.imshow(matrix, cmap="Blues", aspect="auto", interpolation="none")
        image.set_clim(0, highest)
        axes.set_xticks(range(len(words)), words, rotation=90)
        axes.set_yticks(range(len(targets)), targets)
        axes.set(xlabel="Input word", ylabel="Target")
        axes.figure.colorbar(image, ax=axes, label="Impact (%)")

    below, beside = (0.08 * max(map(cell_len, labels)) for labels in (words, targets))
    width = beside + 1.4 + max(3, 0.2 * len(words))
    return Panel(
        f"Impact: {shortened(system, _LONGEST_NAME)}", draw, below + _height(targets), width
    )


def _dots(title: str, rows: list[Row], columns: Sequence[str], axis: str, score: str) -> Panel:
    """A line for each group, with a mark on it for each system."""
    key, size, measure = columns
    sizes = {row[key]: row[size] for row in rows}
    shown = list(sizes)[:_GROUPS_DRAWN]
    systems = list(dict.fromkeys(row["system"] for row in rows))

    def draw(axes: Axes) -> None:
        marks = []
        for index, system in enumerate(systems):
            values = _values([row for row in rows if row["system"] == system], measure)
            shift = 0.5 * ((index + 0.5) / len(systems) - 0.5)  # so that equal scores both show
            places = np.arange(len(shown)) + shift
            marks += axes.plot(values[: len(shown)], places, linestyle="", **_series_style(index))
        axes.set_yticks(range(len(shown)), [f"{shortened(g)} ({sizes[g]:,})" for g in shown])
        most = f"; the {len(shown)} commonest" if len(shown) < len(sizes) else ""
        axes.set(xlabel=f"{score}, %", ylabel=f"{axis} (words{most})")
        axes.set(xlim=(-2, 102), ylim=(len(shown) - 0.5, -0.5))
        axes.grid()
        _legend_above(axes, marks, systems)

    return Panel(title, draw, max(2.4, _height(shown)) + 0.1 * len(systems))


def _values(rows: Sequence[Row], column: str) -> list[float]:
    return [math.nan if row[column] is None else row[column] for row in rows]


def _series_style(index: int) -> dict[str, Any]:
    return {"color": SERIES[index % len(SERIES)], "marker": MARKERS[index % len(MARKERS)]}


def _legend(axes: Axes, marks: Sequence[Artist], systems: Sequence[str], **place: Any) -> None:
    axes.legend(marks, [shortened(name, _LONGEST_NAME) for name in systems], fontsize=8, **place)


def _legend_above(axes: Axes, marks: Sequence[Any], names: Sequence[str]) -> None:
    """Among scattered marks, those of a legend would pass for data."""
    across = max(1, _LONGEST_NAME // (max(map(len, names)) + 6))
    _legend(axes, marks, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=across, borderpad=0)
    axes.set_title(axes.get_title("left"), loc="left", pad=8 + 12 * math.ceil(len(names) / across))


def _height(lines: Sequence[object]) -> float:
    return 1 + 0.19 * len(lines)
