"""Dev LAS on untagged text, after training with given and with predicted tags.

    python benchmarks/training_tags.py TREEBANK_FOLDER [--sentences N] [TRAIN OPTIONS]...

The tags are predicted once for all seeds, which gives the weights of `train --tags predicted`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

SEEDS = 1, 2, 3


def bparse(*arguments: object) -> str:
    command = [sys.executable, "-m", "bilstm_parser", *map(str, arguments), "--quiet"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--sentences", type=int, help="Train on the first N only.")
    given, train_options = parser.parse_known_args()
    dev = given.treebank / "dev.conllu"
    sentences = (given.treebank / "train.conllu").read_text("utf-8").strip().split("\n\n")
    with tempfile.TemporaryDirectory() as folder:
        train, jackknifed, tagged, model = (Path(folder, name) for name in "abcd")
        train.write_text("\n\n".join(sentences[: given.sentences]) + "\n\n", "utf-8")
        bparse("jackknife", train, "-o", jackknifed)
        bparse("tag", "--train", train, dev, "-o", tagged)
        for tags, own_train, own_dev in ("given", train, dev), ("predicted", jackknifed, tagged):
            scores = []
            for seed in SEEDS:
                files = "--train", own_train, "--dev", own_dev, "--model", model, "--force"
                unused_tagger = "--set=tagger_iterations=1"
                bparse("train", *files, "--seed", seed, unused_tagger, *train_options)
                result = bparse("eval", "--model", model, tagged, "--tags=given", "--json")
                scores.append(round(json.loads(result)["las"], 2))
            print(f"--tags {tags}: LAS {sum(scores) / len(scores):.2f}, from {scores}", flush=True)


if __name__ == "__main__":
    main()
