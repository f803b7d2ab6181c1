"""The packaged models, and the one place where a model's name becomes a file."""

import difflib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

import safetensors

from bilstm_parser.errors import ModelError
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.storage import CARD, Archive, read_archive

_FOLDER = Path(__file__).parents[1] / "pretrained"


@cache
def packaged_files() -> dict[str, str]:
    """By language code."""
    return {path.stem: str(path) for path in sorted(_FOLDER.glob("*.model"))}


def packaged_cards() -> dict[str, dict[str, Any]]:
    """By language code."""
    cards = {}
    for code, path in packaged_files().items():
        with safetensors.safe_open(path, "numpy") as file:
            names = file.keys()
            if CARD in names:
                cards[code] = json.loads(file.get_tensor(CARD).tobytes())
    return cards


def locate(name: str) -> str:
    """The file of that name or, if there is none, the packaged model of that language."""
    if os.path.isfile(name):
        return name
    code = name.lower() if name.lower() in packaged_files() else _codes().get(name.lower(), "")
    return packaged_files().get(code, name)


def archive_named(name: PathLike) -> Archive:
    path = locate(os.fspath(name))
    if not os.path.exists(path):
        raise ModelError(f"there is no model file {path}; {_advice_on_unknown(path)}")
    archive = read_archive(path)
    # These few rows stand beside a packaged model, so that a correction does not commit it anew.
    table = Path(path).with_suffix(".feats.tsv")
    if path in packaged_files().values() and table.exists():
        lines = table.read_text("utf-8").splitlines()
        archive.description["feature_table"] = [line for line in lines if line[0] != "#"]
    return archive


def _advice_on_unknown(name: str) -> str:
    known = [*packaged_files(), *_codes()]
    nearest = difflib.get_close_matches(name.lower(), known, cutoff=0.75)
    if Path(name).stem == name:  # such as deutsch, pt-BR or en_core_web_sm
        begun = [own for own, code in _codes().items() if name.lower().startswith(code)]
        nearest = list(dict.fromkeys(begun + nearest))
    if nearest:
        return f"did you mean {' or '.join(nearest)}? `bparse models` lists the packaged ones"
    return "check the path, train one first, or choose from `bparse models`"


def _codes() -> dict[str, str]:
    return {card["name"].lower(): code for code, card in packaged_cards().items()}
