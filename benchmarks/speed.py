"""Training and parsing speed and peak memory on one core: `make bench`."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from measure import corpus, run, use_one_core

PARSED_WORDS = 200_000
EPOCHS = 2
REPEATS = 3
ARCHITECTURES = ["tbmin", "tbext", "gbmin", "gbsibl", "arc-hybrid", "stack-lstm", "chen-manning"]
SETUPS = {arch: ["--arch", arch] for arch in ARCHITECTURES} | {
    f"{arch}+surface": ["--arch", arch, "--config", "surface-features"]
    for arch in ("gbmin", "gbsibl")
}
# In a process of its own: a child's peak memory counts from that of its parent.
_MATRIX_SPEED = """
import timeit, numpy
matrix = numpy.ones((1000, 1000), numpy.float32)
print(2 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=30)))
"""


@click.command(help=__doc__)
@click.argument("treebank", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("setups", type=click.Choice(list(SETUPS)), nargs=-1)
def main(treebank: Path, setups: tuple[str, ...]) -> None:
    use_one_core()
    gflops = float(subprocess.check_output([sys.executable, "-c", _MATRIX_SPEED]))
    print(f"{treebank.name}, one core; float32 matrix product: {gflops:.0f} GFLOPS\n")
    print("| Parser | Training, words/s | With dev scoring | MB | Parsing, words/s | MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        model, log, text = (Path(folder, name) for name in ("model", "log", "text"))
        text.write_bytes(b"".join(corpus(treebank, PARSED_WORDS)))
        data = "--train", treebank / "train.conllu", "--dev", treebank / "dev.conllu"
        for name in setups or SETUPS:
            files = "--model", model, "--log", log, "--force", "--quiet"
            training = run("train", *data, *files, "--epochs", EPOCHS, *SETUPS[name])
            epochs = [json.loads(line) for line in log.read_text().splitlines()]
            speed = statistics.harmonic_mean([epoch["words_per_second"] for epoch in epochs])
            whole = sum(e["words"] for e in epochs) / sum(e["seconds"] for e in epochs)
            parsing = sorted(run("parse", model, text, "-q") for _ in range(REPEATS))[REPEATS // 2]
            print(
                f"| `{name}` | {speed:,.0f} | {whole:,.0f} | {training.megabytes:.0f} "
                f"| {PARSED_WORDS / parsing.seconds:,.0f} | {parsing.megabytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
