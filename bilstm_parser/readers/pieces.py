"""Cutting text between sentences, into pieces that can be read apart from each other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bilstm_parser import limits, native
from bilstm_parser.document.sentence import STANDARD, ColumnOrder
from bilstm_parser.errors import BparseError, DataError

_CHARACTERS = 1 << 20  # about 20,000 lines of CoNLL-U
_PLAIN_CHARACTERS = 1 << 17  # as many words of plain text
_LINES = 50_000  # so that junk, with a message for each line, takes no more memory
_BLANK_LINE = re.compile(r"^[ \t]*\n", re.MULTILINE)
_UP_TO_LAST_BLANK_LINE = re.compile(r"(?:.*\n)?[ \t]*\n", re.DOTALL)


class Piece(NamedTuple):
    source: str
    first_line: int
    text: str  # whole lines; none if the piece only tells that a pipe has run dry
    unfinished: bool = False  # it is all of one block, which is past the limit and still goes on
    error: DataError | None = None  # of such a block, if the piece begins inside it
    order: ColumnOrder = STANDARD

    def share(self, plain: bool) -> float:
        """Of the size at which a text is cut."""
        by_size = len(self.text) / (_PLAIN_CHARACTERS if plain else _CHARACTERS)
        return by_size if by_size >= 1 else max(by_size, self.text.count("\n") / _LINES)


def cut(texts: Iterable[str], source: str, plain: bool) -> Iterator[Piece]:
    """Unless there are pauses, the cuts depend on the text alone, not on how it arrives."""
    cutter = _Cutter(source, plain)
    try:
        for text in texts:
            yield from cutter.add(text) if text else cutter.pause()
    except BparseError:
        yield from cutter.flush()  # what precedes a fault still comes out
        raise
    yield from cutter.close()


def last_sentence_end(text: str, start: int, end: int) -> int:
    """Just after the last blank line among these whole lines, or else `start`."""
    found = _UP_TO_LAST_BLANK_LINE.match(text, start, end)
    return found.end() if found else start


@dataclass
class _Cutter:
    source: str
    plain: bool
    number: int = 1  # of the first waiting line
    whole: list[str] = field(default_factory=list)  # of whole sentences
    characters: int = 0  # in `whole`
    begun: list[str] = field(default_factory=list)  # of a block without its blank line yet
    begun_lines: int = 0
    is_cut_short: bool = False  # whether the start of the begun block has already left

    def add(self, text: str) -> Iterator[Piece]:
        end = len(text) if self.plain else last_sentence_end(text, 0, len(text))
        if end:
            self.whole += [*self.begun, text[:end]]
            self.characters += sum(map(len, self.begun)) + end
            self.begun, self.begun_lines, self.is_cut_short = [], 0, False
        self.begun.append(text[end:])
        self.begun_lines += text.count("\n", end)
        while self.characters > self._size:
            yield self._first()
        if self.begun_lines > limits.SENTENCE_LINES:
            yield from self.flush()
            yield self._piece("".join(self.begun))._replace(unfinished=True)
            self.begun, self.begun_lines, self.is_cut_short = [], 0, True

    def pause(self) -> Iterator[Piece]:
        yield from self.flush()
        yield self._piece("")

    def flush(self) -> Iterator[Piece]:
        while self.whole:
            yield self._first()

    def close(self) -> Iterator[Piece]:
        if self.begun_lines or self.is_cut_short:
            yield from self.add("\n")
        yield from self.flush()

    @property
    def _size(self) -> int:
        return _PLAIN_CHARACTERS if self.plain else _CHARACTERS

    def _first(self) -> Piece:
        """Up to the first end of a sentence that makes a piece large enough, or else all."""
        text = "".join(self.whole)
        size = min(self._size, len(text) - 1)
        while (lines := native.count_lines(text, size)) > _LINES:
            size //= 2
        end = text.index("\n", size) + 1
        last_line = text.rfind("\n", 0, end - 1) + 1
        if not self.plain and (blank := _BLANK_LINE.search(text, last_line)):
            end = blank.end()
        self.whole = [text[end:]] if end < len(text) else []
        self.characters = len(text) - end
        piece = Piece(self.source, self.number, text[:end])
        self.number += lines + text.count("\n", size, end)
        return piece

    def _piece(self, text: str) -> Piece:
        piece = Piece(self.source, self.number, text)
        self.number += native.count_lines(text)
        return piece
