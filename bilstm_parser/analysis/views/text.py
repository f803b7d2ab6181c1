"""Users' text, made safe to show."""

import unicodedata

from rich.cells import cell_len

from bilstm_parser.errors import printable

_LEFT_TO_RIGHT_MARK = "\u200e"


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
