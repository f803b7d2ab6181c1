"""UDPipe 1's parser: `train CONLLU MODEL` prints the seconds of one pass; `parse MODEL CONLLU`."""

import os
import sys
import time
from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path

from ufal import udpipe  # type: ignore[import-not-found]

BLOCK_CHARACTERS = 1 << 18


def _train(source: str, model: str, log: int) -> None:
    os.dup2(log, sys.stderr.fileno())
    reader, error = udpipe.InputFormat.newConlluInputFormat(), udpipe.ProcessingError()
    reader.setText(Path(source).read_text("utf-8"))
    sentences = udpipe.Sentences()
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        sentences.append(sentence)
    if not error.occurred():
        steps = "none", "none", "iterations=1"  # tokenizer, tagger, parser
        weights = udpipe.Trainer.train("morphodita_parsito", sentences, [], *steps, error)
    if error.occurred():
        sys.exit(error.message)
    Path(model).write_bytes(weights)


def train(source: str, model: str) -> None:
    """Training is one call, so the pass is timed from outside, by the messages around it."""
    reading, writing = os.pipe()
    child = get_context("fork").Process(target=_train, args=(source, model, writing))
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
    """Whole sentences, a block at a time, so that the input does not count as UDPipe's memory."""
    rest = ""
    with open(source, encoding="utf-8") as file:
        while text := file.read(BLOCK_CHARACTERS):
            block, gap, rest = (rest + text).rpartition("\n\n")
            yield block + gap
    yield rest


def parse(model: str, source: str) -> None:
    # The pipeline does not keep its model alive.
    loaded = udpipe.Model.load(model) or sys.exit(f"cannot load {model}")
    pipeline = udpipe.Pipeline(loaded, "conllu", udpipe.Pipeline.NONE, "beam_search=1", "conllu")
    error = udpipe.ProcessingError()
    for block in _blocks(source):
        sys.stdout.buffer.write(pipeline.process(block, error).encode())
        if error.occurred():
            sys.exit(error.message)


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(*sys.argv[2:])
    else:
        parse(*sys.argv[2:])
