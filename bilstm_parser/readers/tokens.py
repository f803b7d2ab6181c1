"""A sentence on each line, with spaces between its words."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from bilstm_parser import limits
from bilstm_parser.document.attributes import CONTINUES, Attributes, Origin
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import COLUMNS, FORM, Sentence
from bilstm_parser.errors import fault
from bilstm_parser.io.files import input_name
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.readers.base import DocumentReader
from bilstm_parser.readers.conllu import TOO_MANY_WORDS
from bilstm_parser.readers.lines import line_problem, read_text
from bilstm_parser.readers.other_formats import other_format
from bilstm_parser.readers.pieces import Piece, cut

# Unicode's spaces separate words, except for the three that do not break.
_TOKEN = re.compile("[^ \t\u1680\u2000-\u2006\u2008-\u200a\u205f\u3000]+")
_JOINED_BY_NO_BREAK_SPACES = re.compile(r"(?:\S+[\xa0\u2007\u202f]+)+\S+")
# A full stop counts only at the end of a line, since an abbreviation keeps its own.
_ATTACHED_PUNCTUATION = re.compile(
    r"""[^\W\d][^\W\d](?:[,;!?] |[.!?\u3002\uff01\uff1f\u061f]["'\u201d\u2019\xbb)]*\s*$)"""
)
_LINES_INSPECTED = 100  # of each piece
_UNTOKENISED_SHARE = 0.25
NumberedPiece = tuple[Piece, int]  # with the id of its first sentence


class TokensReader(DocumentReader[NumberedPiece]):
    def parts(self, files: Sequence[InputFile]) -> Iterator[NumberedPiece | None]:
        sentence_id = 1
        for path, _ in files:
            texts = read_text(path, self.options.encoding, pauses=True)
            for part in cut(texts, input_name(path), plain=True):
                yield (part, sentence_id) if part.text else None
                sentence_id += sum(1 for line in part.text.split("\n") if line.strip())

    def share(self, part: NumberedPiece) -> float:
        return part[0].share(plain=True)

    def read(self, piece: Sequence[NumberedPiece]) -> Document:
        origins, first_lines, comments = list[Origin](), list[int](), list[str]()
        words, lengths, copied = list[str](), list[int](), []
        for part, first_id in piece:
            origin = Origin(part.source)
            for sentence_id, (number, line, forms) in enumerate(_lines(part), first_id):
                own = f"# sent_id = {sentence_id}\n# text = {' '.join(forms)}\n"
                if problem := _problem(line, forms):
                    block = Sentence.from_forms(forms, part.source, number, own.split("\n")[:-1])
                    block.error = fault(part.source, number, problem)
                    copied.append((len(lengths), block))
                    continue
                origins.append(origin)
                first_lines.append(number - 2)  # as if the comments came before it
                comments.append(own)
                lengths.append(len(forms))
                words += forms
        return Document(
            np.array(lengths, np.int64),
            Attributes(origins, first_lines, comments, [CONTINUES] * len(lengths)),
            {FORM: Column.of(words)},
            copied=copied,
            warnings={text: text for part, _ in piece for text in _warnings(part)},
        )


def _warnings(part: Piece) -> Iterator[str]:
    source, lines = part.source, list(filter(None, part.text.split("\n")))
    if part.first_line == 1 and (sign := other_format(part.text, tabs_are_spaces=True)):
        yield f"{source} {sign}"
        return
    if any(" " not in line and _JOINED_BY_NO_BREAK_SPACES.fullmatch(line) for line in lines):
        yield (
            f"{source} has a line whose only spaces are no-break ones, so it is read as one "
            "word; put plain spaces between words"
        )
    inspected = lines[:_LINES_INSPECTED]
    untokenised = sum(bool(_ATTACHED_PUNCTUATION.search(line)) for line in inspected)
    if untokenised > _UNTOKENISED_SHARE * len(inspected):
        yield (
            f"{source} does not look tokenised: punctuation is attached to its words, which "
            "spoils their trees; parse it with --input sentences or --input text"
        )


def _lines(part: Piece) -> Iterator[tuple[int, str, list[str]]]:
    """Each line that has words, between its number and its words."""
    for number, line in enumerate(part.text.split("\n"), part.first_line):
        if line.isprintable():  # so its only white space is the plain one
            forms = line.split()
        else:
            forms = [form for form in _TOKEN.findall(line) if not form.isspace()]
        if forms:
            yield number, line, forms


def _problem(line: str, forms: Sequence[str]) -> str | None:
    if problem := line_problem(line):
        return problem
    if line.startswith("1\t") and line.count("\t") == len(COLUMNS) - 1:
        return "this is a CoNLL-U line, not plain text; leave out --input tokens"
    return TOO_MANY_WORDS if len(forms) > limits.SENTENCE_WORDS else None
