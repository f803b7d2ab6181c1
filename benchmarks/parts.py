"""The parts of the speed benchmark on a treebank. Each returns its measurements, as JSON values."""

import filecmp
import json
import os
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import inputs
from measure import BPARSE, cost, printed, run
from systems import PEERS, Commands, System

Record = dict[str, Any]

MATRIX = sys.executable, Path(__file__).with_name("matrix.py")
SINGLE_PASS = "biaffine", "udpipe"
TRAINED = "biaffine", "gbmin", "tbmin", "gbsibl", "spacy"
TRAINING_WORDS = 50_000
BY_LENGTH = "biaffine", "gbmin", "gbsibl", "tbmin"
LENGTHS = 5, 10, 20, 40, 80, 160, 320
SECONDS_PER_LENGTH = 0.6
PIPED_BYTES = 1 << 16


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Benchmark:
    treebank: Path
    systems: dict[str, System]
    commands: Commands
    scratch: Path
    cores: set[int]  # all that this process had before it was pinned
    words: int
    repeats: int
    slow_repeats: int
    train_all: bool

    def parse(self) -> Record:
        self._make_models(self.systems)
        sizes = {}
        for tags in inputs.KINDS:
            for kind, sentences in {
                "long": inputs.first(self.words, inputs.endless(self.treebank)),
                "single_pass": inputs.read(self.treebank),
                "test": inputs.read(self.treebank, ["test"]),
            }.items():
                sizes[kind] = inputs.write(self.scratch / f"{kind}.{tags}", sentences, tags)
        # Scoring comes first, so that no timed run has to fetch its files from disk.
        rows = {name: defaultdict(list, self._describe(s)) for name, s in self.systems.items()}
        gflops, helps = [], []
        for number in range(self.repeats):
            gflops.append(printed(*MATRIX))
            helps.append(run("--help").seconds)
            for name, system in self.systems.items():
                row = rows[name]
                row["startup_seconds"].append(self._startup(system))
                if not system.headline and number >= self.slow_repeats:
                    continue
                seconds, megabytes = cost(self._parsing(system, "long"))
                row["seconds"].append(seconds)
                row["megabytes"].append(megabytes)
                say(f"round {number + 1}, {name}: {sizes['long']['words'] / seconds:,.0f} words/s")
                if name in SINGLE_PASS:
                    single = cost(self._parsing(system, "single_pass"))
                    row["single_pass_seconds"].append(single.seconds)
        return {"inputs": sizes, "gflops": gflops, "help_seconds": helps, "systems": rows}

    def train(self) -> Record:
        source, dev, log = (self.scratch / name for name in ("train", "dev", "log"))
        data = inputs.first(TRAINING_WORDS, inputs.read(self.treebank, ["train"]))
        words = inputs.write(source, data)["words"]
        inputs.write(dev, inputs.first(500, inputs.read(self.treebank, ["dev"])))
        models = dict.fromkeys(system.model for system in self.systems.values())
        rows: Record = {m: defaultdict(list) for m in models if self.train_all or m in TRAINED}
        for _ in range(self.slow_repeats):
            for model, row in rows.items():
                command = self.commands.train(model, source, dev, self.scratch / model)
                if model in PEERS:
                    steady = ["--full-batches"] * (model == "spacy")
                    megabytes = cost([*command, *steady], output=log).megabytes
                    speed = words / float(log.read_text())
                else:
                    # The older parsers first fit a CRF tagger, which is slow and is not timed.
                    hasty = ["--set", "tagger_iterations=1"] * (model != "biaffine")
                    megabytes = cost([*command, *hasty, "--log", log]).megabytes
                    speed = json.loads(log.read_text())["words_per_second"]
                row["words_per_second"].append(speed)
                row["megabytes"].append(megabytes)
                say(f"training {model}: {speed:,.0f} words/s")
        return {"words": words, "systems": rows}

    def jobs(self) -> Record:
        """With the first of our parsers."""
        name = next((name for name, system in self.systems.items() if not system.is_peer), None)
        if name is None or len(self.cores) < 2:
            say("--jobs is left out: it needs two cores and one of our parsers")
            return {}
        system = self.systems[name]
        self._make_models({name: system})
        sentences = inputs.first(self.words, inputs.endless(self.treebank))
        size = inputs.write(self.scratch / f"long.{system.tags}", sentences, system.tags)
        seconds: dict[str, list[float]] = {"1": [], "2": []}
        piped_seconds: dict[str, list[float]] = {"1": [], "2": []}
        identical = True
        pinned = os.sched_getaffinity(0)
        os.sched_setaffinity(0, self.cores)
        for _ in range(self.repeats):
            for jobs, times in seconds.items():
                command = [*self._parsing(system, "long"), "--jobs", jobs]
                times.append(cost(command, output=self.scratch / jobs).seconds)
                say(f"{name} --jobs {jobs}: {size['words'] / times[-1]:,.0f} words/s")
                command = [*self.commands.parse(system, Path("-")), "--jobs", jobs]
                with (self.scratch / f"long.{system.tags}").open("rb") as file:
                    chunks = iter(partial(file.read, PIPED_BYTES), b"")
                    piped = cost(command, chunks, self.scratch / f"piped-{jobs}")
                piped_seconds[jobs].append(piped.seconds)
            for other in "2", "piped-1", "piped-2":
                identical &= filecmp.cmp(self.scratch / "1", self.scratch / other, shallow=False)
        os.sched_setaffinity(0, pinned)
        result = {"system": name, "words": size["words"], "identical": identical}
        return result | {"seconds": seconds, "piped_seconds": piped_seconds}

    def lengths(self) -> Record:
        """Microseconds per word, without start-up."""
        systems = {name: system for name, system in self.systems.items() if name in BY_LENGTH}
        self._make_models(systems)
        rows: Record = {name: defaultdict(list) for name in systems}
        for _ in range(self.slow_repeats):
            for name, system in systems.items():
                for length, microseconds in self._by_length(system):
                    rows[name][length].append(microseconds)
                    say(f"{name}, sentences of {length}: {microseconds:.0f} µs per word")
        return rows

    def _by_length(self, system: System) -> Iterator[tuple[int, float]]:
        startup = statistics.median(self._startup(system) for _ in range(3))
        words = self.words // 10
        for length in LENGTHS:
            pieces = inputs.first(words, inputs.of_length(length, self.treebank))
            size = inputs.write(self.scratch / f"pieces.{system.tags}", pieces, system.tags)
            seconds = cost(self._parsing(system, "pieces")).seconds - startup
            yield length, 1e6 * seconds / size["words"]
            if seconds > SECONDS_PER_LENGTH:  # or a cubic decoder would take minutes
                words = int(words * SECONDS_PER_LENGTH / seconds)

    def _make_models(self, systems: dict[str, System]) -> None:
        """On the whole training file, as a smaller vocabulary would be misleadingly fast."""
        files = self.treebank / "train.conllu", self.treebank / "dev.conllu"
        for system in systems.values():
            path = self.commands.path(system.model)
            if not path.exists():
                say(f"training {path}, which later runs reuse")
                draft = self.scratch / path.name  # an interrupted run must leave no half model
                cost(self.commands.train(system.model, *files, draft))
                draft.rename(path)

    def _parsing(self, system: System, kind: str) -> list[object]:
        return self.commands.parse(system, self.scratch / f"{kind}.{system.tags}")

    def _startup(self, system: System) -> float:
        sentence = inputs.first(1, inputs.read(self.treebank))
        inputs.write(self.scratch / f"one.{system.tags}", sentence, system.tags)
        return cost(self._parsing(system, "one")).seconds

    def _describe(self, system: System) -> Record:
        parsed, model = self.scratch / "parsed", self.commands.path(system.model)
        cost(self._parsing(system, "test"), output=parsed)
        row = {
            "peer": system.is_peer,
            "tags": system.tags,
            "precision": system.precision,
            "options": system.options,
            "one_epoch": not self.commands.is_trained(system.model),
            "las": printed(*BPARSE, "eval", self.treebank / "test.conllu", parsed, "--json")["las"],
        }
        if system.precision == "float32":
            row["multiply_adds"] = printed(*MATRIX, model)
        return row
