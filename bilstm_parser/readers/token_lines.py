"""Tokenised text as CoNLL-U that can be turned back into the text, with no object for a word."""

import re
from typing import TYPE_CHECKING

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.document.sentence import BLANK
from bilstm_parser.tokenizer.characters import SPACE, code_points, described, single_spaced

if TYPE_CHECKING:
    from bilstm_parser.tokenizer.tokenizer import Tokens

_IDS = np.array([f"{number}\t" for number in range(limits.SENTENCE_WORDS + 1)], object)
_BLANK_COLUMNS = f"\t{BLANK}" * 7 + "\t"  # from FORM to MISC
_USUAL_MISC = BLANK, "SpaceAfter=No"  # by whether the next token touches this one
_USUAL_ENDS = np.array([f"{_BLANK_COLUMNS}{misc}\n" for misc in _USUAL_MISC], object)
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_TO_ESCAPE = re.compile("[\\s|\\\\\ufeff\0\ud800-\udfff]")


def token_lines(
    text: str,
    spaced: str,
    tokens: "Tokens",
    passage_starts: Ints,
    comments: list[str],
    offset: int | None,
    precedes_document: bool,
) -> str:
    """`spaced` is what the tokeniser saw of `text`, and `comments` open each sentence.

    With an `offset`, which is that of `text` in its file, the tokens get their ranges.
    """
    sentence_starts = np.concatenate([[0], tokens.sentence_ends[:-1]])
    first_words = _first_words(tokens, sentence_starts)
    respaced = _forms_with_spaces(spaced, tokens)
    touching, unusual = _misc(text, respaced, tokens, passage_starts, offset, precedes_document)
    # For each token: all before its FORM, and all after it.
    before, after = _IDS[first_words].tolist(), _USUAL_ENDS[touching.view(np.uint8)].tolist()
    for token, misc in unusual.items():
        after[token] = f"{_BLANK_COLUMNS}{misc}\n"
    ends = tokens.ends.copy()
    for token, form in respaced.items():
        after[token], ends[token] = form + after[token], tokens.starts[token]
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
        before[first] = f"{opening}# text = {single_spaced(spaced[start:end])}\n{before[first]}"
    for last in last_tokens.tolist():
        after[last] += "\n"
    return native.wrap_spans(spaced, tokens.starts, ends, before, after)


def _forms_with_spaces(spaced: str, tokens: "Tokens") -> dict[int, str]:
    """By token. Any other FORM is just its span of the text."""
    points = code_points(spaced)
    spaces = where(described(points).flags.take(points) & SPACE > 0)
    owners = np.searchsorted(tokens.starts, spaces) - 1
    inside = owners[(owners >= 0) & (spaces < tokens.ends.take(owners))].tolist()
    return {n: single_spaced(spaced[tokens.starts[n] : tokens.ends[n]]) for n in set(inside)}


def _first_words(tokens: "Tokens", sentence_starts: Ints) -> Ints:
    """The ID of each token's first word."""
    counts = tokens.word_counts()
    words_before = np.cumsum(counts) - counts
    lengths = tokens.sentence_ends - sentence_starts
    return words_before - np.repeat(words_before[sentence_starts], lengths) + 1


def _misc(
    text: str,
    respaced: dict[int, str],
    tokens: "Tokens",
    passage_starts: Ints,
    offset: int | None,
    precedes_document: bool,
) -> tuple[Bools, dict[int, str]]:
    """Whether the next token touches each, and the MISC of those that have more to say."""
    starts, ends = tokens.starts, tokens.ends
    first_tokens = np.searchsorted(starts, passage_starts)  # [passage]
    gap_ends = np.append(starts[1:], len(text))
    gap_ends[first_tokens[1:] - 1] = passage_starts[1:]
    touching, misc = gap_ends == ends, dict[int, str]()
    if precedes_document:  # UD forbids SpaceAfter=No here, so SpacesAfter is written, even if empty
        touching[-1] = False

    def add(token: int, item: str) -> None:
        earlier = misc.get(token) or _USUAL_MISC[int(touching[token])]
        misc[token] = item if earlier == BLANK else f"{earlier}|{item}"

    is_one_space = (gap_ends - ends == 1) & (code_points(text).take(ends, mode="clip") == ord(" "))
    for token in where(~touching & ~is_one_space).tolist():
        add(token, f"SpacesAfter={_escaped(text[ends[token] : gap_ends[token]])}")
    indented = starts[first_tokens] > passage_starts
    for token, start in zip(first_tokens[indented], passage_starts[indented], strict=True):
        add(token, f"SpacesBefore={_escaped(text[start : starts[token]])}")
    for token, form in respaced.items():
        if (written := text[starts[token] : ends[token]]) != form:
            add(token, f"SpacesInToken={_escaped(written)}")
    if offset is not None:
        ranges = zip((starts + offset).tolist(), (ends + offset).tolist(), strict=True)
        for token, (start, end) in enumerate(ranges):
            add(token, f"TokenRange={start}:{end}")
    return touching, misc


def _escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: _ESCAPES.get(found[0], f"\\u{ord(found[0]):04X}"), text)
