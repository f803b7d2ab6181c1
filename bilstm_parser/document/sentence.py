"""A sentence that keeps every line it was read from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import BinaryIO

from bilstm_parser.errors import DataError, fault
from bilstm_parser.io.output import write_all

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))
BLANK = "_"
NO_SPACE = "SpaceAfter=No"  # in MISC
DECLARATION_KEY = "global.columns"


def column_named(name: str) -> int:
    return COLUMNS.index(name.upper())


@dataclass(frozen=True)
class ColumnOrder:
    """The columns of a file. CoNLL-U Plus may reorder the ten, leave some out and add its own."""

    names: tuple[str, ...]
    added: tuple[str, ...] = ()  # the file lacks these, and its output ends with them

    @cached_property
    def places(self) -> dict[int, int]:
        """Where a line of the output has each of the ten columns, if it does."""
        names = [name.upper() for name in self.as_written.names]
        return {column: names.index(name) for column, name in enumerate(COLUMNS) if name in names}

    @cached_property
    def as_written(self) -> "ColumnOrder":
        return ColumnOrder(self.names + self.added)

    @property
    def declaration(self) -> str:
        return f"# {DECLARATION_KEY} = {' '.join(self.as_written.names)}"

    def cells(self, line: str) -> list[str]:
        return line.split("\t") + [BLANK] * len(self.added)

    def row(self, line: str) -> list[str]:
        """The ten columns of a line, in their usual order."""
        cells, row = self.cells(line), [BLANK] * len(COLUMNS)
        for column, place in self.places.items():
            row[column] = cells[place]
        return row

    def updated(self, line: str, row: Sequence[str]) -> str:
        cells = self.cells(line)
        for column, place in self.places.items():
            cells[place] = row[column]
        return "\t".join(cells)


STANDARD = ColumnOrder(COLUMNS)


@dataclass(slots=True)
class Sentence:
    """A block of lines. One with no words (only comments, or skipped) is merely copied."""

    source: str
    first_line: int
    lines: list[str] = field(default_factory=list)  # with their columns in `order`
    words: list[list[str]] = field(default_factory=list)  # ten columns each; these are written
    word_lines: list[int] = field(default_factory=list)  # where in `lines` each word stands
    error: DataError | None = None  # why the reader skipped this block
    unfinished: bool = False  # a skipped block comes in pieces if it is huge; more of it follows
    order: ColumnOrder = STANDARD

    @classmethod
    def from_forms(
        cls, forms: Sequence[str], source: str, line: int, comments: Sequence[str] = ()
    ) -> "Sentence":
        words = [[str(number), form, *[BLANK] * 8] for number, form in enumerate(forms, 1)]
        lines = [*comments, *map("\t".join, words)]
        return cls(source, line, lines, words, list(range(len(comments), len(lines))))

    def __len__(self) -> int:
        return len(self.words)

    def column(self, index: int) -> list[str]:
        return [word[index] for word in self.words]

    def set_column(self, index: int, values: Iterable[str]) -> None:
        for word, value in zip(self.words, values, strict=True):
            word[index] = value

    def copy(self) -> "Sentence":
        return replace(self, lines=self.lines.copy(), words=[word.copy() for word in self.words])

    def blanked(self, column: int) -> "Sentence":
        """A copy with _ throughout this column."""
        copy = self.copy()
        copy.set_column(column, [BLANK] * len(self))
        return copy

    def comment(self, key: str) -> str | None:
        """The value of the first `# key = value` line; empty for a bare `# key`."""
        return comment_in(self.lines, key)

    @property
    def has_other_rows(self) -> bool:
        """Multiword tokens or empty nodes."""
        return len(self.lines) > len(self.words) + "\n".join(["", *self.lines]).count("\n#")

    def other_rows(self) -> dict[int, list[str]]:
        """The multiword tokens and empty nodes of a sound sentence, by their place in `lines`."""
        others = sorted(set(range(len(self.lines))).difference(self.word_lines))
        lines = ((index, self.lines[index]) for index in others)
        return {index: self.order.row(line) for index, line in lines if not line.startswith("#")}

    def line_of(self, word: int) -> int:
        """The line number of the word at this index, counted from 0."""
        return self.first_line + self.word_lines[word]

    def fault(self, word: int, cause: str) -> DataError:
        return fault(self.source, self.line_of(word), cause)

    def problem(self, check: "Callable[[Sentence], object] | None") -> DataError | None:
        """Why the reader skipped this block, or else why `check` refuses it."""
        if self.error or not check:
            return self.error
        try:
            check(self)
        except DataError as error:
            return error.with_traceback(None)
        return None

    def to_conllu(self, order: ColumnOrder | None = None) -> str:
        """In its own columns, or else in the standard `order`."""
        lines = self.lines.copy()
        rows = zip(self.word_lines, self.words, strict=True)
        if self.order == STANDARD:
            for index, word in rows:
                lines[index] = "\t".join(word)
        elif self.words:
            for index, row in (*rows, *self.other_rows().items()):
                is_standard = order == STANDARD
                lines[index] = (
                    "\t".join(row) if is_standard else self.order.updated(lines[index], row)
                )
        return "\n".join([*lines, ""] if self.unfinished else [*lines, "", ""])


def comment_in(lines: Iterable[str], key: str) -> str | None:
    pairs = (line[1:].partition("=") for line in lines if line.startswith("#"))
    return next((value.strip() for name, _, value in pairs if name.strip() == key), None)


def to_bytes(sentences: Iterable[Sentence]) -> bytes:
    """For any choice of sentences, as a file of their own."""
    return b"".join(map(_encoded, _declared(sentences)))


def write_sentences(sentences: Iterable[Sentence], stream: BinaryIO) -> int:
    """The same, in little memory. Returns how many of them have words."""
    count = 0
    for sentence in _declared(sentences):
        write_all(stream, _encoded(sentence))
        count += bool(sentence.words)
    return count


def _encoded(sentence: Sentence) -> bytes:
    """Only a skipped block can hold undecodable bytes, and it is copied as it came."""
    return sentence.to_conllu().encode("utf-8", "surrogateescape")


def _declared(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """With a `# global.columns` line wherever the columns change."""
    order = STANDARD
    for sentence in sentences:
        if sentence.order != order and sentence.comment(DECLARATION_KEY) is None:
            lines = [sentence.order.declaration, *sentence.lines]
            yield replace(sentence, lines=lines, word_lines=[at + 1 for at in sentence.word_lines])
        else:
            yield sentence
        order = sentence.order
