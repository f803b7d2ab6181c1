"""What the tokeniser knows of a character in any language. All of it comes from Unicode."""

import re
import unicodedata
import zlib
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Ints
from bilstm_parser.vocabulary.punctuation import plain_form

# native/tokens.h has the same constants.
# Shapes. A letter without case has CASELESS plus a number for its script. Anything else that is
# visible is a sign, and has SIGN plus its code point.
NO_SHAPE, LOWER, UPPER, DIGIT, CASELESS = range(5)
SIGN = 1 << 13
FULL_STOP, COMMA, HYPHEN, QUOTE = (SIGN + ord(sign) for sign in '.,-"')

# Flags. Those for grapheme clusters join a little more than Unicode's annex 29, and never less.
DESCRIBED = 1
SPACE = 2
EXTENDS = 4  # belongs to the character before it
PREPENDS = 8  # belongs to the character after it
LINKS = 16  # the same, unless that is punctuation: joiners and viramas
PUNCTUATION = 32
REGIONAL = 64  # two of these are a flag
INVISIBLE = 128
LINE_END = 256
TERMINAL = 512  # can end a sentence
WIDE = 1024  # Chinese or Japanese, whose lines break anywhere
LIGATURE = 2048

HASH_BASE = 0x2545F4914F6CDD1D  # odd, so that it has an inverse modulo 2**64

_EXTENDING = (
    (0x0E33, 0x0E33),
    (0x0EB3, 0x0EB3),
    (0x1160, 0x11FF),
    (0xD7B0, 0xD7FF),
    (0xFF9E, 0xFF9F),
    (0x1F3FB, 0x1F3FF),
)
_PREPENDING = (
    (0x0600, 0x0605),
    (0x06DD, 0x06DD),
    (0x070F, 0x070F),
    (0x0890, 0x0891),
    (0x08E2, 0x08E2),
    (0x0D4E, 0x0D4E),
    (0x1100, 0x115F),
    (0xA960, 0xA97F),
    (0x110BD, 0x110BD),
    (0x110CD, 0x110CD),
    (0x111C2, 0x111C3),
    (0x113D1, 0x113D1),
    (0x1193F, 0x1193F),
    (0x11941, 0x11941),
    (0x11A3A, 0x11A3A),
    (0x11A84, 0x11A89),
    (0x11D46, 0x11D46),
    (0x11F02, 0x11F02),
)
_LINKING = ((0x1CF5, 0x1CF6), (0x200D, 0x200D))
_REGIONAL = ((0x1F1E6, 0x1F1FF),)
_EMOJI_BLOCKS = ((0x1F000, 0x1FFFF),)
_EMOJI_PUNCTUATION = "‼⁉〰〽"
_LIGATURES = ((0xFB00, 0xFB06),)
_LINE_ENDS = "\n\r\v\x85\u2028\u2029"
# Unicode's property Sentence_Terminal, which Python lacks, for the scripts in common use.
_TERMINALS = (
    ".!?\u0589\u061d\u061e\u061f\u06d4\u0700\u0701\u0702\u07f9\u0964\u0965\u104b\u1362\u1367\u1368"
    "\u166e\u17d4\u17d5\u1803\u1809\u1944\u1945\u1c7e\u1c7f\u203c\u203d\u2047\u2048\u2049\u2e2e"
    "\u3002\ua4ff\ua60e\ua60f\ua6f3\ua6f7\uabeb\ufe52\ufe56\ufe57\uff01\uff0e\uff1f\uff61"
)
_WIDTH_FORMS = range(0xFF01, 0xFFA0)  # full-width ASCII and half-width katakana
_ACUTE, _PRIME = map(ord, "´′")
_VIRAMA_CLASS = 9
_MYANMAR_ASAT = "\u103a"  # has a virama's class, but ends a syllable


class Characters(NamedTuple):
    """By code point."""

    flags: NDArray[np.int16]
    shapes: NDArray[np.int32]
    codes: Ints  # hashes that ignore case and typography, and add up alike in NFC and NFD


# Filled as characters turn up, since describing them all would take seconds.
_POINTS = 0x110000
_TABLE = Characters(
    np.zeros(_POINTS, np.int16), np.zeros(_POINTS, np.int32), np.zeros(_POINTS, np.int64)
)


