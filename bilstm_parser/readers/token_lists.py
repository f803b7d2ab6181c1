"""The tokens of the `conllu` package, and mappings like them, read by the names of their keys."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from conllu import TokenList
from conllu.exceptions import ParseException
from conllu.serializer import serialize_field

from bilstm_parser.document.sentence import BLANK, COLUMNS, DEPS, FEATS, HEAD, ID, MISC
from bilstm_parser.errors import DataError, quote

KEYS = tuple(column.lower() for column in COLUMNS)
_OLDER_KEYS = {"upostag": "upos", "xpostag": "xpos"}
_TYPES_BESIDE_TEXT = {ID: (int, tuple), FEATS: (dict,), HEAD: (int,), DEPS: (list,), MISC: (dict,)}


def by_name(token: object, source: str) -> dict[str, Any]:
    """The ten keys in their order, and then any others, with plain values."""
    if not isinstance(token, Mapping):
        raise DataError(f"{source}: a token must be a mapping, not {quote(token)}")
    found: dict[str, Any] = dict.fromkeys(KEYS)
    for key, value in token.items():
        name: str = _OLDER_KEYS.get(key) or key
        if found.get(name) is None:
            found[name] = plain_value(value) if name in KEYS else value
    return found


def cell(token: Mapping[str, Any], column: int, source: str) -> str:
    """One column of a token from `by_name`, as it would stand in a file."""
    value = token[KEYS[column]]
    text = value if isinstance(value, str) else None
    if value is None or (text is None and _has_type(value, column)):
        try:
            text = serialize_field(_plain_items(value))
        except (TypeError, ValueError, ParseException):
            text = None
    if text is None or "\t" in text or "\n" in text or "\r" in text:
        wanted = "a whole number" if column in (ID, HEAD) else "text without tabs or line breaks"
        raise DataError(f"{source}: {KEYS[column]} must be {wanted}, not {quote(value)}")
    return text or BLANK


def serialized(tokens: TokenList, source: str) -> str:
    """As CoNLL-U. The package's own `serialize` writes the values in the order of their keys."""
    comments = TokenList([], tokens.metadata).serialize().strip("\n")
    lines = [comments] if comments else []
    for token in tokens:
        named = by_name(token, source)
        lines.append("\t".join(cell(named, column, source) for column in range(len(COLUMNS))))
    return "\n".join([*lines, "", ""])


def _has_type(value: object, column: int) -> bool:
    return isinstance(value, _TYPES_BESIDE_TEXT.get(column, ())) and not isinstance(value, bool)


def plain_value(value: object) -> object:
    """pandas has NaN or NA for a missing value, and then holds whole numbers as floats."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and math.isnan(value):
        return None
    if isinstance(value, Real) and float(value).is_integer():
        return int(float(value))
    return None if type(value).__name__ == "NAType" else value


def _plain_items(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {key: item if type(item) is float else plain_value(item) for key, item in value.items()}
