"""UDPipe's formats of words without annotation, as variants of `--input tokens`."""

import re
from collections.abc import Sequence

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FORM
from bilstm_parser.readers.tokens import NumberedPiece, TokensReader

_NO_BREAK_SPACE = "\xa0"
_BLOCK = re.compile(r"(?:^[^\S\n]*\S.*\n)+", re.MULTILINE)


class HorizontalReader(TokensReader):
    """A no-break space stands for a space inside a word."""

    def read(self, piece: Sequence[NumberedPiece]) -> Document:
        document = super().read(piece)
        document.columns[FORM] = document.read(FORM).mapped(_with_plain_spaces)
        document.attributes.comments[:] = map(_with_plain_spaces, document.attributes.comments)
        return document


def vertical_as_horizontal(lines: str) -> str:
    """A line's word ends at its first tab. Each sentence keeps the number of its first line."""

    def in_one_line(block: re.Match[str]) -> str:
        words = [line.lstrip().partition("\t")[0] for line in block[0].split("\n")[:-1]]
        return " ".join([_NO_BREAK_SPACE.join(word.split()) for word in words]) + "\n" * len(words)

    return _BLOCK.sub(in_one_line, lines)


def _with_plain_spaces(text: str) -> str:
    return text.replace(_NO_BREAK_SPACE, " ")