def code_points(text: str) -> NDArray[np.int32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


def variants_up_to(last: int) -> NDArray[np.int32]:
    """By code point: the usual width of a character, and an apostrophe for a lone accent."""
    return _usual_variants()[: last + 1]


@cache
def _usual_variants() -> NDArray[np.int32]:
    usual = np.arange(_WIDTH_FORMS.stop, dtype=np.int32)
    usual[_WIDTH_FORMS] = [ord(unicodedata.normalize("NFKC", chr(n))) for n in _WIDTH_FORMS]
    usual[[_ACUTE, _PRIME]] = ord("'")
    return usual


def described(points: NDArray[np.integer]) -> Characters:
    """A table that holds at least these characters, and their usual variants."""
    flags = _TABLE.flags.take(points)
    if np.count_nonzero(flags) < len(flags):
        usual, new = _usual_variants(), set(points[flags == 0].tolist())
        for point in (
            ord("'"),
            *(int(usual[n]) for n in new if n < len(usual) and usual[n] != n),
            *new,
        ):
            _describe(point)
    return _TABLE


def _describe(point: int) -> None:
    character = chr(point)
    flags = _flags(character)
    _TABLE.shapes[point] = NO_SHAPE if flags & EXTENDS else _shape(character)
    _TABLE.codes[point] = 0 if flags & INVISIBLE else _code(character)
    _TABLE.flags[point] = flags  # last, as another thread may be reading


def folded(text: str) -> str:
    return plain_form(text.lower())


def fill_wide_breaks(token: str, filler: str) -> str:
    """Chinese and Japanese lines break anywhere, so a line end within a word is no space."""

    def filled(gap: re.Match[str]) -> str:
        is_inside = _is_wide(token[gap.start() - 1]) and _is_wide(token[gap.end()])
        return filler * len(gap[0]) if is_inside and set(gap[0]) & set(_LINE_ENDS) else gap[0]

    return re.sub(r"\s+", filled, token)


def script(character: str) -> str:
    """Such as LATIN, THAI or CJK."""
    return unicodedata.name(character, "").partition(" ")[0]


def is_sign(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def _within(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(first <= ord(character) <= last for first, last in ranges)


def _flags(character: str) -> int:
    category, flags = unicodedata.category(character), DESCRIBED
    if character.isspace():
        return flags | SPACE | (LINE_END if character in _LINE_ENDS else 0)
    if _within(character, _PREPENDING):
        return flags | PREPENDS
    if category == "Cf":
        flags |= INVISIBLE | EXTENDS
    if category[0] == "M" or _within(character, _EXTENDING):
        flags |= EXTENDS
    if category == "Cn" and not _within(character, _EMOJI_BLOCKS):
        flags |= EXTENDS | LINKS  # it may be a mark of a later Unicode than Python's
    is_virama = unicodedata.combining(character) == _VIRAMA_CLASS and character != _MYANMAR_ASAT
    if is_virama or _within(character, _LINKING):
        flags |= LINKS
    if category[0] == "P" and character not in _EMOJI_PUNCTUATION:
        flags |= PUNCTUATION
    if _within(character, _REGIONAL):
        flags |= REGIONAL
    if character in _TERMINALS:
        flags |= TERMINAL
    if _within(character, _LIGATURES):
        flags |= LIGATURE
    if _is_wide(character):
        flags |= WIDE
    return flags


def _is_wide(character: str) -> bool:
    """Korean is as wide, but is written with spaces."""
    is_east_asian = unicodedata.east_asian_width(character) in ("W", "F", "H")
    return (
        is_east_asian and unicodedata.category(character) != "So" and script(character) != "HANGUL"
    )


def spelled_out(character: str) -> str:
    """The letters of a ligature, or the plain form of a typographic sign."""
    is_ligature = _within(character, _LIGATURES)
    return unicodedata.normalize("NFKC", character) if is_ligature else plain_form(character)


def _shape(character: str) -> int:
    category = unicodedata.category(character)
    if category == "Ll":
        return LOWER
    if category in ("Lu", "Lt"):
        return UPPER
    if category[0] == "N":
        return DIGIT
    plain = plain_form(character)
    if category[0] == "L" and plain == character:
        return CASELESS + zlib.crc32(script(character).encode()) % (SIGN - CASELESS)
    return SIGN + ord(plain if len(plain) == 1 else character)


def _code(character: str) -> int:
    """A dash gets the hash of the two hyphens that stand for it, and so on."""
    code = 0
    for plain in reversed(spelled_out(character)):
        parts = unicodedata.normalize("NFD", plain.lower())
        code = code * HASH_BASE + sum(_scrambled(ord(part)) for part in parts)
    return signed(code)


def _scrambled(number: int) -> int:
    number = (number + 1) * 0x9E3779B97F4A7C15 % 2**64
    return (number ^ number >> 29) * 0xBF58476D1CE4E5B9


def signed(number: int) -> int:
    """Wrap as NumPy's int64 does."""
    return (number + 2**63) % 2**64 - 2**63
