"""The results of the API, which a notebook shows as trees."""

from collections.abc import Iterable
from typing import Self

from conllu import TokenList

from bilstm_parser.document.probabilities import key_for, read_probability
from bilstm_parser.errors import counted

_SHOWN = 10
# A wide tree scrolls, and MathJax leaves dollar signs alone.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">{}</div>'


class ParsedSentence(TokenList):
    def _repr_html_(self) -> str | None:
        return _html(self)

    def _repr_svg_(self) -> str | None:
        return _svg(self)


class ParsedSentences(list[TokenList]):
    @classmethod
    def of(cls, sentences: Iterable[TokenList]) -> Self:
        return cls(ParsedSentence(own, own.metadata, own.default_fields) for own in sentences)

    def _repr_html_(self) -> str | None:
        trees = list(filter(None, map(_html, self[:_SHOWN])))
        if not trees:
            return None
        others = len(self) - len(trees)
        return "".join(trees) + (f"<p>and {counted(others, 'more sentence')}</p>" if others else "")


def _html(sentence: TokenList) -> str | None:
    svg = _svg(sentence)
    return svg and _FRAME.format(svg)


def _svg(sentence: TokenList) -> str | None:
    """None, which a notebook takes for plain text, if an edit has left nothing to draw."""
    from bilstm_parser.analysis.trees import Arc, Parses  # late: only notebooks need them
    from bilstm_parser.analysis.views.tree_svg import in_line

    words = [token for token in sentence if not isinstance(token["id"], tuple)]
    arcs = []
    for node, word in enumerate(words, 1):
        if word["id"] != node or word.get("head") not in range(len(words) + 1):
            return None
        misc = word.get("misc")
        confidence = misc.get(key_for("las"), "") if isinstance(misc, dict) else ""
        label, shade = str(word.get("deprel")), read_probability(str(confidence))
        arcs.append(Arc(int(word["head"]), node, label, confidence=shade))
    forms = [str(word["form"]) for word in words]
    return in_line(Parses("", forms, arcs, {}), []).svg() if words else None
