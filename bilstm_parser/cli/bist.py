"""The flags of Kiperwasser & Goldberg's bist-parser, as settings."""

from functools import partial
from typing import Any

import click

from bilstm_parser.cli.options import F, together

_SIZES = {
    "wembedding": "word_dim",
    "pembedding": "tag_dim",
    "lstmdims": "lstm_dim",
    "lstmlayers": "lstm_layers",
    "hidden": "hidden_dim",
}
_SWITCHES: dict[str, tuple[str, object]] = {
    "bibi-lstm": ("lstm_layers", 2),
    "disableblstm": ("lstm_layers", 0),
    "disableoracle": ("explore", False),
    "disablecostaug": ("cost_augmented", False),
}
_USUAL_STACK_ITEMS = 3
_ELSEWHERE = {
    "predict": "to parse, run: bparse parse MODEL FILE",
    "test": "to score a test file after training, run: bparse eval --model MODEL FILE",
    "params": "the model is one file that holds its settings; name it with --model",
    "disablelabels": "a parser always learns labels; drop it, and read the UAS, which ignores them",
}


class BistOption(click.Option):
    """`--help` lists these under a heading of their own."""


def bist_options(command: F) -> F:
    """Adds the options; `bist_settings` reads their values."""
    option = partial(click.option, cls=BistOption)
    options = [
        option("--outdir", metavar="FOLDER", help="The folder for --model."),
        *(option(f"--{flag}", type=int, help=f"Sets {key}.") for flag, key in _SIZES.items()),
        *(
            option(f"--{flag}", is_flag=True, help=f"Sets {key}={str(value).lower()}.")
            for flag, (key, value) in _SWITCHES.items()
        ),
        option("--k", type=click.IntRange(1, 20), help="Stack items among the features."),
        option("--usehead", is_flag=True, help="Features of those items and of b0."),
        option("--userl", "--userlmost", is_flag=True, help="Features of their children."),
        option("--activation", type=click.Choice(["tanh"]), help="Only tanh is built."),
        option("--hidden2", type=click.IntRange(0, 0), metavar="0", help="One hidden layer."),
        option("--rembedding", type=int, help="Ignored, as their parsers never read it."),
        option("--dynet-mem", metavar="MB", help="Ignored, as memory grows on demand."),
        *(option(f"--{flag}", is_flag=False, flag_value=flag, hidden=True) for flag in _ELSEWHERE),
    ]
    return together(*options)(command)


def bist_settings(given: dict[str, Any]) -> dict[str, object]:
    for flag, advice in _ELSEWHERE.items():
        if given[flag] is not None:
            raise click.UsageError(f"--{flag} is not an option here; {advice}")
    settings: dict[str, object] = {key: given[flag] for flag, key in _SIZES.items()}
    settings.update(pair for flag, pair in _SWITCHES.items() if given[flag.replace("-", "_")])
    if given["k"] or given["usehead"] or given["userl"]:
        items = [*(f"s{depth}" for depth in range(given["k"] or _USUAL_STACK_ITEMS)), "b0"]
        # Nothing to the right of b0 is attached yet.
        children = [item + side for item in items for side in "LR" if item + side != "b0R"]
        own = items if given["usehead"] or not given["userl"] else []
        settings["features"] = own + children if given["userl"] else own
    return settings
