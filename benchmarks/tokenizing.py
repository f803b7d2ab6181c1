"""Fit a tokeniser to each treebank, score it with the official scorer, and time it."""

import io
import re
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import click
from udtools import udeval

from bilstm_parser.document.surface import raw_text
from bilstm_parser.io.storage import Archive, write_archive
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.catalogue import archive_named
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.tokenizer.tokenizer import Tokenizer, Tokens

METRICS = ("Tokens", "Words", "Sentences")
ROUNDS = 7


def as_conllu(text: str, tokens: Tokens) -> str:
    """Each word hangs from the one before it, since the scorer wants trees."""
    forms, lines = tokens.forms(text), []
    for start, end in pairwise([0, *tokens.sentence_ends.tolist()]):
        count = 0
        for token in range(start, end):
            words = tokens.multiword.get(token, (forms[token],))
            if len(words) > 1:
                lines.append(f"{count + 1}-{count + len(words)}\t{forms[token]}" + "\t_" * 8)
            for word in words:
                lines.append(f"{count + 1}\t{word}\t_\t_\t_\t_\t{count}\tdep\t_\t_")
                count += 1
        lines.append("")
    return "\n".join(lines) + "\n"


def measure(folder: Path, part: str) -> list[str]:
    started = time.process_time()
    fitted = fit_tokenizer(Reader().read(folder / "train.conllu"))
    fitting = time.process_time() - started
    with tempfile.TemporaryDirectory() as scratch:
        path, archive = Path(scratch, "tokenizer"), Archive({}, {})
        fitted.add_to(archive)
        write_archive(path, archive)
        size, started = path.stat().st_size, time.process_time()
        tokenizer = Tokenizer.from_archive(archive_named(path))
        loading = time.process_time() - started
    assert tokenizer

    gold = folder / f"{part}.conllu"
    text = raw_text(Reader().read(gold))
    paragraph_starts = [blank.end() for blank in re.finditer("\n\n", text)]
    seconds = []
    for _ in range(ROUNDS):
        started = time.process_time()
        tokens = tokenizer.tokenize(text, paragraph_starts)
        seconds.append(time.process_time() - started)
    files = gold.read_text(encoding="utf-8"), as_conllu(text, tokens)
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(file), "", {}) for file in files))
    return [
        folder.name,
        *(f"{100 * scores[metric].f1:.2f}" for metric in METRICS),
        f"{fitting:.0f} s",
        f"{size / 1e6:.2f} MB",
        f"{1e3 * loading:.0f} ms",
        f"{len(tokens.starts) / sorted(seconds)[ROUNDS // 2]:,.0f}",
    ]


@click.command(help=__doc__)
@click.argument("treebanks", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--part", type=click.Choice(["dev", "test"]), default="dev", show_default=True)
def main(treebanks: tuple[Path, ...], part: str) -> None:
    header = ["Treebank", *METRICS, "Fitting", "Size", "Loading", "Tokens/s"]
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for folder in treebanks:
        print(f"| {' | '.join(measure(folder, part))} |", flush=True)


if __name__ == "__main__":
    main()
