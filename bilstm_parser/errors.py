"""Every failure that a user can cause. Messages name the place, the cause and a remedy."""

import difflib
import re
from collections.abc import Iterable

OUT_OF_MEMORY = "out of memory; use smaller sizes or data"
# Controls, line separators, direction overrides, and what XML or UTF-8 cannot hold.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class BparseError(Exception):
    """Base class of the errors that bparse raises on purpose."""


class DataError(BparseError):
    """A treebank or vector file cannot be used."""


class ConfigError(BparseError):
    """A setting or an argument is unknown or out of range."""


class ModelError(BparseError):
    """A model file cannot be used."""


class FileError(BparseError):
    """A file cannot be read or written."""


class TrainingError(BparseError):
    """A run cannot start, resume or go on."""


def fault(source: str, line: int, cause: str) -> DataError:
    return DataError(f"{source}:{line}: {cause}")


def quote(value: object, most: int = 40) -> str:
    """Show a user's value briefly, with control characters escaped."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        text = "a huge number"
    return text if len(text) <= most else text[: most - 3] + "..."


def printable(text: str) -> str:
    """With escapes for the characters that would command a terminal or break a page."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def suggest(name: object, valid: Iterable[str]) -> str:
    names = sorted(valid)
    nearest = difflib.get_close_matches(quote(name).strip("'").lower(), names, n=1, cutoff=0.5)
    return f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names)}"
