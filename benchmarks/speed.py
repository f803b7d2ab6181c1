"""Speed and memory of whole processes on one core, as medians of rounds in which all take turns.

Each TEXT is LANGUAGE=PATH: a file, or a folder of files, with a paragraph on each line. The parts:

\b
spacy    raw text to all columns beside spaCy's small model, also with AVX2 alone
short    one English sentence of 15 words through `process`, repeated, beside spaCy
ways     the other ways to use the first language's model, as shares of `parse`'s speed
models   each language's own speed
memory   `parse` on its text and on ten times as much, and `process` on 10 MB
parsers  each --parser on the words and tags of --gold
"""

import csv
import gzip
import json
import os
import platform
import re
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from measure import BPARSE, Cost, cache_bytecode, cost, printed, use_one_core

Command = Sequence[object]

PARTS = "spacy", "short", "ways", "models", "memory", "parsers"
SENTENCE = "The farmer bought two young goats at the market and took them home yesterday."
CALLS = 300
ROW_WORDS = 70  # between spaces: a row of a table has whole paragraphs, and at least so many words
UNSPACED = re.compile("[\u3040-\u9fff]")
UNSPACED_WORDS = 0.6  # for each such character
LARGE_TEXT = 10_000_000
KERNELS = "from bilstm_parser import native; print('\"' + native.kernels() + '\"')"
WITH_AVX2 = "from bilstm_parser import cli, native; assert native.use_kernels('avx2'); cli.main()"
API = (
    "import bilstm_parser, collections, json, sys, timeit; "
    "parser = bilstm_parser.load(sys.argv[1]); text = open(sys.argv[2], encoding='utf-8').read(); "
)
ROWS = "[json.loads(line)['text'] for line in text.split('\\n')[:-1]]"
REPEAT = (
    f"call = lambda: parser.process(text); call(); "
    f"print(timeit.timeit(call, 'import gc; gc.enable()', number={CALLS}) / {CALLS})"
)


def paragraphs(source: Path, words: float) -> Iterator[str]:
    """The first that hold this many words. spaCy would make tokens of other than single spaces."""
    for path in sorted(source.iterdir(), reverse=True) if source.is_dir() else [source]:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            for own in filter(None, map(str.split, file)):
                yield (paragraph := " ".join(own))
                words -= len(own) + UNSPACED_WORDS * len(UNSPACED.findall(paragraph))
                if words <= 0:
                    return


def words_in(path: Path) -> int:
    with path.open("rb") as lines:
        return sum(line.partition(b"\t")[0].isdigit() for line in lines)


def spread(values: Iterable[float], form: str) -> str:
    own = sorted(values)
    return f"{statistics.median(own):{form}} ({own[0]:{form}}–{own[-1]:{form}})"


def show(*cells: object, is_head: bool = False) -> None:
    print("\n" * is_head + f"| {' | '.join(map(str, cells))} |", flush=True)
    if is_head:
        print("|---" + "|--:" * (len(cells) - 1) + "|")


def ratios(costs: Sequence[Cost], others: Sequence[Cost], factor: float = 1) -> list[float]:
    """How many times as fast as the other it was, in each round."""
    return [factor * b.seconds / a.seconds for a, b in zip(costs, others, strict=True)]


def speed_and_memory(words: int, costs: Sequence[Cost]) -> tuple[str, str]:
    speed = spread((words / own.seconds for own in costs), ",.0f")
    return speed, f"{statistics.median(own.megabytes for own in costs):,.0f}"


