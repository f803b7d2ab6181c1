"""Speed against LAS for teachers and students, from word forms alone and on one core.

Each MODEL is NAME=PATH. Speeds are medians of rounds in which the models take turns, and leave
out start-up. A model that reads a transformer is timed on a tenth of the words.
"""

import tempfile
from pathlib import Path
from statistics import median

import click
import inputs
from matplotlib.axes import Axes
from measure import BPARSE, printed, run, use_one_core
from report import spread, table

from bilstm_parser.analysis.views.figure import Panel, render
from bilstm_parser.analysis.views.palette import BLUE
from bilstm_parser.stored.model import Model


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("treebank", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@click.option("--words", default=200_000, help="The size of the input to time.")
@click.option("--repeats", default=3)
@click.option("--plot", type=Path, help="An SVG file to write.")
def main(treebank: Path, models: tuple[str, ...], words: int, repeats: int, plot: Path) -> None:
    use_one_core()
    paths = dict(model.split("=", 1) for model in models)
    scoring = treebank / "test.conllu", "--tags=predicted", "--json"
    las = {n: printed(*BPARSE, "eval", "--model", p, *scoring)["las"] for n, p in paths.items()}
    speeds: dict[str, list[float]] = {name: [] for name in paths}
    for _ in range(repeats):
        for name, path in paths.items():
            size = words // 10 if Model.load(path).config.transformer else words
            speeds[name].append(speed(path, treebank, size))
    rows = ([name, spread(speeds[name]), f"{las[name]:.2f}"] for name in paths)
    print(table(["Model", "Words/s", "Test LAS"], rows))

    def draw(axes: Axes) -> None:
        for name in paths:
            point = median(speeds[name]), las[name]
            axes.semilogx(*point, "s", color=BLUE, ms=5)
            axes.annotate(name, point, (0, 6), textcoords="offset points", ha="center")
        axes.margins(0.2)
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.set(xlabel="words per second", ylabel="test LAS")

    if plot:
        plot.write_bytes(render([Panel(treebank.name, draw, 3)], "svg"))


def speed(model: str, treebank: Path, words: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path, counts, seconds = Path(folder, "input"), [], []
        for size in 1, words:
            sentences = inputs.first(size, inputs.endless(treebank))
            counts.append(inputs.write(path, sentences, "none")["words"])
            seconds.append(run("parse", model, path, "--quiet").seconds)
    return (counts[1] - counts[0]) / (seconds[1] - seconds[0])


if __name__ == "__main__":
    main()
