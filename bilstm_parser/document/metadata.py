"""A text's id and metadata in comments. Whatever they hold, each stays one line of text."""

import re
from collections.abc import Mapping

META = "meta::"
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_PLAIN = {escape: character for character, escape in _ESCAPES.items()}
# Readers strip a value, and some of them end a line at any of these controls.
_IN_VALUE = re.compile(r"[\\\0-\x1f\x7f-\x9f\u2028\u2029]|\A\s|\s\Z")
_IN_NAME = re.compile(f"{_IN_VALUE.pattern}|=")
_ESCAPE = re.compile(r"\\(?:[strn\\]|u(?!D[89A-F])[0-9A-F]{4})")


def escaped(text: str, special: re.Pattern[str] = _IN_VALUE) -> str:
    return special.sub(lambda found: _ESCAPES.get(found[0], f"\\u{ord(found[0]):04X}"), text)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _PLAIN.get(found[0]) or chr(int(found[0][2:], 16)), text)


def opening_comments(text_id: str, metadata: Mapping[str, str]) -> str:
    pairs = ((escaped(name, _IN_NAME), escaped(own)) for name, own in metadata.items() if own)
    lines = [f"# {META}{name} = {value}\n" for name, value in pairs]
    return "".join([f"# newdoc id = {escaped(text_id)}\n", *lines])
