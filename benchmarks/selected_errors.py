"""The error rate of the tenth that `bparse select` picks, beside that of all sentences.

python benchmarks/selected_errors.py en dev.conllu
"""

import argparse
import tempfile
from pathlib import Path

from commands import bparse

from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.scorer import score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gold", help="Each sentence needs a sent_id of its own.")
    arguments = parser.parse_args()
    gold = {sentence.comment("sent_id"): sentence for sentence in Reader().read(arguments.gold)}
    rates = []
    with tempfile.TemporaryDirectory() as folder:
        parsed, picked = Path(folder, "all"), Path(folder, "picked")
        flags = "--tags=predicted", "--confidence", "-q"
        bparse("parse", arguments.model, arguments.gold, *flags, "-o", parsed)
        bparse("select", parsed, "--least-confident", len(gold) // 10, "-o", picked)
        for path in (parsed, picked):
            pairs = [(gold[own.comment("sent_id")], own) for own in Reader().read(path)]
            scores = score(pairs)
            rates.append(100 - scores.las_full)
            length = scores.words / len(pairs)
            print(f"{path.name}: {rates[-1]:.1f}% wrong, {length:.1f} words in a sentence")
    print(f"ratio: {rates[1] / rates[0]:.2f}")


if __name__ == "__main__":
    main()
