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
_NARROWED_SHARE = 0.1
_NARROW_SIGNS = {"。": ".", "、": ",", "，": ",", "！": "!", "？": "?"}
_NEIGHBOURLY = 1.15  # this ratio is about 1 in shuffled treebanks, and about 2 in running text
_INVENTIONS = 2  # copies of each sentence that has an abbreviation
_ELIDED = re.compile(r"[^\W\d]['’]$")
_INNER_APOSTROPHE = re.compile(r"[^\W\d]['’][^\W\d]")
_LEAST_ELIDED_SHARE = 0.005  # of the tokens; French and Italian have some 0.03
_MOST_JOINED_SHARE = 0.1  # of the elided words


def shows_spacing(sentences: Sequence[GoldSentence]) -> bool:
    """Whether the treebank says where its text had no space between tokens."""
    joined = sum(not all(token.space_after for token in tokens) for tokens, _ in sentences)
    return joined * 20 > len(sentences)


def with_joined_elisions(sentences: list[GoldSentence]) -> list[GoldSentence]:
    """Some treebanks always write `l' amica`. Every second sentence then loses such spaces."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    elided = sum(bool(_ELIDED.search(token.form)) for token in tokens)
    text = "".join(token.form + " " * token.space_after for token in tokens)
    joined = len(_INNER_APOSTROPHE.findall(text))
    if elided < _LEAST_ELIDED_SHARE * len(tokens) or joined > _MOST_JOINED_SHARE * elided:
        return sentences
    return [_joined(own) if place % 2 else own for place, own in enumerate(sentences)]


def _joined(sentence: GoldSentence) -> GoldSentence:
    tokens = list(sentence.tokens)
    for place, (token, following) in enumerate(pairwise(sentence.tokens)):
        if _ELIDED.search(token.form) and following.form[0].isalnum():
            tokens[place] = token._replace(space_after=False)
    return sentence._replace(tokens=tokens)


def with_guessed_spacing(sentence: GoldSentence) -> GoldSentence:
    """As people would have written it, to judge by the Unicode classes of its characters."""
    forms = [_as_written(token.form) for token in sentence.tokens]
    spaces, quotes = [], 0
    for form, following in pairwise(forms):
        quotes += form == '"'
        opens = quotes % 2 == 1 if form == '"' else _category(form) in ("Ps", "Pi")
        closes = quotes % 2 == 1 if following == '"' else _category(following) in ("Pe", "Pf", "Po")
        spaces.append(not (opens or closes or _is_unspaced(form[-1]) or _is_unspaced(following[0])))
    spaces.append(not _is_unspaced(forms[-1][-1]))
    tokens = [
        token._replace(form=form, space_after=space)
        for token, form, space in zip(sentence.tokens, forms, spaces, strict=True)
    ]
    return sentence._replace(tokens=tokens)


def _as_written(form: str) -> str:
    """Some numbers get a point or a comma, or every such sign would seem to end a token."""
    if len(form) > 1 and form.isdecimal() and (last := int(form[-1])) % 2:
        return f"{form[:-1]}{'.' if last < 6 else ','}{form[-1]}"
    return _SPACED_SIGN.sub(r"\1", form)


def _category(form: str) -> str:
    return unicodedata.category(form[0]) if all(map(is_sign, form)) else ""


def _is_unspaced(character: str) -> bool:
    is_wide_sign = is_sign(character) and unicodedata.east_asian_width(character) in ("W", "F")
    return is_wide_sign or script(character).startswith(_UNSPACED_SCRIPTS)


def recased(sentences: Sequence[GoldSentence], random: Random) -> list[GoldSentence]:
    """Some passages in capitals, and some in small letters."""
    copies = []
    for start in range(0, len(sentences), _PASSAGE):
        for recase, share in _RECASED_SHARES:
            if random.random() < share:
                for place, (tokens, _) in enumerate(sentences[start : start + _PASSAGE]):
                    copies.append(GoldSentence(_respelled(tokens, recase), place == 0))
    return copies


def narrowed(sentences: Sequence[GoldSentence], random: Random) -> list[GoldSentence]:
    """Some Chinese or Japanese passages with Western stops, and spaces after ASCII."""
    copies = []
    for start in range(0, len(sentences), _PASSAGE):
        passage = sentences[start : start + _PASSAGE]
        if (
            any(tokens[-1].form == "。" for tokens, _ in passage)
            and random.random() < _NARROWED_SHARE
        ):
            has_spaces = random.random() < 0.5
            for place, (tokens, _) in enumerate(passage):
                tokens = _respelled(tokens, lambda form: _NARROW_SIGNS.get(form, form))
                if has_spaces:
                    tokens = [t._replace(space_after=t.form.isascii()) for t in tokens]
                copies.append(GoldSentence(tokens, place == 0))
    return copies


def with_invented_abbreviations(
    sentences: Sequence[GoldSentence], random: Random
) -> list[GoldSentence]:
    """A treebank repeats a few abbreviations, so it shows too little of unknown ones."""
    return [
        GoldSentence(_invented(tokens, random), starts_paragraph=True)
        for tokens, _ in sentences
        if any(_is_abbreviation(token.form) for token in tokens)
        for _ in range(_INVENTIONS)
    ]


def is_shuffled(sentences: Sequence[GoldSentence]) -> bool:
    """Whether a sentence has hardly more words in common with the next than with a distant one."""
    forms = [{token.form for token in tokens if len(token.form) > 1} for tokens, _ in sentences]
    half = len(forms) // 2
    distant = forms[half:] + forms[:half]
    near = sum(len(one & other) for one, other in pairwise(forms))
    far = sum(len(one & other) for one, other in zip(forms, distant, strict=True))
    return near < _NEIGHBOURLY * far


def reshuffled(sentences: Sequence[GoldSentence], random: Random) -> list[GoldSentence]:
    """Where the order means nothing, each new order shows new sentence boundaries."""
    return [GoldSentence(tokens, False) for tokens, _ in random.sample(sentences, len(sentences))]


def _respelled(tokens: list[GoldToken], respell: Callable[[str], str]) -> list[GoldToken]:
    return [token._replace(form=respell(token.form)) for token in tokens]


def _is_abbreviation(form: str) -> bool:
    return len(form) > 2 and form[-1] == "." and form[:-1].isalpha()


def _invented(tokens: list[GoldToken], random: Random) -> list[GoldToken]:
    letters = [letter for token in tokens for letter in token.form.lower() if letter.isalpha()]

    def invent(form: str) -> str:
        if not _is_abbreviation(form):
            return form
        return "".join([form[0], *random.choices(letters, k=random.randrange(4)), "."])

    return _respelled(tokens, invent)
