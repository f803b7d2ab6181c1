"""The part of the speed benchmark that goes from raw text to every column that a system gives."""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
from measure import BPARSE, cost, printed
from parts import Benchmark, Record, say

UDPIPE = "udpipe-pipeline"  # its tokeniser, tagger and parser
SPACY_FOLDER = "models/en_core_web_sm"  # in the peers' environment
STAGES = sys.executable, Path(__file__).with_name("stages.py")
ONE_SENTENCE = "Dogs chase cats."


@dataclass(frozen=True)
class RawText:
    benchmark: Benchmark
    source: Path  # a paragraph on each line
    model: str

    def measure(self) -> Record:
        scratch, commands = self.benchmark.scratch, self.benchmark.commands
        long, one, test = (scratch / f"{kind}.txt" for kind in ("long", "one", "test"))
        _write(long, _paragraphs(self.source, self.benchmark.words))
        _write(one, [ONE_SENTENCE])
        _write(test, _treebank_paragraphs(self.benchmark.treebank))
        ours = ["parse", self.model, "--input", "text", "--quiet"]
        systems: dict[str, list[object]] = {"bparse": [*BPARSE, *ours]}
        if commands.peers:
            (spacy_model,) = (commands.peers / SPACY_FOLDER).glob("en_core_web_sm-*")
            systems["udpipe"] = [*commands.peer("udpipe"), "annotate", self._udpipe_model()]
            systems["spacy"] = [*commands.peer("spacy"), "annotate", spacy_model]

        # These runs come first, so that no timed one has to fetch its files from disk.
        parsed, gold = scratch / "parsed", self.benchmark.treebank / "test.conllu"
        rows: Record = {name: defaultdict(list) for name in systems}
        for name, command in systems.items():
            cost([*command, test], output=parsed)
            rows[name]["scores"] = printed(*BPARSE, "eval", gold, parsed, "--json")["f1"]
            rows[name]["one_epoch"] = name == "udpipe" and not commands.is_trained(UDPIPE)
        stages = printed(*STAGES, *ours, long, "--output", parsed)
        with parsed.open("rb") as lines:
            words = sum(line.partition(b"\t")[0].isdigit() for line in lines)

        for number in range(self.benchmark.repeats):
            for name, command in systems.items():
                seconds, megabytes = cost([*command, long])
                rows[name]["seconds"].append(seconds)
                rows[name]["megabytes"].append(megabytes)
                rows[name]["startup_seconds"].append(cost([*command, one]).seconds)
                say(f"round {number + 1}, {name} on raw text: {words / seconds:,.0f} words/s")
        return {"text": self.source.name, "words": words, "systems": rows, "stages": stages}

    def _udpipe_model(self) -> Path:
        commands, treebank = self.benchmark.commands, self.benchmark.treebank
        path = commands.path(UDPIPE)
        if not path.exists():
            say(f"training {path}, which later runs reuse")
            draft = self.benchmark.scratch / path.name
            files = treebank / "train.conllu", treebank / "dev.conllu", draft
            cost([*commands.peer("udpipe"), "train-pipeline", *files, "--one-epoch"])
            draft.rename(path)
        return path


def _paragraphs(source: Path, words: int) -> Iterator[str]:
    """The first lines that hold this many words between spaces, or all: none is repeated."""
    opener = gzip.open if source.suffix == ".gz" else open
    with opener(source, "rt", encoding="utf-8") as file:
        for line in file:
            yield line
            words -= len(line.split())
            if words <= 0:
                return


def _treebank_paragraphs(treebank: Path) -> list[str]:
    paragraphs = [""]
    for sentence in inputs.read(treebank, ["test"]):
        for line in map(bytes.decode, sentence):
            if line.startswith(("# newdoc", "# newpar")):
                paragraphs.append("")
            elif line.startswith("# text ="):
                paragraphs[-1] += line.partition("=")[2]
    return paragraphs


def _write(path: Path, paragraphs: Iterable[str]) -> None:
    """With single spaces, since spaCy makes tokens of any other white space."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{' '.join(words)}\n\n" for words in map(str.split, paragraphs) if words)
