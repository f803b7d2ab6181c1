"""spaCy, for the benchmarks.

train CONLLU MODEL    prints the seconds of one pass of the parser alone
parse MODEL CONLLU    runs that parser
annotate MODEL TEXT   runs a whole pipeline, but for its entity recogniser, on paragraphs
"""

import random
import sys
import time
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import spacy

BATCH_SENTENCES = 256  # faster than 32, 64 or the default 1,000
BATCH_PARAGRAPHS = 64


def _sentences(source: str) -> Iterator[list[list[str]]]:
    with open(source, encoding="utf-8") as file:
        for blank, lines in groupby(file, str.isspace):
            if not blank:
                yield [row for line in lines if (row := line.split("\t"))[0].isdigit()]


def _document(nlp: Any, rows: list[list[str]]) -> Any:
    """The words as one sentence: the other parsers are given the boundaries too."""
    starts = [True] + [False] * (len(rows) - 1)
    return spacy.tokens.Doc(nlp.vocab, [row[1] for row in rows], sent_starts=starts)


def _example(nlp: Any, rows: list[list[str]]) -> Any:
    heads = [int(row[6]) - 1 if row[6] != "0" else index for index, row in enumerate(rows)]
    labels = [row[7] if row[6] != "0" else "ROOT" for row in rows]
    gold = spacy.tokens.Doc(nlp.vocab, [row[1] for row in rows], heads=heads, deps=labels)
    return spacy.training.Example(_document(nlp, rows), gold)


def train(source: str, model: str, *options: str) -> None:
    """One epoch as `spacy train` runs it, without the evaluations in between.

    Its batches grow from 100 words to 1,000, where a long training spends most of its time and is
    twice as fast. `--full-batches` starts there.
    """
    # The words are given, so the language's own tokenizer, and what it depends on, is not needed.
    config = spacy.cli.init_config(lang="xx", pipeline=["parser"], optimize="efficiency")
    if "--full-batches" in options:
        size = config["training"]["batcher"]["size"]
        size["start"] = size["stop"]
    spacy.util.fix_random_seed(config["system"]["seed"])
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    settings = spacy.registry.resolve(
        nlp.config.interpolate()["training"], schema=spacy.schemas.ConfigSchemaTraining
    )
    examples = [_example(nlp, rows) for rows in _sentences(source)]
    nlp.initialize(lambda: examples, sgd=settings["optimizer"])
    random.shuffle(examples)
    started = time.perf_counter()
    for batch in settings["batcher"](examples):
        nlp.update(batch, drop=settings["dropout"], sgd=settings["optimizer"])
        settings["optimizer"].step_schedules()
    print(time.perf_counter() - started)
    nlp.to_disk(model)


def parse(model: str, source: str) -> None:
    nlp = spacy.load(model)
    documents = (_document(nlp, rows) for rows in _sentences(source))
    for document in nlp.pipe(documents, batch_size=BATCH_SENTENCES):
        lines = []
        root = 0
        for number, word in enumerate(document, 1):
            head, label = word.head.i + 1, word.dep_
            if head == number:  # The scorer accepts one root: any other is attached to the first.
                head, label, root = root, "dep" if root else "root", root or number
            lines.append(f"{number}\t{word.text}\t_\t_\t_\t_\t{head}\t{label}\t_\t_\n")
        sys.stdout.buffer.write(("".join(lines) + "\n").encode())


def _line(word: Any, start: int) -> str:
    is_root = word.head.i == word.i
    head, label = (0, "root") if is_root else (word.head.i - start + 1, word.dep_)
    tags = f"{word.pos_}\t{word.tag_}\t{str(word.morph) or '_'}"
    misc = "_" if word.whitespace_ else "SpaceAfter=No"
    return f"{word.i - start + 1}\t{word.text}\t{word.lemma_}\t{tags}\t{head}\t{label}\t_\t{misc}\n"


def annotate(model: str, source: str) -> None:
    nlp = spacy.load(model, exclude=["ner", "senter"])
    with open(source, encoding="utf-8") as file:
        for document in nlp.pipe(filter(None, map(str.strip, file)), batch_size=BATCH_PARAGRAPHS):
            for sentence in document.sents:
                lines = "".join([_line(word, sentence.start) for word in sentence])
                sys.stdout.buffer.write(f"# text = {sentence.text}\n{lines}\n".encode())


if __name__ == "__main__":
    COMMANDS: dict[str, Any] = {"train": train, "parse": parse, "annotate": annotate}
    COMMANDS[sys.argv[1]](*sys.argv[2:])
