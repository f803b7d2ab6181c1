"""UDPipe's formats without annotation: words in rows, words in a column, and running text."""

import re
from abc import abstractmethod
from collections.abc import Iterator

from bilstm_parser.document.document import Document
from bilstm_parser.document.metadata import unescaped
from bilstm_parser.document.sentence import FORM, MISC, NO_SPACE
from bilstm_parser.writers.base import Headings, Writer

_NEW_PARAGRAPH = re.compile(r"^#\s*new(?:doc|par)\b", re.MULTILINE)
_BAR_OR_BACKSLASH = re.compile(r"\\[p\\]")


class _PlainWriter(Writer):
    copies_invalid = False

    def __init__(self, paragraphs: bool = False) -> None:
        """With `paragraphs`, an empty line stands between them."""
        self._paragraphs, self._headings, self._has_begun = paragraphs, Headings(), False

    @abstractmethod
    def _sentences(self, document: Document) -> Iterator[str]: ...

    def write(self, document: Document) -> bytes:
        texts, comments = [], self._headings.comments(document)
        for own, sentence in zip(comments, self._sentences(document), strict=True):
            if self._paragraphs and self._has_begun and _NEW_PARAGRAPH.search(own):
                texts.append("\n")
            texts.append(sentence)
            self._has_begun = True
        return "".join(texts).encode()


class HorizontalWriter(_PlainWriter):
    """A sentence on each line. A space inside a word becomes a no-break one."""

    def _sentences(self, document: Document) -> Iterator[str]:
        forms = document.read(FORM).cells(lambda form: form.replace(" ", "\xa0"))
        return (" ".join(own) + "\n" for own in document.by_sentence(forms))


class VerticalWriter(_PlainWriter):
    """A word on each line, and an empty line after each sentence."""

    def _sentences(self, document: Document) -> Iterator[str]:
        forms = document.read(FORM).cells()
        return ("\n".join(own) + "\n\n" for own in document.by_sentence(forms))


class OriginalTextWriter(_PlainWriter):
    """The text with the white space that MISC records."""

    def _sentences(self, document: Document) -> Iterator[str]:
        for tokens in _tokens(document):
            yield "".join([_as_written(form, misc) for form, misc in tokens])


class NormalizedTextWriter(_PlainWriter):
    """A sentence on each line, with one space or none between its tokens."""

    def _sentences(self, document: Document) -> Iterator[str]:
        for tokens in _tokens(document):
            spaced = [form if NO_SPACE in misc else f"{form} " for form, misc in tokens]
            yield "".join(spaced).removesuffix(" ") + "\n"


def _tokens(document: Document) -> Iterator[list[tuple[str, str]]]:
    """FORM and MISC, for each sentence. A multiword token stands for its words."""
    cells = zip(document.read(FORM).cells(), document.read(MISC).cells(), strict=True)
    tokens: list[tuple[str, str] | None] = list(cells)
    for words, row in document.multiword_tokens():
        tokens[words] = [None] * (words.stop - words.start)
        tokens[words.start] = row[FORM], row[MISC]
    return (list(filter(None, own)) for own in document.by_sentence(tokens))


def _as_written(form: str, misc: str) -> str:
    after = "" if NO_SPACE in misc else " "
    if "Spaces" not in misc:
        return form + after
    items = (item.partition("=") for item in misc.split("|"))
    spaces = {key: _unescaped(value) for key, _, value in items}
    token = spaces.get("SpacesInToken", form)
    return spaces.get("SpacesBefore", "") + token + spaces.get("SpacesAfter", after)


def _unescaped(value: str) -> str:
    """MISC has one escape more than comments do, for the bar between its items."""
    return unescaped(_BAR_OR_BACKSLASH.sub(lambda found: found[0].replace(r"\p", "|"), value))
