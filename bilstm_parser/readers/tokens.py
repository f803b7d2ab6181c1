"""A sentence on each line, with spaces between its words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

from bilstm_parser import limits
from bilstm_parser.document.columns import TextColumns
from bilstm_parser.document.sentence import COLUMNS, Sentence
from bilstm_parser.errors import fault
from bilstm_parser.io.files import input_name
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.readers.base import Format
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


class TokensFormat(Format[NumberedPiece]):
    def pieces(self, files: Sequence[InputFile]) -> Iterator[NumberedPiece | None]:
        sentence_id = 1
        for path, _ in files:
            texts = read_text(path, self.options.encoding, pauses=True)
            for piece in cut(texts, input_name(path), plain=True):
                yield (piece, sentence_id) if piece.text else None
                sentence_id += sum(1 for line in piece.text.split("\n") if line.strip())

    def columns(self, piece: NumberedPiece) -> TextColumns | None:
        parts: list[str] = []
        for line, _, forms, comments in _lines(piece):
            if _problem(line, forms):
                return None
            parts.append(_template(len(forms)) % (*comments, *forms))
        return TextColumns.of("".join(parts))

    def sentences(self, piece: NumberedPiece) -> Iterator[Sentence]:
        source = piece[0].source
        for line, number, forms, comments in _lines(piece):
            sentence = Sentence.from_forms(forms, source, number, comments)
            if problem := _problem(line, forms):
                error = fault(source, number, problem)
                sentence = Sentence(source, number, sentence.lines, error=error)
            yield sentence

    def warnings(self, piece: NumberedPiece) -> Iterator[str]:
        source, lines = piece[0].source, list(filter(None, piece[0].text.split("\n")))
        if piece[0].first_line == 1 and (sign := other_format(piece[0].text, tabs_are_spaces=True)):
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


def _lines(piece: NumberedPiece) -> Iterator[tuple[str, int, list[str], list[str]]]:
    """Each line that has words: with its number, its words and its sentence's comments."""
    lines, first_id = piece
    sentence_ids = count(first_id)
    for number, line in enumerate(lines.text.split("\n"), lines.first_line):
        if line.isprintable():  # so its only white space is the plain one
            forms = line.split()
        else:
            forms = [form for form in _TOKEN.findall(line) if not form.isspace()]
        if forms:
            comments = [f"# sent_id = {next(sentence_ids)}", f"# text = {' '.join(forms)}"]
            yield line, number, forms, comments


@lru_cache
def _template(length: int) -> str:
    """A sentence's CoNLL-U, with gaps for its two comments and its forms."""
    return "\n".join(Sentence.from_forms(["%s"] * length, "", 0, ["%s"] * 2).lines) + "\n\n"


def _problem(line: str, forms: Sequence[str]) -> str | None:
    if problem := line_problem(line):
        return problem
    if line.startswith("1\t") and line.count("\t") == len(COLUMNS) - 1:
        return "this is a CoNLL-U line, not plain text; leave out --input tokens"
    return TOO_MANY_WORDS if len(forms) > limits.SENTENCE_WORDS else None
