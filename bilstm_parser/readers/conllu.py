"""The one reader of CoNLL-U, CoNLL-U Plus and CoNLL-X."""

import codecs
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bilstm_parser import limits
from bilstm_parser.document.sentence import (
    BLANK,
    COLUMNS,
    DEPS,
    FORM,
    ID,
    LEMMA,
    STANDARD,
    ColumnOrder,
    Sentence,
)
from bilstm_parser.errors import DataError, fault, quote
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.io.text import check_encoding
from bilstm_parser.readers.lines import line_problem, read_text
from bilstm_parser.readers.pieces import Piece, cut
from bilstm_parser.readers.plus import with_orders

_WORD_IDS = [str(number) for number in range(1, limits.SENTENCE_WORDS + 1)]
_RANGE_ID = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE_ID = re.compile(r"(0|[1-9][0-9]*)\.[1-9][0-9]*")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")+)"')
_EIGHT_COLUMNS = ColumnOrder(COLUMNS[:DEPS])
TOO_MANY_WORDS = (
    f"the sentence is longer than the limit of {limits.SENTENCE_WORDS:,} words; split it"
)
RAW_TEXT_ADVICE = (
    " If it is raw text, `bparse parse` takes it with --input text, and words with spaces between "
    "them with --input tokens"
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reader:
    """With `skip_invalid`, a faulty block comes back with its lines, its error and no words."""

    encoding: str = "utf-8"
    skip_invalid: bool = False
    written: tuple[int, ...] = ()  # the columns that will be set, which CoNLL-U Plus may lack
    or_utf8: bool = False  # for what may be our own output, which is UTF-8 whatever the input was
    warns_of_forms: bool = True  # that were withheld; looking for them takes time

    def read(self, *paths: PathLike) -> Iterator[Sentence]:
        for piece in self.pieces(*paths):
            yield from self.sentences(piece)

    def pieces(self, *paths: PathLike, pauses: bool = False) -> Iterator[Piece]:
        """The quick half of reading. The other, `sentences`, may then run in a worker."""
        files = (cut(self._texts(path, pauses), input_name(path), plain=False) for path in paths)
        return _with_errors(with_orders(files, self.written), self.warns_of_forms)

    def sentences(self, piece: Piece) -> Iterator[Sentence]:
        for sentence in _read_blocks(piece):
            if sentence.error and not self.skip_invalid:
                raise sentence.error
            yield sentence

    def _texts(self, path: PathLike, pauses: bool) -> Iterator[str]:
        check_encoding(self.encoding)
        extends_ascii = "\n".encode(self.encoding) == b"\n"
        if not (self.or_utf8 and extends_ascii) or codecs.lookup(self.encoding).name == "utf-8":
            yield from read_text(path, self.encoding, pauses)
            return
        for text in read_text(path, "utf-8", pauses):
            is_utf8 = not text.isascii() and not line_problem(text)
            data = text.encode("utf-8", "surrogateescape")
            yield text if is_utf8 else data.decode(self.encoding, "replace")


def _with_errors(pieces: Iterable[Piece], warns: bool) -> Iterator[Piece]:
    """Pass on the error of a block that fills several pieces, and warn of withheld words."""
    error, warned = None, set()
    for found in pieces:
        piece = found._replace(error=error)
        if piece.text:
            error = next(_read_blocks(piece)).error if piece.unfinished else None
        if warns and piece.source not in warned and (sentence := _first_without_forms(piece)):
            warned.add(piece.source)
            cause = (
                "every FORM is _ in this sentence, and perhaps in later ones. Some treebanks "
                "withhold their words for copyright; restore them, or the results mean little"
            )
            log.warning(sentence.fault(0, cause))
        yield piece


def _first_without_forms(piece: Piece) -> Sentence | None:
    is_usual = piece.order.names[:2] == STANDARD.names[:2]
    if is_usual and "\n2\t_" not in piece.text:  # the quickest look, for nearly all input
        return None
    up_to_form = r"\n" + r"[^\t\n]*\t" * piece.order.places[FORM] + r"_(?:\t.*)?"
    if not re.search(up_to_form * 2 + r"\n", "\n" + piece.text):  # far quicker than reading
        return None
    longer = (sentence for sentence in _read_blocks(piece) if len(sentence) > 1)
    return next((sentence for sentence in longer if set(sentence.column(FORM)) == {BLANK}), None)


def _read_blocks(piece: Piece) -> Iterator[Sentence]:
    lines, error, start = piece.text.split("\n"), piece.error, 0
    for end in [index for index, line in enumerate(lines) if not line.strip(" \t")]:
        if end > start or (error and piece.text):
            block, number = lines[start:end], piece.first_line + start
            try:
                if error:
                    raise error
                sentence = parse_block(block, piece.source, number, piece.order)
            except DataError as found:
                sentence = Sentence(piece.source, number, block, order=piece.order)
                sentence.unfinished = piece.unfinished
                sentence.error = found.with_traceback(None)
            yield sentence
        start, error = end + 1, None


def parse_block(lines: list[str], source: str, start: int, order: ColumnOrder) -> Sentence:
    if line_problem("".join(lines)):  # one search in the usual case
        for index, line in enumerate(lines):
            if problem := line_problem(line):
                raise fault(source, start + index, problem)
    sentence = Sentence(source, start, lines.copy(), order=order)
    width, is_standard = len(order.names), order == STANDARD
    words, word_lines = sentence.words, sentence.word_lines
    range_end = range_index = index = 0
    try:
        for index, line in enumerate(lines[: limits.SENTENCE_LINES + 1]):
            if line[0] == "#":
                continue
            row = line.split("\t")
            if '"' in line and not line.startswith('"#'):
                _check_quotes(row, lines)
            if len(row) != width or " " in line or "" in row:
                row = _tidy(row, order)
                sentence.lines[index] = "\t".join(row)
            if not is_standard:
                row = order.row(sentence.lines[index])
            count = len(words)
            if count < limits.SENTENCE_WORDS and row[ID] == _WORD_IDS[count]:
                words.append(row)
                word_lines.append(index)
            elif span := _RANGE_ID.fullmatch(row[ID]):
                _check_range(int(span[1]), int(span[2]), count, range_end)
                range_end, range_index = int(span[2]), index
            elif not _EMPTY_NODE_ID.fullmatch(row[ID]):
                raise DataError(_id_problem(row[ID], count))
        if len(lines) > limits.SENTENCE_LINES:
            raise DataError(
                f"the sentence is longer than the limit of {limits.SENTENCE_LINES:,} lines; "
                "end each sentence with a blank line"
            )
        if range_end > len(words):
            index = range_index
            raise DataError(f"the range ends after the last word, {len(words)}; correct its ID")
    except DataError as error:
        raise fault(source, start + index, str(error)) from None
    return sentence


def _check_quotes(row: Sequence[str], lines: Sequence[str]) -> None:
    """A spreadsheet quotes the cells that hold a quote or a comma, or else all cells."""
    for cell in row:
        quoted = _QUOTED_CELL.fullmatch(cell)
        if not quoted or not ('"' in quoted[1] or "," in quoted[1] or quoted[1] == BLANK):
            continue
        if not any(line.startswith("#") and cell.lower() in line.lower() for line in lines):
            raise DataError(
                f"a spreadsheet seems to have put quotes around {quote(cell)}; save the file "
                "without quotes. If they belong to the word, show them in a '# text =' comment"
            )


def _tidy(row: list[str], order: ColumnOrder) -> list[str]:
    """Undo what editors and spreadsheets do to a line, where the meaning is plain."""
    while len(row) > len(order.names) and not row[-1].strip(" "):
        row.pop()
    if len(row) != len(order.names):
        raise DataError(_columns_problem(row, order))
    form, lemma = order.places[FORM], order.places.get(LEMMA)
    if not row[form].strip(" "):
        raise DataError("FORM is empty; write the word, or _ if there is none")
    return [
        (value if place in (form, lemma) else value.strip(" ")) or BLANK
        for place, value in enumerate(row)
    ]


def _columns_problem(row: Sequence[str], order: ColumnOrder) -> str:
    found = f"expected {len(order.names)} tab-separated columns, found {len(row)}"
    if row[0].startswith('"#'):
        return f"{found}; a spreadsheet seems to have quoted this comment: save without quotes"
    if order == STANDARD and len(row) == len(_EIGHT_COLUMNS.names):
        return (
            f"{found}; if this is CoNLL-X with eight columns, add two columns of _, or begin the "
            f"file with the line '{_EIGHT_COLUMNS.declaration}'"
        )
    if any(row[1:]):
        return (
            f"{found}; give every word all columns, with _ for the empty ones, or name the "
            "file's columns in a first line '# global.columns = ID FORM ...'"
        )
    if re.match(r"[0-9][-.0-9]*([ ,;]+[^ ,;]+){7}", row[0]) and BLANK in row[0]:
        return f"{found}; the line has no tab: put tabs, not spaces or commas, between columns"
    cause = f"{found}; the line has no tab. If it is a title or a comment, begin it with #."
    return cause + RAW_TEXT_ADVICE


def _check_range(first: int, last: int, words_before: int, previous_end: int) -> None:
    if last < first:
        raise DataError(f"the range {first}-{last} runs backwards; correct its ID")
    if first != words_before + 1:
        raise DataError(f"the range {first}-{last} must stand just before word {first}; move it")
    if first <= previous_end:
        raise DataError(f"the range {first}-{last} overlaps the one before it; correct its ID")


def _id_problem(found: str, words_before: int) -> str:
    expected = words_before + 1
    if found == str(expected):
        return TOO_MANY_WORDS
    if found == "1":
        remedy = "if a new sentence starts here, put a blank line before it"
    elif found.upper() == "ID":
        remedy = "if this is a header row, remove it or begin it with #"
    else:
        remedy = "number the words of each sentence 1, 2, 3, ..."
    return f"expected ID {expected}, found {quote(found)}; {remedy}"
