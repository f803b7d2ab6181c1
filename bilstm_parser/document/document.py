"""Many sentences as columns, with no object for a word. Readers, steps and writers share it."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.attributes import CONTINUES, Attributes, Counts, Origin, OtherLine
from bilstm_parser.document.column import Column
from bilstm_parser.document.sentence import (
    BLANK,
    COLUMNS,
    HEAD,
    ID,
    MISC,
    NO_SPACE,
    STANDARD,
    ColumnOrder,
    Sentence,
)
from bilstm_parser.document.word_lines import WordLines
from bilstm_parser.errors import DataError


@dataclass(eq=False)
class Document:
    """One text or many, end to end. Words are counted through all its sentences, from 0."""

    lengths: Ints  # [sentence], in words
    attributes: Attributes
    columns: dict[int, Column]  # those that were set; the rest are in `lines`, or blank
    lines: WordLines | None = None  # the input's, so that untouched cells are copied as they are
    order: ColumnOrder = STANDARD
    other_lines: list[OtherLine] = field(default_factory=list)
    offsets: Ints | None = None  # [word, (start, end)] in its raw text
    # Blocks of comments and skipped sentences, each with the sentence that follows it.
    copied: list[tuple[int, Sentence]] = field(default_factory=list)
    warnings: dict[str, str] = field(default_factory=dict)  # by topic; a run gives each topic once
    work: Counts = field(default_factory=Counts)
    _read: dict[int, Column] = field(default_factory=dict, init=False)

    @staticmethod
    def of(blocks: Iterable[Sentence]) -> "Document":
        sentences: list[Sentence] = []
        copied = []
        for block in blocks:
            if block.error or not block.words:
                copied.append((len(sentences), block))
            else:
                sentences.append(block)
        orders = {sentence.order.as_written for sentence in sentences}
        order = orders.pop() if len(orders) == 1 else STANDARD
        texts, word_lines, line_count = [], [], 0
        for sentence in sentences:
            texts.append(sentence.to_conllu(order))
            word_lines += [line_count + line for line in sentence.word_lines]
            line_count += len(sentence.lines) + 1
        document = Document.in_bytes(
            "".join(texts).encode(errors="surrogatepass"),
            np.array(list(map(len, sentences)), np.int64),
            order,
            word_lines=np.array(word_lines, np.int64),
        )
        for column in set(range(len(COLUMNS))).difference(order.places):
            cells = [word[column] for sentence in sentences for word in sentence.words]
            document.columns[column] = Column.of(cells)
        origins = {sentence.source: Origin(sentence.source) for sentence in sentences}
        document.attributes.origins[:] = [origins[sentence.source] for sentence in sentences]
        document.attributes.first_lines[:] = [sentence.first_line for sentence in sentences]
        document.copied = copied
        return document

    @staticmethod
    def in_bytes(data: bytes, lengths: Ints, order: ColumnOrder, word_lines: Ints) -> "Document":
        """From tidy CoNLL-U and the numbers of its words' lines. Lines are counted from 0."""
        codes = np.frombuffer(data, np.uint8)
        starts = np.append(0, where(codes == ord("\n")) + 1)  # [line], and the end of the last

        def text(first_lines: Ints, end_lines: Ints) -> list[str]:
            spans = zip(starts[first_lines].tolist(), starts[end_lines].tolist(), strict=True)
            return [data[start:end].decode("utf-8", "surrogatepass") for start, end in spans]

        first_codes = codes[starts[:-1]]
        first_codes[word_lines] = 0
        blanks, uncommented = where(first_codes == ord("\n")), where(first_codes != ord("#"))
        firsts = np.append(0, blanks + 1)[:-1]  # [sentence]
        bodies = uncommented[np.searchsorted(uncommented, firsts)]
        others = where((first_codes != 0) & (first_codes != ord("\n")))
        others = others[others >= bodies[np.searchsorted(blanks, others)]]
        owners = np.searchsorted(blanks, others)
        before = np.searchsorted(word_lines, others) - (np.cumsum(lengths) - lengths)[owners]
        other_texts = [line[:-1] for line in text(others, others + 1)]
        count = len(lengths)
        return Document(
            lengths,
            Attributes(
                [Origin("")] * count, firsts.tolist(), text(firsts, bodies), [CONTINUES] * count
            ),
            {},
            WordLines(data, starts[word_lines], len(order.names)),
            order,
            list(map(OtherLine, owners.tolist(), before.tolist(), other_texts)),
        )

    @cached_property
    def size(self) -> int:
        return int(self.lengths.sum())

    @cached_property
    def first_words(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def word_ids(self) -> Ints:
        return np.arange(1, self.size + 1) - self.for_words(self.first_words)

    def for_words(self, by_sentence: Any) -> Any:
        return np.repeat(by_sentence, self.lengths)

    def any_word(self, flags: Bools) -> Bools:
        """For each sentence."""
        return np.logical_or.reduceat(flags, self.first_words)

    def by_sentence(self, by_word: list[Any]) -> list[list[Any]]:
        bounds = itertools.pairwise([*self.first_words.tolist(), self.size])
        return [by_word[start:end] for start, end in bounds]

    def read(self, column: int) -> Column:
        """One of the ten."""
        if column in self.columns:
            return self.columns[column]
        if column == ID:
            return Column.of_numbers(self.word_ids)
        if self.lines is None or column not in self.order.places:
            return Column.filled(BLANK, self.size)
        if column not in self._read:
            self._read[column] = self.lines.read(self.order.places[column])
        return self._read[column]

    def column(self, name: str) -> Column:
        """One of the ten or of CoNLL-U Plus, or else a key of MISC. No value is _."""
        if name.upper() in COLUMNS:
            return self.read(COLUMNS.index(name.upper()))
        if self.lines and name in self.order.names:
            return self.lines.read(self.order.names.index(name))

        def value(misc: str) -> str:
            items = (item.partition("=") for item in misc.split("|"))
            return next((value for key, _, value in items if key == name), BLANK)

        return self.read(MISC).mapped(value)

    def write(self, column: int, values: Sequence[str], places: Ints) -> None:
        """A word whose place is NONE keeps its value."""
        words, new = where(places != NONE), Column(list(values), places)
        if len(words) == self.size:
            self.columns[column] = new
        elif len(words):
            self.columns[column] = self.read(column).replaced(words, new.select(words))

    def holds(self, column: int, value: str) -> Bools:
        return self.read(column).ids({value: 0}) == 0

    def heads(self) -> Ints:
        """For each word of trees that were checked. A HEAD that is _ is NONE."""
        return self.read(HEAD).numbers(lambda value: NONE if value == BLANK else int(value))

    def other_id(self, line: OtherLine) -> str:
        """Such as 1-2 or 3.1. A comment has none."""
        return "" if line.text.startswith("#") else line.text.split("\t")[self.order.places[ID]]

    def multiword_tokens(self) -> Iterator[tuple[slice, list[str]]]:
        """The words of each, and its own ten cells."""
        for line in self.other_lines:
            first, dash, last = self.other_id(line).partition("-")
            if dash:
                start = int(self.first_words[line.sentence])
                yield slice(start + int(first) - 1, start + int(last)), self.order.row(line.text)

    @cached_property
    def in_multiword_token(self) -> Bools:
        found = np.zeros(self.size, bool)
        for words, _ in self.multiword_tokens():
            found[words] = True
        return found

    def touches_previous(self) -> Bools:
        """For each word: whether no space stands before it, within its sentence."""
        touches_next = self.read(MISC).numbers(lambda misc: NO_SPACE in misc) > 0
        for words, row in self.multiword_tokens():
            touches_next[words.start : words.stop - 1] = True
            touches_next[words.stop - 1] |= NO_SPACE in row[MISC]
        return np.roll(touches_next, 1) & (self.word_ids > 1)

    def copy(self) -> Self:
        """One that can be written to."""
        attributes = self.attributes._replace(comments=self.attributes.comments.copy())
        copy = replace(self, attributes=attributes, columns=dict(self.columns), warnings={})
        copy._read = self._read
        return copy

    def sentences(self) -> list[Sentence]:
        """As objects, which are far slower, for work that needs lines or messages."""
        columns = [self.read(column).cells() for column in range(len(COLUMNS))]
        words = list(map(list, zip(*columns, strict=True)))
        texts: Iterator[str] = map("\t".join, words)
        if self.lines and self.order != STANDARD:  # it may have further cells
            texts = map(self.lines.line, range(self.size))
        others = defaultdict(list)
        for line in self.other_lines:
            others[line.sentence].append(line)
        found = []
        origins, first_lines, comments, _ = self.attributes
        for number, own in enumerate(self.by_sentence(words)):
            lines = comments[number].split("\n")[:-1]
            start = len(lines)
            lines += itertools.islice(texts, len(own))
            word_lines = list(range(start, len(lines)))
            for _, before, text in reversed(others.get(number, ())):
                lines.insert(start + before, text)
                word_lines[before:] = [line + 1 for line in word_lines[before:]]
            place = origins[number].source, first_lines[number]
            found.append(Sentence(*place, lines, own, word_lines, order=self.order))
        return found

    def select(self, sentences: Ints) -> Self:
        """These sentences, without any copied block."""
        lengths, numbers = self.lengths[sentences], sentences.tolist()
        shifts = self.first_words[sentences] - (np.cumsum(lengths) - lengths)
        words = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
        new_numbers = dict(zip(numbers, itertools.count()))
        kept_lines = (line for line in self.other_lines if line.sentence in new_numbers)
        attributes: list[Any] = [[own[number] for number in numbers] for own in self.attributes]
        return replace(
            self,
            lengths=lengths,
            attributes=Attributes(*attributes),
            columns={column: own.select(words) for column, own in self.columns.items()},
            lines=self.lines and self.lines._replace(starts=self.lines.starts[words]),
            other_lines=[line._replace(sentence=new_numbers[line.sentence]) for line in kept_lines],
            offsets=None if self.offsets is None else self.offsets[words],
            copied=[],
        )

    def keeping(self, sentences: Ints, copied: Iterable[tuple[int, Sentence]]) -> Self:
        """These sentences, in rising order, with these blocks among them."""
        part = self.select(sentences)
        part.copied = [(int(sentences.searchsorted(place)), block) for place, block in copied]
        return part

    def skipping(self, errors: Mapping[int, DataError]) -> Self:
        """In which these sentences are merely copied."""
        sentences = self.select(np.array(list(errors))).sentences()
        skipped = zip(errors.items(), sentences, strict=True)
        copied = self.copied + [(n, replace(own, error=error)) for (n, error), own in skipped]
        kept = np.setdiff1d(np.arange(len(self.lengths)), list(errors))
        return self.keeping(kept, sorted(copied, key=lambda pair: pair[0]))

    def of_source(self, source: str) -> Self:
        """The part of one file, without the others' values and without warnings or counts."""
        origins = self.attributes.origins
        sentences = where(np.array([origin.source == source for origin in origins], bool))
        part = self.keeping(sentences, (pair for pair in self.copied if pair[1].source == source))
        part.columns = {column: own.in_use() for column, own in part.columns.items()}
        part.warnings, part.work = {}, Counts()
        return part
