"""Fit a tokeniser to each treebank, score it with the official scorer, and time it."""

import io
import math
import re
import tempfile
import textwrap
import time
import zlib
from itertools import pairwise, product
from pathlib import Path

import click
from udtools import udeval
from xopen import xopen

from bilstm_parser.document.sentence import Sentence
from bilstm_parser.document.surface import raw_text
from bilstm_parser.io.storage import Archive, write_archive
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.catalogue import archive_named
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.tokenizer.tokenizer import Tokenizer, Tokens
from bilstm_parser.training.plain_text import sample_paragraphs
from bilstm_parser.treebank.part_files import treebank_part

METRICS = ("Tokens", "Words", "Sentences")
ROUNDS = 7
LAYOUTS = ("paragraphs", "lines", "wrapped")
PATH = click.Path(exists=True, path_type=Path)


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


def laid_out(sentences: list[Sentence], layout: str) -> str:
    if layout == "lines":
        return "".join(raw_text([sentence]) for sentence in sentences)
    paragraphs = raw_text(sentences).split("\n\n")
    if layout == "wrapped":
        wrapper = textwrap.TextWrapper(72, break_long_words=False, break_on_hyphens=False)
        paragraphs = list(map(wrapper.fill, paragraphs))
    return "\n\n".join(paragraphs)


def fit(files: list[Path], texts: tuple[Path, ...]) -> tuple[Tokenizer, list[str]]:
    """With the time to fit it, its compressed size, and the time to load it."""
    started = time.process_time()
    treebank = (sentence for file in files for sentence in Reader().read(file))
    fitted = fit_tokenizer(treebank, sample_paragraphs(texts, "utf-8", math.inf))
    fitting = time.process_time() - started
    with tempfile.TemporaryDirectory() as scratch:
        path, archive = Path(scratch, "tokenizer"), Archive({}, {})
        fitted.add_to(archive)
        write_archive(path, archive)
        size, started = len(zlib.compress(path.read_bytes())), time.process_time()
        tokenizer = Tokenizer.from_archive(archive_named(path))
        loading = time.process_time() - started
    return tokenizer, [f"{fitting:.0f} s", f"{size / 1e3:.0f} kB", f"{1e3 * loading:.0f} ms"]


def measure(tokenizer: Tokenizer, gold: Path, layout: str) -> list[str]:
    text = laid_out(list(Reader().read(gold)), layout)
    paragraph_starts = [blank.end() for blank in re.finditer("\n\n", text)]
    seconds = []
    for _ in range(ROUNDS):
        started = time.process_time()
        tokens = tokenizer.tokenize(text, paragraph_starts)
        seconds.append(time.process_time() - started)
    with xopen(gold, encoding="utf-8") as stream:
        files = stream.read(), as_conllu(text, tokens)
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(file), "", {}) for file in files))
    speed = len(tokens.starts) / sorted(seconds)[ROUNDS // 2]
    return [*(f"{100 * scores[metric].f1:.2f}" for metric in METRICS), f"{speed:,.0f}"]


@click.command(help=__doc__)
@click.argument("treebanks", nargs=-1, type=PATH)
@click.option("--part", type=click.Choice(["dev", "test"]), default="dev", show_default=True)
@click.option("--text", multiple=True, type=PATH, help="Plain text to learn from.")
@click.option("--examples", multiple=True, type=PATH, help="More CoNLL-U to learn from.")
@click.option("--also", multiple=True, type=PATH, help="More CoNLL-U to score on.")
@click.option("--layout", multiple=True, type=click.Choice(LAYOUTS), default=LAYOUTS[:1])
def main(
    treebanks: tuple[Path, ...],
    part: str,
    text: tuple[Path, ...],
    examples: tuple[Path, ...],
    also: tuple[Path, ...],
    layout: tuple[str, ...],
) -> None:
    header = ["Treebank", "Layout", *METRICS, "Tokens/s", "Fitting", "Size", "Loading"]
    print(f"| {' | '.join(header)} |\n|---|---|{'--:|' * (len(header) - 2)}")
    for folder in treebanks:
        tokenizer, costs = fit([*treebank_part(folder, "train"), *examples], text)
        for gold, each in product([*treebank_part(folder, part), *also], layout):
            row = gold.parent.name, each, *measure(tokenizer, gold, each), *costs
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
