"""The one reader: CoNLL-U, CoNLL-X, or plain tokens with a sentence on each line."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bilstm_parser import limits
from bilstm_parser.errors import DataError, fault, quote
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.treebank.lines import line_problem, read_text
from bilstm_parser.treebank.pieces import Piece, cut
from bilstm_parser.treebank.sentence import BLANK, COLUMNS, FORM, ID, LEMMA, Sentence

_WORD_IDS = [str(number) for number in range(1, limits.SENTENCE_WORDS + 1)]
_RANGE_ID = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE_ID = re.compile(r"(0|[1-9][0-9]*)\.[1-9][0-9]*")
_TOKEN = re.compile(r"[^ \t]+")
TOO_MANY_WORDS = (
    f"the sentence is longer than the limit of {limits.SENTENCE_WORDS:,} words; split it"
)


@dataclass(frozen=True)
class Reader:
    """With `skip_invalid`, a faulty block comes back with its lines, its error and no words."""

    encoding: str = "utf-8"
    skip_invalid: bool = False
    tokens: bool = False

    def read(self, *paths: PathLike) -> Iterator[Sentence]:
        for piece in self.pieces(*paths):
            yield from self.sentences(piece)

    def pieces(self, *paths: PathLike, pauses: bool = False) -> Iterator[Piece]:
        """The quick half of reading. The other, `sentences`, may then run in a worker."""
        sentence_id, error = 1, None
        for path in paths:
            texts = read_text(path, self.encoding, pauses)
            for found in cut(texts, input_name(path), self.tokens):
                piece = found._replace(error=error, first_sentence=sentence_id)
                if self.tokens:
                    sentence_id += sum(1 for line in piece.text.split("\n") if line.strip())
                elif piece.text:
                    error = next(_read_conllu(piece)).error if piece.unfinished else None
                yield piece

    def sentences(self, piece: Piece) -> Iterator[Sentence]:
        for sentence in _read_tokens(piece) if self.tokens else _read_conllu(piece):
            if sentence.error and not self.skip_invalid:
                raise sentence.error
            yield sentence


def _read_conllu(piece: Piece) -> Iterator[Sentence]:
    lines, error, start = piece.text.split("\n"), piece.error, 0
    for end in [index for index, line in enumerate(lines) if not line.strip(" \t")]:
        if end > start or (error and piece.text):
            block, number = lines[start:end], piece.first_line + start
            try:
                if error:
                    raise error
                sentence = parse_block(block, piece.source, number)
            except DataError as found:
                sentence = Sentence(piece.source, number, block, unfinished=piece.unfinished)
                sentence.error = found.with_traceback(None)
            yield sentence
        start, error = end + 1, None


def _read_tokens(piece: Piece) -> Iterator[Sentence]:
    source, sentence_ids = piece.source, itertools.count(piece.first_sentence)
    for number, line in enumerate(piece.text.split("\n"), piece.first_line):
        forms = [form for form in _TOKEN.findall(line) if not form.isspace()]
        if not forms:
            continue
        comments = [f"# sent_id = {next(sentence_ids)}", f"# text = {' '.join(forms)}"]
        sentence = Sentence.from_forms(forms, source, number, comments)
        if problem := line_problem(line) or _tokens_problem(line, forms):
            sentence = Sentence(
                source, number, sentence.lines, error=fault(source, number, problem)
            )
        yield sentence


def _tokens_problem(line: str, forms: Sequence[str]) -> str | None:
    if line.startswith("1\t") and line.count("\t") == len(COLUMNS) - 1:
        return "this is a CoNLL-U line, not plain text; leave out --input tokens"
    return TOO_MANY_WORDS if len(forms) > limits.SENTENCE_WORDS else None


def parse_block(lines: list[str], source: str, start: int) -> Sentence:
    if line_problem("".join(lines)):  # one search in the usual case
        for index, line in enumerate(lines):
            if problem := line_problem(line):
                raise fault(source, start + index, problem)
    sentence = Sentence(source, start, lines.copy())
    words, word_lines = sentence.words, sentence.word_lines
    range_end = range_index = index = 0
    try:
        for index, line in enumerate(lines[: limits.SENTENCE_LINES + 1]):
            if line[0] == "#":
                continue
            row = line.split("\t")
            if len(row) != len(COLUMNS) or " " in line or "" in row:
                row = _tidy(row)
                sentence.lines[index] = "\t".join(row)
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


def _tidy(row: list[str]) -> list[str]:
    """Undo what editors and spreadsheets do to a line, where the meaning is plain."""
    while len(row) > len(COLUMNS) and not row[-1].strip(" "):
        row.pop()
    if len(row) != len(COLUMNS):
        raise DataError(_columns_problem(row))
    if not row[FORM].strip(" "):
        raise DataError("FORM is empty; write the word, or _ if there is none")
    return [
        (value if index in (FORM, LEMMA) else value.strip(" ")) or BLANK
        for index, value in enumerate(row)
    ]


def _columns_problem(row: Sequence[str]) -> str:
    found = f"expected {len(COLUMNS)} tab-separated columns, found {len(row)}"
    if row[0].startswith('"#'):
        return f"{found}; a spreadsheet seems to have quoted this comment: save without quotes"
    if any(row[1:]):
        return f"{found}; give every word all columns, with _ for the empty ones"
    if re.match(r"[0-9][-.0-9]*([ ,;]+[^ ,;]+){7}", row[0]) and BLANK in row[0]:
        return f"{found}; the line has no tab: put tabs, not spaces or commas, between columns"
    return (
        f"{found}; the line has no tab. If it is a title or a comment, begin it with #. "
        "To parse or tag plain text, a sentence on each line, pass --input tokens"
    )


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
