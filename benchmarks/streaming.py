"""Time and peak memory of parsing 200,000 and 2,000,000 words from a pipe."""

from pathlib import Path

import click
from inputs import corpus
from measure import run, use_one_core


@click.command(help=__doc__)
@click.argument("treebank", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("model")
def main(treebank: Path, model: str) -> None:
    use_one_core()
    costs = []
    for words in (200_000, 2_000_000):
        costs.append(run("parse", model, "--quiet", piped=corpus(treebank, words)))
        print(f"{words:,} words: {costs[-1].seconds:.1f} s, {costs[-1].megabytes:.0f} MB")
    time, memory = (large / small for small, large in zip(*costs, strict=True))
    print(f"time x {time:.2f}, memory x {memory:.3f}")


if __name__ == "__main__":
    main()
