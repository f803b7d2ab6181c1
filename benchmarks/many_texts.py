"""The speed of each way to parse many short texts, as a share of that of one large file.

Usage: python benchmarks/many_texts.py MODEL TEXT [ROUNDS]

The text is cut into documents of about 100 words. Each way runs in this process, in turn, and its
best CPU time counts, so start-up and loading are left out of all alike.
"""

import csv
import gc
import json
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from bilstm_parser import Parser, limits
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.parsing import parse_files
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.readers import InputOptions
from bilstm_parser.stored.model import Model

WORDS = 100


def short_texts(text: str) -> list[str]:
    """Each has whole lines, as its paragraphs."""
    texts, lines = [], list[str]()
    for line in filter(str.strip, text.split("\n")):
        lines.append(line)
        if sum(len(own.split()) for own in lines) >= 0.7 * WORDS:
            texts.append("\n\n".join(lines))
            lines = []
    return texts


def save(texts: list[str], folder: Path) -> None:
    (folder / "whole").write_text("\n\n".join(texts), "utf-8")
    rows = [{"id": f"r{n}", "date": "2026-01-01", "text": text} for n, text in enumerate(texts)]
    (folder / "jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    with open(folder / "csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    (folder / "files").mkdir()
    for number, text in enumerate(texts):
        (folder / "files" / f"{number:07}.txt").write_text(text, "utf-8")


def ways(name: str, texts: list[str], folder: Path) -> dict[str, Callable[[], object]]:
    model, whole = Model.load(name), "\n\n".join(texts)
    parser, pipeline = Parser(model), Pipeline(model, Options(predict=model.columns))

    def command(kind: str, path: str, tsv: bool = False) -> None:
        usual = gc.get_threshold()
        gc.set_threshold(limits.GC_THRESHOLD)  # as the command does, and the API does not
        paths, output = [str(folder / path)], str(folder / "output")
        parse_files(pipeline, name, InputOptions(kind), paths, output, False, 1, tsv)
        gc.set_threshold(*usual)

    return {
        "--input text": lambda: command("text", "whole"),
        "--input jsonl": lambda: command("jsonl", "jsonl"),
        "--input csv": lambda: command("csv", "csv"),
        "--tsv": lambda: command("text", "whole", tsv=True),
        "--input csv --tsv": lambda: command("csv", "csv", tsv=True),
        "A folder of small files": lambda: command("text", "files"),
        "Parser.table": lambda: parser.table(texts),
        "Parser.pipe": lambda: deque(parser.pipe(texts), 0),
        "Parser.process": lambda: parser.process(whole),
    }


def main(model: str, path: str, rounds: str = "3") -> None:
    texts = short_texts(Path(path).read_text("utf-8"))
    print(f"{len(texts):,} texts of {len(' '.join(texts).split()) / len(texts):.0f} words")
    with tempfile.TemporaryDirectory() as folder:
        save(texts, Path(folder))
        runs, best = ways(model, texts, Path(folder)), dict[str, float]()
        for name, run in [*runs.items()] * int(rounds):
            started = time.process_time()
            result = run()
            best[name] = min(time.process_time() - started, best.get(name, float("inf")))
            del result
    for name, seconds in best.items():
        print(f"{name:24} {seconds:6.2f} s {best['--input text'] / seconds:5.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
