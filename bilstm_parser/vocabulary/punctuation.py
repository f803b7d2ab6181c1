"""The plain forms of typographic punctuation, for models that have not seen it."""

_SIGNS = {
    '"': "“”„‟«»〝〞＂",
    "'": "‘’‚‛‹›ʼ＇",
    "-": "‐‑‒–−",
    "--": "—―",
    "...": "…",
}
_PLAIN_SIGNS = {ord(sign): plain for plain, signs in _SIGNS.items() for sign in signs}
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


def plain_form(form: str) -> str:
    return _PENN_ESCAPES.get(form) or (form if form.isascii() else form.translate(_PLAIN_SIGNS))
