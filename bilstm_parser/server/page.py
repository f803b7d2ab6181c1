"""The page at `/`. It is a plain form, and so runs no script."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from bilstm_parser.analysis.trees import Arc, Parses
from bilstm_parser.analysis.views.text import is_right_to_left
from bilstm_parser.analysis.views.tree_svg import in_line
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, FORM, HEAD, ID, Sentence, column_named
from bilstm_parser.errors import counted
from bilstm_parser.server.offers import Offer

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
}
_SHOWN = 50
# The longest comes last, since a phone shows only the first few without scrolling.
_TABLE = ("ID", "FORM", "LEMMA", "UPOS", "HEAD", "DEPREL", "XPOS", "FEATS")
_TEMPLATE = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))


def html(offers: Sequence[Offer], chosen: Offer, text: str, result: str) -> str:
    options = (
        f'<option value="{escape(offer.name)}"{" selected" * (offer is chosen)}>'
        f"{escape(_title(offer))}</option>"
        for offer in sorted(offers, key=_title)
    )
    return _TEMPLATE.substitute(options="".join(options), text=escape(text), result=result)


def problem(message: str) -> str:
    return f'<p class="note" role="alert">{escape(message)}</p>'


@dataclass
class Result:
    offer: Offer
    text: str
    first_sentences: list[Sentence] = field(default_factory=list)
    count: int = 0

    def add(self, document: Document) -> None:
        wanted = min(_SHOWN - len(self.first_sentences), len(document.lengths))
        if wanted:
            self.first_sentences += document.select(np.arange(wanted)).sentences()
        self.count += len(document.lengths)

    def html(self) -> str:
        if not self.count:
            return problem("There is no text to parse.")
        summary = counted(self.count, "sentence")
        if self.count > _SHOWN:
            summary += f", of which the first {_SHOWN} are shown"
        language = escape(self.offer.card.language)
        sentences = (_sentence(own, language) for own in self.first_sentences)
        return (
            f'<form method="post" action="download" enctype="multipart/form-data" class="row">'
            f"<h2>{summary}</h2>"
            f'<input type="hidden" name="model" value="{escape(self.offer.name)}">'
            f'<input type="hidden" name="data" value="{escape(self.text)}">'
            f"<button>Download CoNLL-U</button></form>{''.join(sentences)}"
        )


def _title(offer: Offer) -> str:
    return offer.card.name if offer.card.name.lower() == offer.name else offer.name


def _sentence(sentence: Sentence, language: str) -> str:
    text = sentence.comment("text") or ""
    arcs = [Arc(int(word[HEAD]), int(word[ID]), word[DEPREL]) for word in sentence.words]
    tree = in_line(Parses("", sentence.column(FORM), arcs, {}), []).svg()
    direction = "rtl" if is_right_to_left(text) else "ltr"  # a wide tree opens at its first word
    header = "".join(f'<th scope="col">{name}</th>' for name in _TABLE)
    rows = "".join(map(_row, sentence.words))
    return (
        f'<article lang="{language}"><h3 dir="{direction}">{escape(text)}</h3>'
        f'<div class="wide" dir="{direction}" tabindex="0" role="img" aria-label="Tree">'
        f'{tree}</div><div class="wide" tabindex="0" role="group" aria-label="Words">'
        f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div></article>"
    )


def _row(word: Sequence[str]) -> str:
    cells = (f"<td><bdi>{escape(word[column_named(name)])}</bdi></td>" for name in _TABLE)
    return f"<tr>{''.join(cells)}</tr>"
