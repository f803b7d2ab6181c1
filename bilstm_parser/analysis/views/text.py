"""Users' text, made safe to show."""

import re
import unicodedata

from rich.cells import cell_len

# Controls, line separators, direction overrides, and what XML or UTF-8 cannot hold.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LEFT_TO_RIGHT_MARK = "\u200e"


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int = 30) -> str:
    """For pictures. The end is kept, since it tells paths apart and may hold a warning."""
    text, half = printable(text), most // 2
    return text if len(text) <= most else f"{text[: half - 1]}…{text[-half:]}"


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are."""
    kinds = [unicodedata.bidirectional(character) for character in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def isolated(text: str) -> str:
    """Keeps a right-to-left word from reversing the numbers, arrows and columns around it."""
    if text.isascii() or not is_right_to_left(text):
        return text
    return _LEFT_TO_RIGHT_MARK + text + _LEFT_TO_RIGHT_MARK


def padded(text: str, width: int, right: bool = False) -> str:
    """To a width in terminal cells."""
    space = " " * (width - cell_len(text))
    return space + isolated(text) if right else isolated(text) + space
