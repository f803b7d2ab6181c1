"""Probabilities as they stand in a sentence: in MISC, and their mean in a comment."""

import re

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Bools, Floats, where
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, MISC, Sentence
from bilstm_parser.errors import quote

SENTENCE_KEY = "confidence"
WORD_KEYS = ("Confidence", "HeadProb", "LabelProb")
_WORD_TEMPLATE = "|".join(f"{key}=0.0000" for key in WORD_KEYS)
_DIGIT_VALUES = np.array([10_000, 1_000, 100, 10, 1], np.int32)
_MEAN = re.compile(rf"^#[^\S\n]*{SENTENCE_KEY}[^\S\n]*(?:=.*)?\n", re.MULTILINE)


def write_confidence(document: Document, probabilities: Floats) -> None:
    """From each word's probability of its head, and of its label given that head."""
    heads, labels = probabilities.astype(float).T
    products = heads * labels
    figures = _formatted(_WORD_TEMPLATE, np.column_stack([products, heads, labels]))
    others = document.read(MISC).cells(
        lambda misc: "".join(f"{item}|" for item in _other_items(misc))
    )
    document.write(MISC, list(map(str.__add__, others, figures)), np.arange(document.size))
    means = np.add.reduceat(products, document.first_words) / document.lengths
    comments = document.attributes.comments
    for sentence, line in enumerate(_formatted(f"# {SENTENCE_KEY} = 0.0000", means[:, None])):
        own, found = _MEAN.subn(f"{line}\n", comments[sentence], count=1)
        comments[sentence] = own if found else f"{own}{line}\n"


def clear_confidence(document: Document, words: Bools) -> None:
    """Of these words, and so of their sentences."""
    comments, (values, places) = document.attributes.comments, document.read(MISC)
    if SENTENCE_KEY in "".join(comments):
        for sentence in where(document.any_word(words)).tolist():
            comments[sentence] = _MEAN.sub("", comments[sentence])
    together = "".join(values)
    if any(key in together for key in WORD_KEYS):
        cleared = ["|".join(_other_items(value)) or BLANK for value in values]
        document.write(MISC, cleared, np.where(words, places, NONE))


def _formatted(template: str, figures: NDArray[np.float64]) -> list[str]:
    """For each row, the template with its figures. `format` would take longer than the parsing."""
    units = np.rint(np.nan_to_num(figures).clip(0, 1) * 10_000).astype(np.int32)
    texts = np.tile(np.frombuffer(f"{template}\n".encode(), np.uint8), (len(figures), 1))
    zeros = [place for place, character in enumerate(template) if character == "0"]
    digits = units[:, :, None] // _DIGIT_VALUES % 10
    texts[:, zeros] += digits.reshape(len(figures), -1).astype(np.uint8)
    return texts.tobytes().decode().splitlines()


def _other_items(misc: str) -> list[str]:
    items = [] if misc == BLANK else misc.split("|")
    return [item for item in items if item.partition("=")[0] not in WORD_KEYS]


def misc_values(misc: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in misc.split("|"))
    return {key: value for key, _, value in pairs if key in WORD_KEYS}


def key_for(metric: str) -> str:
    """The probability that an arc is right by this metric."""
    return "HeadProb" if metric == "uas" else "Confidence"


def probabilities_if_any(sentence: Sentence, key: str) -> list[float | None]:
    """None where a word has no number from 0 to 1 under this key."""
    return [read_probability(misc_values(misc).get(key, "")) for misc in sentence.column(MISC)]


def read_probabilities(sentence: Sentence, key: str) -> list[float]:
    found = []
    for index, misc in enumerate(sentence.column(MISC)):
        text = misc_values(misc).get(key)
        if text is None:
            raise sentence.fault(index, f"MISC has no {key}; parse with --confidence")
        probability = read_probability(text)
        if probability is None:
            raise sentence.fault(index, f"{key} is {quote(text)}; it must be a number from 0 to 1")
        found.append(probability)
    return found


def read_probability(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None
