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
    """For pictures, where one huge word would leave no room for the rest."""
    text = printable(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are."""
    kinds = [unicodedata.bidirectional(character) for character in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def padded(text: str, width: int, right: bool = False) -> str:
    """To a width in terminal cells."""
    space = " " * (width - cell_len(text))
    if not text.isascii() and is_right_to_left(text):
        # Or a terminal would reverse this column and its neighbours as one run.
        text = _LEFT_TO_RIGHT_MARK + text + _LEFT_TO_RIGHT_MARK
    return space + text if right else text + space
