"""Recognising sentences by their text, however their words and their ends were corrected."""

import itertools
from collections import defaultdict
from collections.abc import Iterable

from bilstm_parser.document.sentence import Sentence
from bilstm_parser.document.surface import surface_tokens
from bilstm_parser.vocabulary.vocabulary import composed

_TELLING_LENGTH = 20  # characters; a shorter text may lie within another by chance


class KnownTexts:
    """Letter case and spaces do not count."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._whole: set[str] = set()
        tokens: list[str] = []
        for sentence in filter(len, sentences):
            own = _tokens(sentence)
            self._whole.update(("".join(own), _plain(sentence.comment("text") or "")))
            tokens += own
        self._text = "".join(tokens)
        self._starts = defaultdict(list)
        for start in itertools.accumulate(map(len, tokens), initial=0):
            self._starts[self._text[start : start + _TELLING_LENGTH]].append(start)

    def holds(self, sentence: Sentence) -> bool:
        """As a sentence, as a part of one, or as several in a row."""
        text = "".join(_tokens(sentence))
        starts = self._starts.get(text[:_TELLING_LENGTH], ()) if text[_TELLING_LENGTH:] else ()
        return text in self._whole or any(self._text.startswith(text, start) for start in starts)


def _tokens(sentence: Sentence) -> list[str]:
    return [_plain(token.form) for token in surface_tokens(sentence)]


def _plain(text: str) -> str:
    return "".join(composed(text).casefold().split())
