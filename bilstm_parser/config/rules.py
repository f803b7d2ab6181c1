"""Rules for single values. Each returns the clean value, or raises ValueError with its range."""

import numbers
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

from bilstm_parser.errors import ConfigError, quote, suggest

ValueRule = Callable[[object], object]
_MOST_NAMES = 64


def checked(what: str, value: object, rule: ValueRule) -> Any:
    try:
        return rule(value)
    except ValueError as error:
        raise ConfigError(f"{what} is {quote(value)}, but {error}") from None


def whole(lowest: int, highest: int) -> ValueRule:
    def check(value: object) -> int:
        is_number = not isinstance(value, bool)
        if is_number and isinstance(value, numbers.Integral) and lowest <= int(value) <= highest:
            return int(value)
        raise ValueError(f"it must be a whole number from {lowest:,} to {highest:,}")

    return check


def real(lowest: float, highest: float) -> ValueRule:
    def check(value: object) -> float:
        # Through text, since YAML 1.1 reads 1e-3 as a string.
        with suppress(ValueError):
            if lowest <= (number := float(str(value))) <= highest:
                return number
        raise ValueError(f"it must be a number from {lowest:g} to {highest:g}")

    return check


def flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise ValueError("it must be true or false")


def text(value: object) -> str:
    if isinstance(value, str) and value.isprintable() and len(value) <= 100:
        return value
    raise ValueError("it must be a short name")


def name_or_path(value: object) -> str:
    if isinstance(value, os.PathLike | str) and (name := os.fspath(value)).isprintable():
        return name
    raise ValueError("it must be a name or a path")


def one_of(*choices: str) -> ValueRule:
    def check(value: object) -> object:
        if (name := _plus_minus(value)) in choices:
            return name
        hint = suggest(value, choices)
        listing = f"it must be one of {', '.join(choices)}"
        raise ValueError(f"{listing}; {hint}" if hint.endswith("?") else listing)

    return check


def names(is_valid: Callable[[str], object], syntax: str, fewest: int) -> ValueRule:
    """A list of distinct names, which may also be written as one string with commas."""

    def check(value: object) -> tuple[str, ...]:
        items = value.replace(",", " ").split() if isinstance(value, str) else value
        if isinstance(items, Sequence) and fewest <= len(items) <= _MOST_NAMES:
            found = tuple(map(_plus_minus, items))
            if all(map(is_valid, found)) and len(set(found)) == len(found):
                return found
        raise ValueError(f"it must list {fewest} to {_MOST_NAMES} distinct names: {syntax}")

    return check


def some_of(choices: Collection[str], fewest: int) -> ValueRule:
    return names(choices.__contains__, ", ".join(choices), fewest)


def _plus_minus(value: object) -> str:
    return str(value).replace("+-", "±")  # easier to type
