"""Parse a sample of each packaged model's own text, and check the output.

DATA is the folder at which the recipes' paths start. The script needs `udtools`.
"""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import click
from measure import BPARSE
from udtools import Validator
from udtools.incident import Error

from bilstm_parser.distillation.recipe import Recipe
from bilstm_parser.document.document import Document
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.catalogue import packaged_files
from bilstm_parser.training.plain_text import sample_paragraphs
from bilstm_parser.writers.plain import OriginalTextWriter

RECIPES = Path(__file__).parents[1] / "recipes"


def failed_tests(path: Path) -> list[set[str]]:
    """For each sentence that has errors, the validator's tests that it fails."""
    state = Validator(lang="ud", level=3, output=None).validate_files([str(path)])
    failed: dict[str, set[str]] = {}
    for incident in state.error_tracker:
        if isinstance(incident, Error):
            failed.setdefault(incident.sentid, set()).add(incident.testid)
    return list(failed.values())


def check(code: str, text: str, output: Path) -> str:
    parse = [*BPARSE, "parse", code, "--quiet", "--input", "paragraphs", "-o", str(output)]
    subprocess.run(parse, input=text.encode(), check=True)
    document, failed = Document.of(Reader().read(output)), failed_tests(output)
    count, is_exact = len(document.lengths), OriginalTextWriter().write(document) == text.encode()
    commonest = Counter(test for tests in failed for test in tests).most_common(3)
    return (
        f"{code}: {1 - len(failed) / count:.2%} of {count:,} sentences are valid at level 3 "
        f"{dict(commonest)}, and the text {'comes back' if is_exact else 'DIFFERS'}"
    )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False))
@click.argument("codes", nargs=-1)
@click.option("--characters", default=120_000, help="Of each sample.")
def main(data: str, codes: tuple[str, ...], characters: int) -> None:
    for code in codes or packaged_files():
        recipe = Recipe.read(RECIPES / f"{code}.yaml", data)
        paragraphs = sample_paragraphs([*recipe.text, *recipe.respaced_text], "utf-8", characters)
        with tempfile.TemporaryDirectory() as folder:
            print(check(code, "\n".join(paragraphs) + "\n", Path(folder, "parsed.conllu")))


if __name__ == "__main__":
    main()
