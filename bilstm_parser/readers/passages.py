"""Cutting raw text into passages, which are tokenised apart from each other.

A passage is a paragraph, or a part of a very long one, with the white space before it and the line
ends that close it. The cuts depend on the text alone, never on how it arrives.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bilstm_parser import limits
from bilstm_parser.document.attributes import Origin
from bilstm_parser.errors import DataError, fault

_PASSAGE_CHARACTERS = 1 << 16
# CR CR LF is a Windows line end that was converted twice. A form feed may fall inside a sentence.
_LINE_END = r"(?:\n|\r\n|\r\r\n|\r(?!\r?\n)|\v|\x85|\u2028|\u2029)"
LINE_END = re.compile(_LINE_END)
_SPACE_IN_LINE = r"(?:[^\S\n\r\v\x85\u2028\u2029]|\ufeff)"
# U+2029, the paragraph separator, needs no second line end.
BLANK_LINE = re.compile(rf"{_LINE_END}(?:(?<=\u2029)|{_SPACE_IN_LINE}*{_LINE_END})")
# Byte-order marks, NUL and invalid bytes count as white space: they are kept, but in no token.
_SPACE_LIKE = "\ufeff\0\ud800-\udfff"
_IS_SPACE_LIKE = re.compile(f"[{_SPACE_LIKE}]")
_CONTENT = re.compile(rf"[^\s{_SPACE_LIKE}]")


class Passage(NamedTuple):
    text: str
    opens_paragraph: bool


@dataclass
class TextPart:
    """Passages in a row, of one text."""

    origin: Origin
    offset: int = 0  # of its first character in the text
    line: int = 1
    passages: list[Passage] = field(default_factory=list)  # none if only white space was left
    size: int = 0
    precedes_text: bool = False  # it ends its text, and another follows in the output
    warnings: dict[str, str] = field(default_factory=dict)  # by topic

    @property
    def text(self) -> str:
        return "".join([passage.text for passage in self.passages])

    def add(self, passage: Passage) -> None:
        self.passages.append(passage)
        self.size += len(passage.text)

    def following(self) -> "TextPart":
        return TextPart(self.origin, self.offset + self.size, self.line + self.text.count("\n"))


def for_tokenizer(text: str) -> str:
    """Of the same length, with a space for all that counts as one."""
    return _IS_SPACE_LIKE.sub(" ", text)


@dataclass
class PassageCutter:
    source: str
    closing: re.Pattern[str]  # what ends a passage
    closes_paragraph: bool  # or else it takes one more line end to begin a paragraph
    likeliest_cut: Callable[[str], int]
    rest: str = ""  # what is in no passage yet
    line: int = 1  # on which `rest` begins
    in_paragraph: bool = False

    @property
    def has_spare_space(self) -> bool:
        """Whether white space waits that no token may follow."""
        return bool(self.rest) and not _CONTENT.search(self.rest)

    def add(self, text: str, is_last: bool = False) -> Iterator[Passage]:
        text, start = self.rest + text, 0
        # What follows the last CRs decides how many line ends they are.
        known = len(text) if is_last else max(len(text.rstrip("\r")), len(text) - 2)
        while content := self._next_content(text, start):
            if self.closing.search(text, start, content.start()):
                self.in_paragraph = False
            limit = content.start() + _PASSAGE_CHARACTERS
            if closed := self.closing.search(text, content.start(), min(known, limit)):
                end = closed.end()
            elif known >= limit:
                end = content.start() + self._cut(text[content.start() : limit])
            elif is_last:
                end = len(text)
            else:
                break
            yield Passage(text[start:end], not self.in_paragraph)
            self.in_paragraph = not (closed and self.closes_paragraph)
            start = end
        self.rest, self.line = text[start:], self.line + text.count("\n", 0, start)

    def fault(self, cause: str) -> DataError:
        """At the end of all that was added."""
        return fault(self.source, self.line + self.rest.count("\n"), cause)

    def _next_content(self, text: str, start: int) -> re.Match[str] | None:
        content = _CONTENT.search(text, start)
        if (content.start() if content else len(text)) - start > limits.WHITE_SPACE_CHARACTERS:
            raise fault(
                self.source,
                self.line + text.count("\n", 0, start),
                "the white space that begins here is longer than the limit of "
                f"{limits.WHITE_SPACE_CHARACTERS:,} characters; shorten it",
            )
        return content

    def _cut(self, text: str) -> int:
        """Never inside white space, which might turn out to be a blank line."""
        text = for_tokenizer(text)
        cut = self.likeliest_cut(text)
        return cut if cut < len(text) else len(text.rstrip())
