"""The speed benchmark's plots, with a panel for each treebank."""

from functools import partial
from pathlib import Path
from statistics import median

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator
from matplotlib.transforms import Bbox
from parts import Record

from bilstm_parser.analysis.views.figure import Panel, render
from bilstm_parser.analysis.views.palette import BLUE, GREY, INK, MARKERS, SERIES, VERMILION

SHAPES = {"gold": "o", "none": "s"}
LETTER, LINE = 0.0135, 0.04  # the size of a label's letters, as shares of the axes
HEIGHT = 4.2  # inches


def speed_and_las(part: Record, axes: Axes) -> None:
    thousands, points = part["inputs"]["long"]["words"] / 1000, []
    for name, row in part["systems"].items():
        if row["options"]:  # the same parser again
            continue
        speed = median(thousands / seconds for seconds in row["seconds"])
        colour = VERMILION if row["peer"] else BLUE
        face = "white" if row["one_epoch"] else colour
        axes.plot(speed, row["las"], SHAPES[row["tags"]], color=colour, mfc=face, ms=5)
        points.append((speed, row["las"], name, colour))
    axes.margins(0.15)
    axes.set(xlabel="thousand words per second", ylabel="test LAS")
    axes.set(xlim=(0, axes.get_xlim()[1]), ylim=axes.get_ylim())
    _label(axes, points)
    keys = {"gold tags": ("o", INK), "words alone": ("s", INK), "one epoch": ("o", "white")}
    handles = [Line2D([], [], ls="", marker=m, color=INK, mfc=f, ms=5) for m, f in keys.values()]
    axes.legend(handles, keys, loc="lower right", bbox_to_anchor=(1, 0.98), ncols=3, fontsize=8)


def _label(axes: Axes, points: list[tuple[float, float, str, str]]) -> None:
    """Each name in the nearest free place, as several parsers lie close together."""
    to_axes = axes.transLimits.transform
    spots = [to_axes((speed, las)) for speed, las, *_ in points]
    taken = [Bbox.from_bounds(x - LETTER, y - LINE / 2, 2 * LETTER, LINE) for x, y in spots]
    for (x, y), (*_, name, colour) in zip(spots, points, strict=True):
        width = LETTER * len(name)
        places = [
            Bbox.from_bounds(x + shift, y + (rise - 0.5) * LINE, width, LINE)
            for rise in sorted(range(-6, 7), key=abs)
            for shift in (1.5 * LETTER, -1.5 * LETTER - width)
        ]
        inside = [box for box in places if 0 <= min(box.extents) <= max(box.extents) <= 1]
        place = min(inside, key=lambda box: box.count_overlaps(taken))
        taken.append(place.padded(-0.001))
        side, edge = ("left", place.x0) if place.x0 > x else ("right", place.x1)
        middle = place.y0 + LINE / 2
        axes.plot((x, edge), (y, middle), color=GREY, lw=0.4, zorder=1, transform=axes.transAxes)
        style: Record = {"color": colour, "fontsize": 8, "ha": side, "va": "center"}
        axes.text(edge, middle, name, style, transform=axes.transAxes)


def time_by_length(part: Record, axes: Axes) -> None:
    for (name, row), colour, marker in zip(part.items(), SERIES, MARKERS, strict=False):
        lengths, times = list(map(int, row)), list(map(median, row.values()))
        axes.loglog(lengths, times, color=colour, marker=marker, label=name)
    axes.set_xticks(lengths, map(str, lengths))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.set(xlabel="words in a sentence", ylabel="microseconds per word")
    axes.grid(axis="y")
    axes.legend()


def draw(runs: list[Record], folder: Path, kind: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, part, plot in (
        ("speed-las", "parse", speed_and_las),
        ("speed-length", "lengths", time_by_length),
    ):
        measured = [run for run in runs if run.get(part)]
        panels = [Panel(run["treebank"], partial(plot, run[part]), HEIGHT) for run in measured]
        if panels:
            (folder / f"{name}.{kind}").write_bytes(render(panels, kind))
