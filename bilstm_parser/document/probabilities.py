"""Probabilities as they stand in a sentence: in MISC, and their mean in a comment."""

from collections.abc import Iterable, Sequence

from bilstm_parser.document.sentence import BLANK, MISC, Sentence
from bilstm_parser.errors import quote

SENTENCE_KEY = "confidence"
WORD_KEYS = ("Confidence", "HeadProb", "LabelProb")


def write_confidence(sentence: Sentence, probabilities: Sequence[Sequence[float]]) -> None:
    """From each word's probability of its head, and of its label given that head."""
    total = 0.0
    for word, (head, label) in zip(sentence.words, probabilities, strict=True):
        items = _other_items(word[MISC])
        figures = zip(WORD_KEYS, (head * label, head, label), strict=True)
        word[MISC] = "|".join([*items, *(f"{key}={value:.4f}" for key, value in figures)])
        total += head * label
    sentence.set_comment(SENTENCE_KEY, f"{total / len(sentence):.4f}")


def clear_confidence(sentence: Sentence, indices: Iterable[int]) -> None:
    """Of the words at these indices, and so of the sentence."""
    sentence.remove_comment(SENTENCE_KEY)
    for word in (sentence.words[index] for index in indices):
        if word[MISC] != BLANK:
            word[MISC] = "|".join(_other_items(word[MISC])) or BLANK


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
