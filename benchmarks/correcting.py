"""Simulates rounds of correcting what `bparse select` picks, against picking at random.

    python benchmarks/correcting.py train.conllu test.conllu --epochs 30

A sentence is corrected by taking its gold tree. Each round trains a new model on all that is
corrected so far. Options that this script does not know go to `bparse train`.
"""

import argparse
import json
import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from commands import bparse

from bilstm_parser.document.sentence import Sentence, to_bytes
from bilstm_parser.readers.conllu import Reader

ROUNDS, SEEDS, WORDS_PER_ROUND = 3, (1, 2, 3), 2000


def one_round(candidates: Iterable[Sentence]) -> list[Sentence]:
    """The first that fit, so that both ways correct as many words."""
    taken, room = [], WORDS_PER_ROUND
    for sentence in candidates:
        if len(sentence) <= room:
            taken.append(sentence)
            room -= len(sentence)
    return taken


def selected(model: Path, pool: Sequence[Sentence]) -> list[Sentence]:
    """Somewhat more than a round needs, the least confident first."""
    given, parsed, picked = (model.with_name(name) for name in ("pool", "parsed", "picked"))
    given.write_bytes(to_bytes(pool))
    bparse("parse", model, given, "--tags=predicted", "--confidence", "-q", "-o", parsed)
    count = round(1.3 * WORDS_PER_ROUND / statistics.fmean(map(len, pool)))
    bparse("select", parsed, "--least-confident", count, "-o", picked, "--force")
    gold = {sentence.comment("sent_id"): sentence for sentence in pool}
    return [gold[sentence.comment("sent_id")] for sentence in Reader().read(picked)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("pool", help="Each sentence needs a sent_id of its own.")
    parser.add_argument("test")
    arguments, options = parser.parse_known_args()
    scores = defaultdict(list)

    def train(model: Path, corrected: list[Sentence], seed: int, step: str) -> Path:
        data = model.with_name("corrected")
        data.write_bytes(to_bytes(corrected))
        bparse("train", "--train", data, "--model", model, "--seed", seed, "-q", *options)
        las = json.loads(bparse("eval", "--model", model, arguments.test, "--json", "-q"))["las"]
        scores[step].append(las)
        print(f"seed {seed}, {step}: {sum(map(len, corrected))} words, LAS {las:.2f}", flush=True)
        return model

    for seed in SEEDS:
        shuffled = list(filter(len, Reader().read(arguments.pool)))
        random.Random(seed).shuffle(shuffled)
        with tempfile.TemporaryDirectory() as folder:
            start = one_round(shuffled)
            first_model = train(Path(folder, "start"), start, seed, "start")
            for way in ("select", "random"):
                corrected, model = start.copy(), first_model
                for number in range(1, ROUNDS + 1):
                    pool = [sentence for sentence in shuffled if sentence not in corrected]
                    corrected += one_round(selected(model, pool) if way == "select" else pool)
                    step = f"round {number}, {way}"
                    model = train(Path(folder, f"{way}-{number}"), corrected, seed, step)
    for step, own in sorted(scores.items()):
        print(f"{step}: LAS {statistics.fmean(own):.2f} ± {statistics.stdev(own):.2f}")


if __name__ == "__main__":
    main()
