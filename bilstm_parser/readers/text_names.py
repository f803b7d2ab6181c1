"""The names of raw texts, with which the ids of their sentences begin."""

import re
import unicodedata
from collections import Counter, defaultdict

_PLAIN_NAME = re.compile(r"[\w.-]*", re.ASCII)
_BUCKETS = 1 << 14


class TextNames:
    """For one output. A name that comes again gets ~2, ~3 and so on."""

    def __init__(self) -> None:
        # Eight bytes for each name, since a table may have many millions of rows.
        self._hashes: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._repeats: Counter[str] = Counter()

    def unique(self, given: str) -> str:
        name = _fit_for_id(given)
        bucket, hashed = self._hashes[hash(name) % _BUCKETS], hash(name).to_bytes(8, signed=True)
        if hashed not in bucket:
            bucket.extend(hashed)
            return name
        self._repeats[name] += 1
        return f"{name}~{self._repeats[name] + 1}"


def _fit_for_id(name: str) -> str:
    """CoNLL-U allows no white space in an id, one slash at most, and only composed characters."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    is_composed = unicodedata.is_normalized("NFC", name)
    return "".join(_in_id(character, is_composed) for character in name)


def _in_id(character: str, is_composed: bool) -> str:
    if character.isprintable() and character not in " /%~" and (is_composed or character.isascii()):
        return character
    return "".join(f"%{byte:02X}" for byte in character.encode("utf-8", "surrogatepass"))
