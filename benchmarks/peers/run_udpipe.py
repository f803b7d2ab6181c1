"""UDPipe 1, for the benchmarks. It parses greedily.

train CONLLU MODEL              prints the seconds of one pass of the parser alone
train-parser TRAIN DEV MODEL    trains that parser in full, with UDPipe's defaults
train-pipeline TRAIN DEV MODEL  so too a tokeniser, tagger and parser; or with --one-epoch
parse MODEL CONLLU              runs the parser alone
annotate MODEL TEXT             runs all three
"""

import os
import sys
import time
from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from ufal import udpipe  # type: ignore[import-not-found]

BLOCK_CHARACTERS = 1 << 18


def _sentences(source: str) -> Any:
    reader, error = udpipe.InputFormat.newConlluInputFormat(), udpipe.ProcessingError()
    reader.setText(Path(source).read_text("utf-8"))
    sentences = udpipe.Sentences()
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        sentences.append(sentence)
    if error.occurred():
        sys.exit(error.message)
    return sentences


def _train(source: str, dev: str | None, model: str, options: tuple[str, str, str]) -> None:
    """`options` are those of the tokeniser, the tagger and the parser."""
    data, error = (_sentences(source), _sentences(dev) if dev else []), udpipe.ProcessingError()
    weights = udpipe.Trainer.train("morphodita_parsito", *data, *options, error)
    if error.occurred():
        sys.exit(error.message)
    Path(model).write_bytes(weights)


def train_parser(source: str, dev: str, model: str) -> None:
    _train(source, dev, model, ("none", "none", ""))


def train_pipeline(source: str, dev: str, model: str, *flags: str) -> None:
    one_epoch = "epochs=1", "iterations=1", "iterations=1"
    _train(source, dev, model, one_epoch if "--one-epoch" in flags else ("", "", ""))


def _train_one_pass(source: str, model: str, log: int) -> None:
    os.dup2(log, sys.stderr.fileno())
    _train(source, None, model, ("none", "none", "iterations=1"))


def train(source: str, model: str) -> None:
    """Training is one call, so the pass is timed from outside, by the messages around it."""
    reading, writing = os.pipe()
    child = get_context("fork").Process(target=_train_one_pass, args=(source, model, writing))
    child.start()
    os.close(writing)
    log = b""
    seen: dict[bytes, float] = {}
    while chunk := os.read(reading, 4096):
        log += chunk
        for message in b"Iteration", b"logprob":
            if message in log:
                seen.setdefault(message, time.perf_counter())
    child.join()
    if child.exitcode:
        sys.exit(log.decode())
    print(seen[b"logprob"] - seen[b"Iteration"])


def _blocks(source: str) -> Iterator[str]:
    """Cut at blank lines, a block at a time, so that the input is not part of UDPipe's memory."""
    rest = ""
    with open(source, encoding="utf-8") as file:
        while text := file.read(BLOCK_CHARACTERS):
            block, gap, rest = (rest + text).rpartition("\n\n")
            yield block + gap
    yield rest


def _run(model: str, source: str, input_format: str, tagger: str) -> None:
    # The pipeline does not keep its model alive.
    loaded = udpipe.Model.load(model) or sys.exit(f"cannot load {model}")
    pipeline = udpipe.Pipeline(loaded, input_format, tagger, "beam_search=1", "conllu")
    error = udpipe.ProcessingError()
    for block in _blocks(source):
        sys.stdout.buffer.write(pipeline.process(block, error).encode())
        if error.occurred():
            sys.exit(error.message)


def parse(model: str, source: str) -> None:
    _run(model, source, "conllu", udpipe.Pipeline.NONE)


def annotate(model: str, source: str) -> None:
    _run(model, source, "tokenize", udpipe.Pipeline.DEFAULT)


if __name__ == "__main__":
    COMMANDS: dict[str, Any] = {"train": train, "parse": parse, "annotate": annotate}
    COMMANDS |= {"train-parser": train_parser, "train-pipeline": train_pipeline}
    COMMANDS[sys.argv[1]](*sys.argv[2:])
