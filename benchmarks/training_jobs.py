"""Time whole runs of `bparse train` with one job and with several, and compare their dev LAS."""

import json
import statistics
import tempfile
from pathlib import Path

import click
from commands import bparse
from measure import run


@click.command(help=__doc__)
@click.argument("treebank")
@click.argument("silver", nargs=-1)
@click.option("--epochs", default=8)
@click.option("--seed", "seeds", multiple=True, default=[1, 2])
@click.option("--jobs", default=2)
@click.option("--arch", default="biaffine")
def main(
    treebank: str, silver: tuple[str, ...], epochs: int, seeds: list[int], jobs: int, arch: str
) -> None:
    data = [f"--train={treebank}", *(f"--silver={path}" for path in silver)]
    flags = *data, f"--arch={arch}", f"--epochs={epochs}", "--patience=0", "--quiet"
    ratios, gains = [], []
    for seed in seeds:
        seconds, las = [], []
        for count in 1, jobs:
            with tempfile.TemporaryDirectory() as folder:
                model = Path(folder, "model")
                cost = run("train", *flags, f"--seed={seed}", f"--jobs={count}", "--model", model)
                record = json.loads(bparse("info", model, "--json"))["training"]
            seconds.append(cost.seconds)
            las.append(record["dev_las_full"])
            print(f"seed {seed}, --jobs {count}: {seconds[-1]:.1f} s, dev LAS {las[-1]:.2f}")
        ratios.append(seconds[0] / seconds[1])
        gains.append(las[1] - las[0])
    ratio, gain = statistics.median(ratios), statistics.fmean(gains)
    print(f"--jobs {jobs}: {ratio:.2f} times as fast (median), dev LAS {gain:+.2f} (mean)")


if __name__ == "__main__":
    main()
