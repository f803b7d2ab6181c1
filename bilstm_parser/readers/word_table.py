"""`parse --tsv`: any input format, written as a table with a row for each word."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any, ClassVar, NamedTuple

from bilstm_parser.document.sentence import (
    BLANK,
    COLUMNS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    Sentence,
)
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.io.tsv import tsv_cell
from bilstm_parser.readers.base import Format

_PLACE = "file", "sentence", "sent_id", "start", "end"
_OF_HEAD = "head_form", "head_lemma", "head_upos"
_RANGE = re.compile(r"(?:^|\|)TokenRange=([0-9]{1,18}):([0-9]{1,18})(?=\||$)")
_NO_RANGE, _NO_HEAD = "\t", "\t\t"  # empty cells
# A worker cannot know a sentence's number, so it leaves marks that no word can hold.
_NUMBER_TO_COME = "\0"
_SENTENCE_END = b"\xff"


class FilePiece(NamedTuple):
    file: str  # as a cell
    piece: Any


@dataclass(frozen=True)
class WordTable(Format[FilePiece]):
    source_format: Format[Any] = field(kw_only=True)

    header: ClassVar[bytes] = "\t".join([*_PLACE, *COLUMNS, *_OF_HEAD]).lower().encode() + b"\n"
    copies_invalid: ClassVar[bool] = False

    def pieces(self, files: Sequence[InputFile]) -> Iterator[FilePiece | None]:
        for file in files:
            path = (self.options.given_path or file.path).encode(errors="backslashreplace").decode()
            for piece in self._source.pieces([file]):
                yield None if piece is None else FilePiece(tsv_cell(path), piece)

    def sentences(self, piece: FilePiece) -> Iterator[Sentence]:
        return self._source.sentences(piece.piece)

    def warnings(self, piece: FilePiece) -> Iterator[str]:
        return self._source.warnings(piece.piece)

    def to_bytes(self, piece: FilePiece, sentences: Sequence[Sentence]) -> bytes:
        """For each sentence: its file, a mark, its rows and another mark."""
        cell, blocks = functools.cache(tsv_cell), []
        for sentence in sentences:
            if sentence.error and not sentence.unfinished:  # it has no rows, but it has a number
                blocks.append(f"{piece.file}{_NUMBER_TO_COME}")
            elif sentence.words:
                opening = f"{piece.file}\t{_NUMBER_TO_COME}\t{self._sent_id(sentence)}\t"
                rows = opening.join(["", *_rows(sentence, cell)])
                blocks.append(f"{piece.file}{_NUMBER_TO_COME}{rows}")
        return b"".join([block.encode() + _SENTENCE_END for block in blocks])

    def numbering(self) -> Callable[[bytes], bytes]:
        seen: Counter[bytes] = Counter()
        mark = _NUMBER_TO_COME.encode()

        def numbered(block: bytes) -> bytes:
            file, _, rows = block.partition(mark)
            seen[file] += 1
            return rows.replace(mark, b"%d" % seen[file])

        return lambda output: b"".join(map(numbered, output.split(_SENTENCE_END)[:-1]))

    @functools.cached_property
    def _source(self) -> Format[Any]:
        return replace(self.source_format, written=self.written)

    def _sent_id(self, sentence: Sentence) -> str:
        name = sentence.comment("sent_id") or ""
        return tsv_cell(name + _NUMBER_TO_COME if self.options.is_raw else name)


def _rows(sentence: Sentence, cell: Callable[[str], str]) -> list[str]:
    """From the column `start` on."""
    ranges, words = _multiword_ranges(sentence), []
    for word in sentence.words:
        misc, found = word[MISC], _RANGE.search(word[MISC])
        if found:
            span = f"{found[1]}\t{found[2]}"
            misc = (misc[: found.start()] + misc[found.end() :]).removeprefix("|") or BLANK
        else:
            span = ranges.get(word[ID], _NO_RANGE)
        words.append((span, [*map(cell, word[:MISC]), cell(misc)]))
    heads = [_NO_HEAD, *(f"{own[FORM]}\t{own[LEMMA]}\t{own[UPOS]}" for _, own in words)]
    return ["\t".join([span, *own, heads[int(own[HEAD])]]) + "\n" for span, own in words]


def _multiword_ranges(sentence: Sentence) -> dict[str, str]:
    """By ID. Words that spell their token divide its range, and others each get all of it."""
    ranges: dict[str, str] = {}
    for row in sentence.other_rows().values():
        first, dash, last = row[ID].partition("-")
        if not dash or not (found := _RANGE.search(row[MISC])):
            continue
        start, end = int(found[1]), int(found[2])
        words = sentence.words[int(first) - 1 : int(last)]
        is_spelled = "".join(word[FORM] for word in words) == row[FORM]
        spans = [(start, end)] * len(words)
        if is_spelled and len(row[FORM]) == end - start:
            spans = list(pairwise(accumulate((len(word[FORM]) for word in words), initial=start)))
        for word, (start, end) in zip(words, spans, strict=True):
            ranges[word[ID]] = f"{start}\t{end}"
    return ranges
