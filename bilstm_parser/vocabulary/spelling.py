"""What a parser sees inside a word. Part of the model format: stored weights name these grams."""

import itertools
import re
import unicodedata

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Ints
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
    """The shape, then so many n-grams of each kind; empty where the word is too short."""
    counts = config.prefixes, config.suffixes, config.inner_grams
    return [_shape_gram(form), *native.letter_grams(_letters(form), *counts)]


def gram_hashes(forms: list[str], config: BiaffineConfig) -> Ints:
    """[form, gram]: the `text_hashes` of their `grams`, with no string for an n-gram."""
    counts = config.prefixes, config.suffixes, config.inner_grams
    hashes = np.empty((len(forms), sum(counts)), np.int64)
    native.hash_letter_grams(list(map(_letters, forms)), *counts, hashes)
    return np.column_stack([text_hashes(list(map(_shape_gram, forms))), hashes])


def text_hashes(texts: list[str]) -> Ints:
    hashes = np.empty(len(texts), np.int64)
    native.hash_texts(texts, hashes)
    return hashes


def _shape_gram(form: str) -> str:
    return "=" + word_shape(unicodedata.normalize("NFC", form))


def _letters(form: str) -> str:
    """Decomposed, an accent or the end of a Hangul syllable is a letter of its own."""
    letters = unicodedata.normalize("NFD", form.lower())
    return letters if letters.isalpha() else _DIGIT.sub("0", letters)
