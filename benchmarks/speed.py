"""Speed, memory and LAS on one core: `make bench`, or with UDPipe and spaCy `make bench-peers`.

SYSTEMS narrows the parsers. The measurements go to results.json in the work folder, where a part
that is not run keeps its earlier ones. report.py makes tables and plots of them.
"""

import json
import os
import platform
import re
import tempfile
from importlib import metadata
from pathlib import Path

import click
from measure import use_one_core
from parts import Benchmark, Record, say
from raw_text import RawText
from systems import ON_REQUEST, SYSTEMS, Commands

PARTS = "parse", "train", "jobs", "lengths", "text"
KNOWN = SYSTEMS | ON_REQUEST
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
COUNT = click.IntRange(1)


def processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return name[1] if name else platform.machine()


def peer_versions(environment: Path) -> dict[str, str]:
    folders = [str(path) for path in environment.glob("lib/*/site-packages")]
    return {
        name: package.version
        for name in ("ufal.udpipe", "spacy")
        for package in metadata.distributions(name=name, path=folders)
    }


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("treebank", type=FOLDER)
@click.argument("names", metavar="[SYSTEMS]...", type=click.Choice(list(KNOWN)), nargs=-1)
@click.option("--work", type=Path, required=True, help="Keeps this treebank's models and results.")
@click.option("--peers", type=FOLDER, help="A virtual environment with ufal.udpipe and spacy.")
@click.option("--models", type=FOLDER, help="Trained ARCH.model files; others get one epoch.")
@click.option("--text", type=FILE, help="English, a paragraph on each line, for the part `text`.")
@click.option("--text-model", default="en", help="Our model for that text.")
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--repeats", type=COUNT, default=3, help="Rounds of the headline systems and jobs.")
@click.option("--slow-repeats", type=COUNT, default=1, help="Rounds of all else.")
@click.option("--train-all", is_flag=True, help="Time the training of every system.")
@click.option("--words", type=COUNT, default=500_000, help="The size of the input to parse.")
def main(
    treebank: Path,
    names: tuple[str, ...],
    work: Path,
    peers: Path | None,
    models: Path | None,
    text: Path | None,
    text_model: str,
    parts: tuple[str, ...],
    repeats: int,
    slow_repeats: int,
    train_all: bool,
    words: int,
) -> None:
    if not peers and any(KNOWN[name].is_peer for name in names):
        raise click.UsageError("udpipe and spacy need --peers")
    systems = {name: KNOWN[name] for name in names or SYSTEMS if peers or not KNOWN[name].is_peer}
    for library in "OMP", "OPENBLAS", "MKL", "BLIS":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    cores = os.sched_getaffinity(0)
    use_one_core()

    work.mkdir(parents=True, exist_ok=True)
    path = work / "results.json"
    results: Record = json.loads(path.read_text()) if path.exists() else {}
    results |= {"treebank": treebank.resolve().name, "processor": processor()}
    if peers:
        results["versions"] = peer_versions(peers)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        setting = treebank, systems, Commands(peers, work, models), Path(scratch), cores
        benchmark = Benchmark(*setting, words, repeats, slow_repeats, train_all)
        for part in parts:
            if part != "text":
                results[part] = getattr(benchmark, part)()
            elif text:
                results[part] = RawText(benchmark, text, text_model).measure()
            else:
                say("raw text is left out: it needs --text")
            path.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
