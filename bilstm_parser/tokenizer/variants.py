"""Altered copies of a treebank's sentences, for text as people also write it."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

from bilstm_parser.tokenizer.characters import is_sign, script
from bilstm_parser.tokenizer.sample import GoldSentence, GoldToken

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_SPACED_SIGN = re.compile(r" ?([^\w\s]) ?")  # inside a token, as in "25 . 000"
_PASSAGE = 8  # sentences
_RECASED_SHARES = ((str.upper, 0.03), (str.lower, 0.08))
_INITIALS_SHARE = 0.3


def shows_spacing(sentences: Sequence[GoldSentence]) -> bool:
    """Whether the treebank says where its text had no space between tokens."""
    joined = sum(not all(token.space_after for token in tokens) for tokens, _ in sentences)
    return joined * 20 > len(sentences)


def with_guessed_spacing(sentence: GoldSentence) -> GoldSentence:
    tokens, quotes = [], 0
    for token, following in pairwise(sentence.tokens):
        quotes += token.form == '"'
        last, first = token.form[-1], following.form[0]
        opens = quotes % 2 == 1 if token.form == '"' else _category(token.form) in ("Ps", "Pi")
        closes = quotes % 2 == 1 if following.form == '"' else _closes(following.form)
        unspaced = any(map(_is_unspaced, (last, first)))
        form = _SPACED_SIGN.sub(r"\1", token.form)
        tokens.append(token._replace(form=form, space_after=not (opens or closes or unspaced)))
    last_token = sentence.tokens[-1]
    tokens.append(last_token._replace(space_after=not _is_unspaced(last_token.form[-1])))
    return sentence._replace(tokens=tokens)


def _category(form: str) -> str:
    return unicodedata.category(form[0]) if all(map(is_sign, form)) else ""


def _closes(form: str) -> bool:
    return _category(form) in ("Pe", "Pf", "Po")


def _is_unspaced(character: str) -> bool:
    is_wide_sign = is_sign(character) and unicodedata.east_asian_width(character) in ("W", "F")
    return is_wide_sign or script(character).startswith(_UNSPACED_SCRIPTS)


def variants(sentences: Sequence[GoldSentence], random: Random) -> list[GoldSentence]:
    """Short paragraphs in capitals, in small letters, and with abbreviations cut to one letter."""
    paragraphs = []
    for start in range(0, len(sentences), _PASSAGE):
        passage = [tokens for tokens, _ in sentences[start : start + _PASSAGE]]
        for recase, share in _RECASED_SHARES:
            if random.random() < share:
                paragraphs.append([_respelled(tokens, recase) for tokens in passage])
    for tokens, _ in sentences:
        if (
            any(_is_abbreviation(token.form) for token in tokens)
            and random.random() < _INITIALS_SHARE
        ):
            paragraphs.append([_respelled(tokens, _initial)])
    return [
        GoldSentence(tokens, starts_paragraph=not place)
        for paragraph in paragraphs
        for place, tokens in enumerate(paragraph)
    ]


def _respelled(tokens: list[GoldToken], respell: Callable[[str], str]) -> list[GoldToken]:
    return [token._replace(form=respell(token.form)) for token in tokens]


def _is_abbreviation(form: str) -> bool:
    return len(form) > 2 and form[-1] == "." and form[:-1].isalpha()


def _initial(form: str) -> str:
    return form[0] + form[-1] if _is_abbreviation(form) else form
