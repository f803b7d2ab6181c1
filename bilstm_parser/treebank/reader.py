"""The one reader: CoNLL-U, CoNLL-X, or plain tokens with a sentence on each line."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bilstm_parser import limits
from bilstm_parser.errors import DataError, fault, quote
from bilstm_parser.files import PathLike, input_name
from bilstm_parser.treebank.lines import line_problem, read_lines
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
        sentence_ids = itertools.count(1)
        for path in paths:
            lines = read_lines(path, self.encoding)
            if self.tokens:
                yield from self._read_tokens(lines, input_name(path), sentence_ids)
            else:
                yield from self.read_conllu(lines, input_name(path))

    def read_conllu(self, lines: Iterable[str], source: str) -> Iterator[Sentence]:
        block: list[str] = []
        error: DataError | None = None  # of a block that is past the limit, and still goes on
        for number, line in enumerate(itertools.chain(lines, [""]), 1):
            blank = not line.strip(" \t")
            if block and (blank or len(block) > limits.SENTENCE_LINES):
                start = number - len(block)
                try:
                    if error:
                        raise error
                    sentence = _parse_block(block, source, start)
                except DataError as found:
                    piece, error = Sentence(source, start, block, unfinished=not blank), found
                    sentence = self._skipped(piece, error)
                yield sentence
                block, error = [], None if blank else error
            if not blank:
                block.append(line)

    def _read_tokens(
        self, lines: Iterable[str], source: str, sentence_ids: Iterator[int]
    ) -> Iterator[Sentence]:
        for number, line in enumerate(lines, 1):
            forms = [form for form in _TOKEN.findall(line) if not form.isspace()]
            if not forms:
                continue
            comments = [f"# sent_id = {next(sentence_ids)}", f"# text = {' '.join(forms)}"]
            sentence = Sentence.from_forms(forms, source, number, comments)
            if problem := line_problem(line) or _tokens_problem(line, forms):
                unparsed = Sentence(source, number, sentence.lines)
                sentence = self._skipped(unparsed, fault(source, number, problem))
            yield sentence

    def _skipped(self, block: Sentence, error: DataError) -> Sentence:
        if not self.skip_invalid:
            raise error
        block.error = error.with_traceback(None)
        return block


def _tokens_problem(line: str, forms: Sequence[str]) -> str | None:
    if line.startswith("1\t") and line.count("\t") == len(COLUMNS) - 1:
        return "this is a CoNLL-U line, not plain text; leave out --input tokens"
    return TOO_MANY_WORDS if len(forms) > limits.SENTENCE_WORDS else None


def _parse_block(lines: list[str], source: str, start: int) -> Sentence:
    if line_problem("".join(lines)):  # one search in the usual case
        for index, line in enumerate(lines):
            if problem := line_problem(line):
                raise fault(source, start + index, problem)
    sentence = Sentence(source, start, lines.copy())
    words, word_lines = sentence.words, sentence.word_lines
    range_end = range_index = index = 0
    try:
        for index, line in enumerate(lines):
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
