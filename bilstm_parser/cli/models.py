import os
from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.cli.messages import print_json, print_result

_HEADER = "code", "language", "treebank", "LAS", "UPOS", "lemmas", "MB", "licence"
_LEGEND = (
    "Scores are F1 from raw text on the treebank's test set. "
    "`bparse info CODE` shows a model's data, with its makers."
)


@click.command()
@options.as_json
def models(as_json: bool) -> None:
    """List the packaged models. Any command takes their code or their language as MODEL.

    \b
    Example:
      bparse models
      echo "Der Hund schläft." | bparse parse german --input text
    """
    from bilstm_parser.stored.catalogue import packaged_cards, packaged_files

    found = [
        {"code": code, **card, "bytes": os.path.getsize(packaged_files()[code])}
        for code, card in packaged_cards().items()
    ]
    if as_json:
        print_json({"models": found})
        return
    rows = [_HEADER, *map(_row, found)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    print_result("\n".join([*lines, "", _LEGEND]))


def _row(model: dict[str, Any]) -> tuple[str, ...]:
    scores = (f"{model['scores'][metric]:.1f}" for metric in ("las", "upos", "lemmas"))
    size = f"{model['bytes'] / 1e6:.1f}"
    return model["code"], model["name"], model["treebank"], *scores, size, model["licence"]
