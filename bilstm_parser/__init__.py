"""Neural dependency parsers for CoNLL-U. The names in `__all__` are public; see docs/python.md."""

import importlib
import logging
from typing import TYPE_CHECKING

from bilstm_parser.errors import (
    BparseError,
    ConfigError,
    DataError,
    FileError,
    ModelError,
    TrainingError,
)

if TYPE_CHECKING:
    from bilstm_parser.api import Parser, evaluate, load, load_spacy, search, train
    from bilstm_parser.scoring.scores import Scores

__version__ = "0.3.0"
__all__ = [
    "BparseError",
    "ConfigError",
    "DataError",
    "FileError",
    "ModelError",
    "Parser",
    "Scores",
    "TrainingError",
    "evaluate",
    "load",
    "load_spacy",
    "search",
    "train",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> object:
    # Late, so that the command line starts without NumPy.
    if name in __all__:
        return getattr(importlib.import_module("bilstm_parser.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
