"""Figures 3 and 6 of Falenska & Kuhn 2019. The rows that belong together follow from settings."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bilstm_parser.analysis.systems import flagged
from bilstm_parser.analysis.table import Row, Table
from bilstm_parser.analysis.views.figure import Panel
from bilstm_parser.analysis.views.palette import BLUE, INK, VERMILION
from bilstm_parser.analysis.views.text import shortened
from bilstm_parser.experiments.rescoring import mean_by_intact_trees
from bilstm_parser.experiments.results import GridResults

_ENCODERS = {"no BiLSTM": VERMILION, "BiLSTM": BLUE}


def features(results: GridResults, metric: str) -> Table:
    """Each parser's feature sets from the smallest up, and the gain of each over the one before."""
    chosen, treebanks = results.comparable()
    series: dict[tuple[str, int], list[tuple[list[str], str]]] = defaultdict(list)
    families: dict[str, str] = {}  # a name for each set of other settings
    for row in chosen:
        config = results.samples[row].config
        if config.get("ablate") == "none" and (own := _feature_set(config)):
            family = _family(config)
            family = families.setdefault(
                results.conditions(row, "features", "surface", "lstm_layers"),
                f"{family} like {row}" if family in families.values() else family,
            )
            series[family, config["lstm_layers"]].append((own, row))
    rows = []
    for (family, layers), sets in series.items():
        encoder = "BiLSTM" if layers else "no BiLSTM"
        before: list[str] = []
        previous: float | None = None
        for own, row in sorted(sets, key=lambda pair: len(pair[0])):
            added = [name for name in own if name not in before]
            extends = before and added and set(before) <= set(own)
            step = "+" + ",".join(added) if extends else row if before else ",".join(own)
            score = results.mean(row, treebanks, metric)
            gain = None if previous is None else score - previous
            rows.append(
                {"parser": family, "encoder": encoder, "step": step, "row": row}
                | {"score": score, "gain": gain}
            )
            before, previous = own, score
    columns = "parser", "encoder", "step", "row", "score", "gain"
    return Table("features", f"Feature sets, on {', '.join(treebanks)}", columns, rows)


def ablation(results: GridResults, metric: str) -> Table:
    """Each ablated row against the row that differs from it in nothing else.

    In the columns that end in no_gold, the intact model's tree chooses the deleted word.
    """
    positions = {row: run.config.get("ablate", "none") for row, run in results.samples.items()}
    intact_rows = [row for row, position in positions.items() if position == "none"]
    rows = []
    for row, position in positions.items():
        own = results.conditions(row, "ablate")
        alike = [other for other in intact_rows if results.conditions(other, "ablate") == own]
        if position == "none" or not alike or not (treebanks := results.having(row, alike[0])):
            continue
        intact, ablated = (results.mean(name, treebanks, metric) for name in (alike[0], row))
        reads_gold = results.samples[row].reads_gold
        guided = mean_by_intact_trees(results, row, alike[0], metric) if reads_gold else None
        rows.append(
            {"parser": alike[0], "position": flagged(position, reads_gold)}
            | {"treebanks": len(treebanks), "intact": intact, "ablated": ablated}
            | {"drop": intact - ablated, "ablated_no_gold": guided}
            | {"drop_no_gold": None if guided is None else intact - guided}
        )
    columns = (
        *("parser", "position", "treebanks", "intact"),
        *("ablated", "drop", "ablated_no_gold", "drop_no_gold"),
    )
    return Table("ablation", "The drop when a position is deleted from the input", columns, rows)


def feature_bars(table: Table, measure: str) -> list[Panel]:
    def draw(rows: list[Row], axes: Axes) -> None:
        steps = list(dict.fromkeys(row["step"] for row in rows))
        for side, (encoder, colour) in enumerate(_ENCODERS.items()):
            own = [row for row in rows if row["encoder"] == encoder]
            places = np.array([steps.index(row["step"]) for row in own]) + 0.4 * side - 0.2
            scores = [row["score"] for row in own]
            if own:
                hatch = "" if side else "///"
                bars = axes.bar(places, scores, 0.4, color=colour, hatch=hatch, label=encoder)
                axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=7, rotation=90)
        axes.set_xticks(range(len(steps)), list(map(shortened, steps)), fontsize=8)
        axes.set(xlabel="Features; each step keeps the earlier ones", ylabel=measure, ylim=(0, 112))
        axes.set_yticks(range(0, 101, 20))
        axes.legend(loc="upper left", ncols=2, fontsize=8, borderpad=0)

    return [
        Panel(f"Features: {parser}", partial(draw, table.where(parser=parser)))
        for parser in table.distinct("parser")
    ]


def ablation_bars(table: Table, measure: str) -> list[Panel]:
    def draw(rows: list[Row], axes: Axes) -> None:
        paired = np.array([row["drop_no_gold"] is not None for row in rows])
        places, heights = np.arange(len(rows)), np.where(paired, 0.4, 0.8)
        drops = [row["drop"] for row in rows]
        bars = axes.barh(places - 0.2 * paired, drops, heights, color=BLUE, label="As in the paper")
        axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
        if paired.any():
            drops = [rows[place]["drop_no_gold"] for place in places[paired]]
            label = "The intact model's tree chooses"
            bars = axes.barh(
                places[paired] + 0.2, drops, 0.4, color=VERMILION, hatch="///", label=label
            )
            axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.3), ncols=2, fontsize=8)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set_yticks(range(len(rows)), [row["position"] for row in rows])
        axes.set(xlabel=f"Drop in {measure}", ylabel="Deleted", ylim=(len(rows) - 0.4, -0.6))
        axes.margins(x=0.15)

    groups = {parser: table.where(parser=parser) for parser in table.distinct("parser")}
    return [
        Panel(f"Ablation: {shortened(parser)}", partial(draw, rows), 1.6 + 0.3 * len(rows))
        for parser, rows in groups.items()
    ]


def _feature_set(config: Mapping[str, Any]) -> list[str]:
    if "surface" in config:
        parts = ["h", "d", "s"] if config["siblings"] else ["h", "d"]
        return [*parts, *config["surface"]]
    return list(config.get("features", []))


def _family(config: Mapping[str, Any]) -> str:
    if "siblings" in config:
        return "gbsibl" if config["siblings"] else "gbmin"
    return str(config["parser"])
