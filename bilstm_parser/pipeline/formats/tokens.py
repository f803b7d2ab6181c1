"""A sentence on each line, with spaces between its words."""

import itertools
import re
from collections.abc import Iterator, Sequence

from bilstm_parser import limits
from bilstm_parser.errors import fault
from bilstm_parser.io.files import input_name
from bilstm_parser.pipeline.formats.base import Format
from bilstm_parser.treebank.lines import line_problem, read_text
from bilstm_parser.treebank.pieces import Piece, cut
from bilstm_parser.treebank.reader import TOO_MANY_WORDS
from bilstm_parser.treebank.sentence import COLUMNS, Sentence

_TOKEN = re.compile(r"[^ \t]+")
NumberedPiece = tuple[Piece, int]  # with the id of its first sentence


class TokensFormat(Format[NumberedPiece]):
    def pieces(self, paths: Sequence[str]) -> Iterator[NumberedPiece | None]:
        sentence_id = 1
        for path in paths:
            texts = read_text(path, self.options.encoding, pauses=True)
            for piece in cut(texts, input_name(path), plain=True):
                yield (piece, sentence_id) if piece.text else None
                sentence_id += sum(1 for line in piece.text.split("\n") if line.strip())

    def sentences(self, piece: NumberedPiece) -> Iterator[Sentence]:
        lines, first_id = piece
        source, sentence_ids = lines.source, itertools.count(first_id)
        for number, line in enumerate(lines.text.split("\n"), lines.first_line):
            forms = [form for form in _TOKEN.findall(line) if not form.isspace()]
            if not forms:
                continue
            comments = [f"# sent_id = {next(sentence_ids)}", f"# text = {' '.join(forms)}"]
            sentence = Sentence.from_forms(forms, source, number, comments)
            if problem := line_problem(line) or _problem(line, forms):
                error = fault(source, number, problem)
                sentence = Sentence(source, number, sentence.lines, error=error)
            yield sentence


def _problem(line: str, forms: Sequence[str]) -> str | None:
    if line.startswith("1\t") and line.count("\t") == len(COLUMNS) - 1:
        return "this is a CoNLL-U line, not plain text; leave out --input tokens"
    return TOO_MANY_WORDS if len(forms) > limits.SENTENCE_WORDS else None
