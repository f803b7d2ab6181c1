import math
import re
from functools import partial

import click

from bilstm_parser.cli import options
from bilstm_parser.io.overwriting import check_outputs

_USUAL_SHARES = {"train": 8.0, "dev": 1.0, "test": 1.0}


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option(
    "--train-out",
    "train",
    metavar="FILE",
    help="Write the training part: with --fold, all other folds.",
)
@click.option("--dev-out", "dev", metavar="FILE", help="Write a development part.")
@click.option(
    "--test-out", "test", metavar="FILE", help="Write the test part: with --fold, that fold."
)
@click.option("--fold", metavar="K/N", help="Fold K of N consecutive folds, counted from 1.")
@click.option(
    "--shares", metavar="A:B:C", show_default="train 8, dev 1, test 1",
    help="Relative sizes of the parts that are written, in the order train, dev, test.",
)  # fmt: skip
@click.option(
    "--seed", type=click.IntRange(0), show_default="1", help="Draws the parts, without --fold."
)
@options.documents
@options.encoding
@options.skip_invalid
@options.quiet
def split(
    files: tuple[str, ...],
    fold: str | None,
    shares: str | None,
    seed: int | None,
    documents: bool,
    encoding: str,
    skip_invalid: bool,
    **paths: str | None,
) -> None:
    """Write a fold of a treebank, or seeded train, dev and test parts.

    Each part keeps the order of the input. With --fold and no output named, the fold goes to
    standard output.

    \b
    Examples:
      bparse split all.conllu --fold 2/5 --train-out rest --test-out fold
      bparse split all.conllu --train-out train --dev-out dev --test-out test
    """
    from bilstm_parser.readers.conllu import Reader
    from bilstm_parser.treebank.splits import drawn_parts, fold_parts, write_parts

    outputs = {name: path for name in _USUAL_SHARES if (path := paths[name]) is not None}
    if fold is not None:
        if "dev" in outputs or shares or seed is not None:
            raise click.UsageError("--fold does not go with --dev-out, --shares or --seed")
        number, count = _read_fold(fold)
        outputs = outputs or {"test": "-"}
        choose = partial(fold_parts, number=number, count=count, documents=documents)
    else:
        sizes = dict(zip(outputs, _read_shares(shares, list(outputs)), strict=True))
        seed = 1 if seed is None else seed
        choose = partial(drawn_parts, shares=sizes, seed=seed, documents=documents)
    files = files or ("-",)
    check_outputs(outputs.values(), files)
    write_parts(files, Reader(encoding, skip_invalid), choose, outputs)


def _read_fold(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]) or int(match[2]) < 2:
        raise click.UsageError(
            "--fold takes K/N, with N from 2 to 9999 and K from 1 to N, as in 2/5"
        )
    return int(match[1]), int(match[2])


def _read_shares(text: str | None, parts: list[str]) -> list[float]:
    if len(parts) < 2:
        raise click.UsageError(
            "give --fold K/N, or at least two of --train-out, --dev-out, --test-out"
        )
    if text is None:
        return [_USUAL_SHARES[part] for part in parts]
    try:
        shares = [float(share) for share in re.split("[:,/]", text)]
    except ValueError:
        shares = []
    if len(shares) != len(parts) or not all(0 < share < math.inf for share in shares):
        raise click.UsageError(f"--shares takes a positive number for each of {':'.join(parts)}")
    return shares
