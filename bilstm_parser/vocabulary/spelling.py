"""What a parser sees inside a word. Part of the model format: stored weights name these grams."""

import itertools
import re
import unicodedata

from bilstm_parser import native
from bilstm_parser.config import BiaffineConfig

_DIGIT = re.compile(r"\d")


def word_shape(form: str) -> str:
    """Letter case, digits and punctuation, with each run as one sign: `Co-op2` is `Aa-a0`."""
    if form.isalpha() and form.islower():
        return "a"
    if form.isascii() and form.isalpha() and form[1:].islower():
        return "Aa"
    classes = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in form
    )
    return "".join(kind for kind, _ in itertools.groupby(classes))[:6]


def grams(form: str, config: BiaffineConfig) -> list[str]:
    """The shape, then so many n-grams of each kind; empty where the word is too short.

    Decomposed, an accent or the end of a Hangul syllable is a letter of its own.
    """
    letters = _DIGIT.sub("0", unicodedata.normalize("NFD", form.lower()))
    shape = word_shape(unicodedata.normalize("NFC", form))
    found = native.letter_grams(letters, config.prefixes, config.suffixes, config.inner_grams)
    return [f"={shape}", *found]
