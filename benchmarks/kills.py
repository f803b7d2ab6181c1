"""Kill training at random moments. Each kill must leave a whole model or none, and be resumable.

With --transformer, kill `distill` in each stage. It must resume to the same model.
"""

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


def kill_distill(folder: Path, transformer: str) -> None:
    """Each kill comes just after a line of the log."""
    data = f"--train={SAMPLE}", f"--text={SAMPLE.parent / 'texts'}", f"--transformer={transformer}"
    command = ["distill", *data, "--set=epochs=3", "--set=teacher.epochs=3", "--model"]
    run(*command, folder / "unbroken", "--quiet")
    moments = ["stage 1", "epoch 1/"], ["stage 2"], ["stage 3", "epoch 1/"], ["stage 4"]
    for stage, starts in enumerate(moments, 1):
        model = folder / f"killed-{stage}"
        with subprocess.Popen([*BPARSE, *command, model], stderr=subprocess.PIPE) as process:
            lines = map(bytes.decode, process.stderr or ())
            for start in starts:
                next(own for own in lines if own.startswith(start))
            process.kill()
        assert not model.exists()
        run(*command, model, "--quiet")
        assert model.read_bytes() == (folder / "unbroken").read_bytes()
        assert list(folder.glob(f"*{model.name}*")) == [model]
        print(f"killed in stage {stage}, distill resumed to the same model")


@click.command(help=__doc__)
@click.option("--kills", default=20)
@click.option("--transformer", help="A small encoder, such as tests/tiny_encoder.py makes.")
def main(kills: int, transformer: str | None) -> None:
    if transformer:
        with tempfile.TemporaryDirectory() as folder:
            return kill_distill(Path(folder), transformer)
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
