"""The plain forms of typographic punctuation and words, for models that have not seen them."""

import re
import string
import unicodedata

_SIGNS = {
    '"': "“”„‟«»〝〞＂",
    "'": "‘’‚‛‹›ʼ＇",
    "-": "‐‑‒–−",
    "--": "—―",
    "...": "…",
}
_FULL_WIDTH_SHIFT = ord("！") - ord("!")
_PLAIN_SIGNS = {ord(sign) + _FULL_WIDTH_SHIFT: sign for sign in string.punctuation}
_PLAIN_SIGNS |= {ord(sign): plain for plain, signs in _SIGNS.items() for sign in signs}
_PENN_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}
_APOSTROPHES = _SIGNS["'"] + "´`′"
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"  # not the joiners, which are spelling in some scripts
_LIGATURES_AND_WIDE = "\ufb00-\ufb06\ufb13-\ufb17\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
_NARROW_KANA = "\uff66-\uff9f"
_TYPOGRAPHY = re.compile(f"[ {_APOSTROPHES}{_INVISIBLE}{_LIGATURES_AND_WIDE}{_NARROW_KANA}]")
_KANA_OR_HAN = f"[\u3005\u3040-\u30ff\u3400-\u9fff{_NARROW_KANA}]"
_BREAK_IN_UNSPACED_WORD = re.compile(f"(?<={_KANA_OR_HAN}) (?={_KANA_OR_HAN})")
_LINE_END_HYPHEN = re.compile(r"(?<=(\w))[-\u2010\u00ad] (?=(\w))")


def plain_word(form: str, hyphen: str = "") -> str:
    """Without ligatures, full-width letters, invisible signs and other apostrophes than `'`.

    A hyphen at a line end, as in `govern- ment`, becomes `hyphen`. A Chinese or Japanese word
    needs none to be broken there.
    """
    if not _TYPOGRAPHY.search(form) or not any(map(str.isalnum, form)):
        return form
    joined = _LINE_END_HYPHEN.sub(
        lambda found: hyphen if found[1].islower() and found[2].islower() else found[0], form
    )
    joined = _BREAK_IN_UNSPACED_WORD.sub("", joined)
    plain = _TYPOGRAPHY.sub(lambda found: _plain_character(found[0]), joined)
    return plain if plain == form else unicodedata.normalize("NFC", plain)  # joins ｶ and its mark


def _plain_character(character: str) -> str:
    if character in _APOSTROPHES:
        return "'"
    return "" if character in _INVISIBLE else unicodedata.normalize("NFKC", character)


def plain_form(form: str) -> str:
    return _PENN_ESCAPES.get(form) or (form if form.isascii() else form.translate(_PLAIN_SIGNS))
