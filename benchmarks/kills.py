"""Kill training at random moments. Each kill must leave a whole model or none, and be resumable."""

import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import click
from measure import BPARSE, run

import bilstm_parser

SAMPLE = Path(__file__).parent.parent / "examples" / "sample"
EPOCHS = 4


def training(folder: Path) -> list[str]:
    """Full-sized weights on little data, so that much of the time goes into saving."""
    files = {"train": SAMPLE / "dev.conllu", "model": folder / "model", "log": folder / "log"}
    flags = [f"--{name}={path}" for name, path in files.items()]
    return ["train", *flags, f"--epochs={EPOCHS}", "--resume", "--quiet"]


def kill_and_resume(folder: Path, delay: float, while_saving: bool) -> str:
    with subprocess.Popen([*BPARSE, *training(folder)]) as process:
        time.sleep(delay)
        while while_saving and process.poll() is None and not any(folder.glob(".model*.part")):
            time.sleep(0.0005)
        process.kill()
    if not process.returncode:
        return "finished before the kill"
    outcome = "a whole model" if (folder / "model").exists() else "no model"
    if (folder / "model").exists():
        bilstm_parser.load(folder / "model")
    outcome += ", killed while saving" * any(folder.glob(".*.part"))
    run(*training(folder))
    bilstm_parser.load(folder / "model")
    epochs = [json.loads(line)["epoch"] for line in (folder / "log").read_text().splitlines()]
    assert epochs == list(range(1, EPOCHS + 1)), epochs
    assert not any(folder.glob(".model*.part"))
    return outcome


@click.command(help=__doc__)
@click.option("--kills", default=20)
def main(kills: int) -> None:
    draw, outcomes = random.Random(1), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        duration = run(*training(Path(folder))).seconds
    while (done := outcomes.total() - outcomes["finished before the kill"]) < kills:
        with tempfile.TemporaryDirectory() as folder:
            delay = draw.uniform(0, duration)
            outcomes[kill_and_resume(Path(folder), delay, while_saving=done % 2 == 1)] += 1
    for outcome, count in outcomes.most_common():
        print(f"{count:3} {outcome}")
    print(f"all {kills} killed runs resumed and finished")


if __name__ == "__main__":
    main()
