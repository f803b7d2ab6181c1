"""The formats of `--input`. A new one is a file in this folder and a line in `FORMATS`."""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bilstm_parser.pipeline.formats.base import Format

# By name, so that a command imports only the one that it reads.
FORMATS = {
    "conllu": "conllu:ConlluFormat",
    "tokens": "tokens:TokensFormat",
}


@dataclass(frozen=True)
class InputOptions:
    format: str = "conllu"
    encoding: str = "utf-8"
    skip_invalid: bool = False

    def open(self) -> "Format[Any]":
        found: Format[Any] = pkgutil.resolve_name(f"{__name__}.{FORMATS[self.format]}")(self)
        return found