@dataclass(frozen=True)
class Benchmark:
    texts: dict[str, Path]  # by language
    gold: Path | None
    peers: Path | None
    trained: Sequence[Path]
    rounds: int
    scratch: Path
    cores: set[int]  # all that this process had before it was pinned

    def spacy(self) -> None:
        has_avx2 = printed(sys.executable, "-c", KERNELS) in ("avx512", "avx512-vnni", "amx")
        show("Raw text", "Words", "Words/s", "MB", "× spaCy", is_head=True)
        for language, text in self.texts.items():
            if not (model := self._spacy_model(language)):
                continue
            words, arguments = self._words(language), self._parsing(language, text)
            commands = {f"`{language}`": [*BPARSE, *arguments]}
            if has_avx2:
                commands[f"`{language}`, AVX2 alone"] = [
                    sys.executable,
                    "-c",
                    WITH_AVX2,
                    *arguments,
                ]
            name = f"spaCy, `{model.name}`"
            printed(*self._spacy, "repeat", model, SENTENCE, 1)  # so that its files are cached too
            costs = self._in_turns(commands | {name: [*self._spacy, "annotate", model, text]})
            for system, own in costs.items():
                lead = spread(ratios(own, costs[name]), ".1f")
                show(system, f"{words:,}", *speed_and_memory(words, own), lead)

    def short(self) -> None:
        path, model = self._file("sentence", SENTENCE), self._spacy_model("en")
        seconds = defaultdict(list)
        for _ in range(self.rounds):
            seconds["`Parser.process`"].append(printed(*self._api("en", path, REPEAT)))
            if model:
                seconds["spaCy"].append(printed(*self._spacy, "repeat", model, SENTENCE, CALLS))
        show("One sentence", "Milliseconds", "× spaCy", is_head=True)
        for name, own in seconds.items():
            leads = [
                theirs / ours for ours, theirs in zip(own, seconds.get("spaCy", ()), strict=False)
            ]
            show(
                name,
                spread((1e3 * each for each in own), ".2f"),
                spread(leads, ".2f") if leads else "",
            )
        (costs,) = self._in_turns({"": [*BPARSE, *self._parsing("en", path)]}).values()
        show("The whole command", spread((1e3 * own.seconds for own in costs), ".0f"), "")

    def ways(self) -> None:
        language, text = next(iter(self.texts.items()))
        table, lines, folder = self._short_texts(text)
        parse = [*BPARSE, *self._parsing(language, text)]
        commands: dict[str, Command] = {
            "`parse --input text`": parse,
            "`--tsv`": [*parse, "--tsv"],
            "`-o x.xz`": [*parse, "-o", self.scratch / "x.xz"],
            "`--input csv`": [*BPARSE, *self._parsing(language, table, "csv")],
            "A folder of small files": [*BPARSE, *self._parsing(language, folder)],
            "`Parser.table`": self._api(language, lines, f"parser.table({ROWS})"),
            "`Parser.pipe`": self._api(
                language, lines, f"collections.deque(parser.pipe({ROWS}), 0)"
            ),
            "`Parser.process`": self._api(language, text, "parser.process(text)"),
        }
        if len(self.cores) > 1:
            commands["`--jobs 2`, on two cores"] = [*parse, "--jobs", 2]
        words = dict.fromkeys(commands, self._words(language))
        for name in ("eval", "analyze suspects") if self.gold else ():
            assert self.gold
            commands[f"`{name} --model`"] = [*BPARSE, *name.split(), "--model", language, self.gold]
            words[f"`{name} --model`"] = words_in(self.gold)
        costs, base = self._in_turns(commands), next(iter(commands))
        show(f"With `{language}`", "Words/s", "MB", "Share", is_head=True)
        for name, own in costs.items():
            shares = ratios(own, costs[base], words[name] / words[base])
            show(name, *speed_and_memory(words[name], own), spread(shares, ".0%"))

    def models(self) -> None:
        show("Model", "Words", "Words/s", "MB", is_head=True)
        for language, text in self.texts.items():
            words = self._words(language)
            (costs,) = self._in_turns({"": [*BPARSE, *self._parsing(language, text)]}).values()
            show(f"`{language}`", f"{words:,}", *speed_and_memory(words, costs))

    def memory(self) -> None:
        """In one round. The longer texts repeat the first."""
        language, text = next(iter(self.texts.items()))
        data, longer = text.read_bytes(), self.scratch / "longer"
        parse = [*BPARSE, *self._parsing(language, longer)]
        show("Call", "MB of text", "Seconds", "MB", is_head=True)
        for name, copies, command in (
            ("`parse`", 1, parse),
            ("`parse`", 10, parse),
            (
                "`Parser.process`",
                -(-LARGE_TEXT // len(data)),
                self._api(language, longer, "parser.process(text)"),
            ),
        ):
            with longer.open("wb") as file:
                file.writelines([data] * copies)
            seconds, megabytes = cost(command)
            show(name, f"{copies * len(data) / 1e6:.1f}", f"{seconds:.1f}", f"{megabytes:,.0f}")

    def parsers(self) -> None:
        if not self.gold:
            raise click.UsageError("the part `parsers` needs --gold")
        commands = {path.stem: [*BPARSE, "parse", path, self.gold, "-q"] for path in self.trained}
        show("Parser", "Words/s", "MB", is_head=True)
        for name, costs in self._in_turns(commands).items():
            show(f"`{name}`", *speed_and_memory(words_in(self.gold), costs))

    def _in_turns(self, commands: Mapping[str, Command]) -> dict[str, list[Cost]]:
        costs = defaultdict(list)
        for name, command in [*commands.items()] * self.rounds:
            if "--jobs" in command:
                os.sched_setaffinity(0, self.cores)
            costs[name].append(cost(command))
            use_one_core()
        return costs

    def _words(self, language: str) -> int:
        """As bparse counts them, for all systems. This run also brings its files into the cache."""
        parsed = self.scratch / f"{language}.conllu"
        if not parsed.exists():
            cost([*BPARSE, *self._parsing(language, self.texts[language])], output=parsed)
        return words_in(parsed)

    def _parsing(self, language: str, path: Path, kind: str = "text") -> list[object]:
        return ["parse", language, "--input", kind, "--quiet", path]

    def _api(self, language: str, path: Path, code: str) -> Command:
        return [sys.executable, "-c", API + code, language, path]

    @property
    def _spacy(self) -> Command:
        assert self.peers
        return [self.peers / "bin" / "python", Path(__file__).with_name("run_spacy.py")]

    def _spacy_model(self, language: str) -> Path | None:
        pattern = f"models/{language}_core_*_sm/{language}_core_*"
        return next(self.peers.glob(pattern), None) if self.peers else None

    def _file(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text, "utf-8")
        return self.scratch / name

    def _short_texts(self, text: Path) -> tuple[Path, Path, Path]:
        """The same text in rows: as CSV, as JSON Lines and as a folder."""
        rows = [""]
        for paragraph in text.read_text("utf-8").split("\n\n")[:-1]:
            if len(rows[-1].split()) >= ROW_WORDS:
                rows.append("")
            rows[-1] += f"\n\n{paragraph}" if rows[-1] else paragraph
        table, folder = self.scratch / "rows.csv", self.scratch / "rows"
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(rows)])
        folder.mkdir()
        for number, row in enumerate(rows):
            self._file(f"rows/{number:07}.txt", row)
        lines = "".join(f"{json.dumps({'text': row})}\n" for row in rows)
        return table, self._file("rows.jsonl", lines), folder


FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("texts", metavar="TEXT...", nargs=-1)
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS[:3])
@click.option("--gold", type=FILE, help="A treebank of the first language, for eval and suspects.")
@click.option("--peers", type=Path, help="spaCy's virtual environment, with its models in models/.")
@click.option("--parser", "trained", type=FILE, multiple=True, help="A model file.")
@click.option("--rounds", type=click.IntRange(1), default=5)
@click.option("--words", type=click.IntRange(1), default=170_000, help="Of a text, between spaces.")
def main(
    texts: tuple[str, ...],
    parts: tuple[str, ...],
    gold: Path | None,
    peers: Path | None,
    trained: tuple[Path, ...],
    rounds: int,
    words: int,
) -> None:
    if not texts and {"ways", "memory"} & set(parts):
        raise click.UsageError("give a TEXT, such as en=wikipedia.txt")
    for library in "OMP", "OPENBLAS", "MKL", "BLIS":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{name[1] if name else platform.machine()}, {printed(sys.executable, '-c', KERNELS)}")
    with tempfile.TemporaryDirectory() as folder:
        cache_bytecode(Path(folder, "bytecode"))
        paths = {}
        for language, _, source in (text.partition("=") for text in texts):
            paths[language] = Path(folder, f"{language}.txt")
            with paths[language].open("w", encoding="utf-8") as file:
                file.writelines(f"{own}\n\n" for own in paragraphs(Path(source), words))
        cores = os.sched_getaffinity(0)
        use_one_core()
        for part in parts:
            getattr(Benchmark(paths, gold, peers, trained, rounds, Path(folder), cores), part)()


if __name__ == "__main__":
    main()
