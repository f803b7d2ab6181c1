"""Validity, accuracy, calibration and time of MODEL on GOLD, with UD's rules and without.

All columns that the model knows are predicted from GOLD's word forms. Each sentence needs a
sent_id, and the script needs `udtools`.
"""

import tempfile
import time
from collections import Counter
from pathlib import Path

import click
from measure import BPARSE, printed, run
from packaged_models import failed_tests

from bilstm_parser.cli import cli
from bilstm_parser.document.sentence import BLANK, DEPREL, LEMMA
from bilstm_parser.readers.conllu import Reader

FLAGS = {"with rules": [], "without": ["--no-ud-rules"]}
PARSE = ["parse", "--quiet", "--predict", "all"]
TOO_MANY = {"too-many-subjects", "too-many-objects"}


def write_forms(gold: Path, forms: Path) -> None:
    with forms.open("w", encoding="utf-8") as file:
        for sentence in Reader().read(gold):
            for column in range(LEMMA, DEPREL + 1):
                sentence.set_column(column, [BLANK] * len(sentence))
            file.write(sentence.to_conllu())


def report(name: str, gold: Path, output: Path) -> None:
    scores = printed(*BPARSE, "eval", gold, output, "--json")
    (confidence,) = printed(*BPARSE, "analyze", "confidence", gold, output, "--json")["confidence"]
    failed = failed_tests(output)
    print(
        f"{name}: errors in {len(failed)} of {scores['sentences']:,} sentences "
        f"({len(failed) / scores['sentences']:.2%}), "
        f"two subjects or objects in {sum(bool(tests & TOO_MANY) for tests in failed)}; "
        f"LAS {scores['las']:.2f}, UPOS {scores['upos']:.2f}, "
        f"calibration error {confidence['calibration_error']:.2f}%"
    )
    for test, count in Counter(test for tests in failed for test in tests).most_common(5):
        print(f"  {test}: {count}")


def processor_seconds(*arguments: object) -> float:
    """In this process, so that start-up does not hide the difference."""
    started = time.process_time()
    cli.main(list(map(str, arguments)), standalone_mode=False)
    return time.process_time() - started


@click.command(help=__doc__)
@click.argument("model")
@click.argument("gold", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--repeats", default=9, help="Timed runs of each, of which the fastest counts.")
def main(model: str, gold: Path, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        forms, output = Path(folder, "forms.conllu"), Path(folder, "output.conllu")
        write_forms(gold, forms)
        parse = [*PARSE, model, forms, "-o", output]
        for name, flags in FLAGS.items():
            run(*parse, *flags, "--confidence")
            report(name, gold, output)
        rounds = [[processor_seconds(*parse, *f) for f in FLAGS.values()] for _ in range(repeats)]
    if rounds:
        ruled, free = map(min, zip(*rounds, strict=True))
        print(f"{ruled:.3f} s with rules and {free:.3f} s without: {ruled / free - 1:+.1%}")


if __name__ == "__main__":
    main()
