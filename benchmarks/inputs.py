"""The benchmarks' input, made from a treebank a sentence at a time, to keep this process small."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

Sentence = list[bytes]  # its lines
PARTS = "test", "dev", "train"
# The columns that each kind of input keeps. No parser sees the trees.
COLUMNS = {"gold": {0, 1, 2, 3, 4, 5, 9}, "none": {0, 1}}
KINDS = (*COLUMNS, "tokens")


def read(treebank: Path, parts: Iterable[str] = PARTS) -> Iterator[Sentence]:
    for part in parts:
        with (treebank / f"{part}.conllu").open("rb") as file:
            yield from (list(lines) for blank, lines in groupby(file, bytes.isspace) if not blank)


def endless(treebank: Path) -> Iterator[Sentence]:
    while True:
        yield from read(treebank)


def word_lines(sentence: Sentence) -> list[bytes]:
    return [line for line in sentence if line.partition(b"\t")[0].isdigit()]


def first(words: int, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The fewest sentences that hold this many words."""
    for sentence in sentences:
        yield sentence
        words -= len(word_lines(sentence))
        if words <= 0:
            return


def of_length(length: int, treebank: Path) -> Iterator[Sentence]:
    """Running text cut into pieces of one length, as treebanks have few long sentences."""
    words = (line for sentence in endless(treebank) for line in word_lines(sentence))
    while True:
        piece = enumerate(islice(words, length), 1)
        yield [b"%d\t%s" % (number, line.partition(b"\t")[2]) for number, line in piece]


def text(sentence: Sentence, tags: str | None = None) -> bytes:
    """As input with these tags, or as a line of tokens, or else whole."""
    if tags == "tokens":
        forms = (line.split(b"\t", 2)[1].replace(b" ", b"") for line in word_lines(sentence))
        return b" ".join(forms) + b"\n"
    lines = [line.rstrip(b"\r\n") for line in sentence]
    if tags:
        lines = [line if line.startswith(b"#") else _blank(line, COLUMNS[tags]) for line in lines]
    return b"\n".join(lines) + b"\n\n"


def _blank(line: bytes, kept: set[int]) -> bytes:
    return b"\t".join(cell if i in kept else b"_" for i, cell in enumerate(line.split(b"\t")))


def write(path: Path, sentences: Iterable[Sentence], tags: str | None = None) -> dict[str, int]:
    """Returns the counts of words and of their types."""
    words, types = 0, set[bytes]()
    with path.open("wb") as file:
        for sentence in sentences:
            file.write(text(sentence, tags))
            forms = [line.split(b"\t", 2)[1] for line in word_lines(sentence)]
            words += len(forms)
            types.update(forms)
    return {"words": words, "types": len(types)}


def corpus(treebank: Path, words: int) -> list[bytes]:
    """Whole sentences, ready for a pipe. Repeats share their memory."""
    texts: dict[bytes, bytes] = {}
    return [texts.setdefault(t, t) for t in map(text, first(words, endless(treebank)))]
