"""Tokenised text as CoNLL-U that can be turned back into the text, with no object for a word."""

import re
from typing import TYPE_CHECKING

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Ints
from bilstm_parser.tokenizer.characters import code_points
from bilstm_parser.treebank.sentence import BLANK

if TYPE_CHECKING:
    from bilstm_parser.tokenizer.tokenizer import Tokens

_IDS = [f"{number}\t" for number in range(limits.SENTENCE_WORDS + 1)]
_BLANK_COLUMNS = f"\t{BLANK}" * 7 + "\t"  # from FORM to MISC
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_TO_ESCAPE = re.compile("[\\s|\\\\\ufeff\0\ud800-\udfff]")


def token_lines(
    text: str,
    spaced: str,
    tokens: "Tokens",
    passage_starts: Ints,
    comments: list[str],
    offset: int | None,
) -> str:
    """`spaced` is what the tokeniser saw of `text`, and `comments` open each sentence.

    With an `offset`, which is that of `text` in its file, the tokens get their ranges.
    """
    forms = tokens.forms(spaced)
    sentence_starts = np.concatenate([[0], tokens.sentence_ends[:-1]])
    first_words = _first_words(tokens, sentence_starts)
    # Three strings for each token: all before its FORM, the FORM, and all after it.
    before = list(map(_IDS.__getitem__, first_words.tolist()))
    after = [
        f"{_BLANK_COLUMNS}{misc}\n" for misc in _misc(text, forms, tokens, passage_starts, offset)
    ]
    for token, words in tokens.multiword.items():
        first = int(first_words[token])
        before[token] = f"{first}-{first + len(words) - 1}\t"
        for number, word in enumerate(words, first):
            after[token] += f"{_IDS[number]}{word}{_BLANK_COLUMNS}{BLANK}\n"
    last_tokens = tokens.sentence_ends - 1
    spans = zip(
        tokens.starts[sentence_starts].tolist(), tokens.ends[last_tokens].tolist(), strict=True
    )
    for first, opening, (start, end) in zip(sentence_starts.tolist(), comments, spans, strict=True):
        before[first] = f"{opening}# text = {' '.join(spaced[start:end].split())}\n{before[first]}"
    for last in last_tokens.tolist():
        after[last] += "\n"
    strings = [""] * (3 * len(forms))
    strings[0::3], strings[1::3], strings[2::3] = before, forms, after
    return "".join(strings)


def _first_words(tokens: "Tokens", sentence_starts: Ints) -> Ints:
    """The ID of each token's first word."""
    counts = tokens.word_counts()
    words_before = np.cumsum(counts) - counts
    lengths = tokens.sentence_ends - sentence_starts
    return words_before - np.repeat(words_before[sentence_starts], lengths) + 1


def _misc(
    text: str, forms: list[str], tokens: "Tokens", passage_starts: Ints, offset: int | None
) -> list[str]:
    starts, ends = tokens.starts, tokens.ends
    first_tokens = np.searchsorted(starts, passage_starts)  # [passage]
    gap_ends = np.append(starts[1:], len(text))
    gap_ends[first_tokens[1:] - 1] = passage_starts[1:]
    misc = [BLANK] * len(forms)
    codes = code_points(text)
    unusual = np.flatnonzero((gap_ends - ends != 1) | (codes.take(ends, mode="clip") != ord(" ")))
    gaps = zip(unusual.tolist(), ends[unusual].tolist(), gap_ends[unusual].tolist(), strict=True)
    for token, start, end in gaps:
        misc[token] = f"SpacesAfter={_escaped(text[start:end])}" if end > start else "SpaceAfter=No"
    indented = starts[first_tokens] > passage_starts
    for token, start in zip(first_tokens[indented], passage_starts[indented], strict=True):
        misc[token] = _joined(misc[token], f"SpacesBefore={_escaped(text[start : starts[token]])}")
    if " " in "".join(forms):
        for token, form in enumerate(forms):
            if " " in form and (written := text[starts[token] : ends[token]]) != form:
                misc[token] = _joined(misc[token], f"SpacesInToken={_escaped(written)}")
    if offset is None:
        return misc
    ranges = zip(misc, (starts + offset).tolist(), (ends + offset).tolist(), strict=True)
    return [_joined(items, f"TokenRange={start}:{end}") for items, start, end in ranges]


def _joined(misc: str, item: str) -> str:
    return item if misc == BLANK else f"{misc}|{item}"


def _escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: _ESCAPES.get(found[0], f"\\u{ord(found[0]):04X}"), text)
