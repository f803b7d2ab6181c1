"""CoNLL-U and its relatives as documents. C takes tidy text; all else goes through `Reader`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.document.attributes import Origin
from bilstm_parser.document.document import Document
from bilstm_parser.document.metadata import META, unescaped
from bilstm_parser.document.sentence import ID
from bilstm_parser.errors import BparseError
from bilstm_parser.io.files import is_stream
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.readers.base import DocumentReader
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.lines import read_text
from bilstm_parser.readers.pieces import Piece

_META_NAME = re.compile(rf"^#[^\S\n]*{META}([^=\n]*)", re.MULTILINE)


@dataclass(frozen=True)
class ConlluReader(DocumentReader[Piece]):
    warns_of_forms: bool = True

    def parts(self, files: Sequence[InputFile]) -> Iterator[Piece | None]:
        reader = Reader(
            self.options.encoding,
            skip_invalid=True,
            written=self.written,
            warns_of_forms=self.warns_of_forms,
        )
        parts = reader.pieces(*(file.path for file in files), pauses=True)
        return (part if part.text else None for part in parts)

    def share(self, part: Piece) -> float:
        return part.share(plain=False)

    def metadata_names(self, files: Sequence[InputFile]) -> list[str]:
        names: dict[str, None] = {}
        for path in (file.path for file in files if not is_stream(file.path)):
            with suppress(BparseError):  # it is reported in its turn
                for text in read_text(path, self.options.encoding, pauses=False):
                    names |= dict.fromkeys(_META_NAME.findall(text) if META in text else ())
        return list(dict.fromkeys(unescaped(name.rstrip()) for name in names))

    def may_follow(self, earlier: Piece, part: Piece) -> bool:
        return earlier.order == part.order and not (earlier.unfinished or part.error)

    def read(self, piece: Sequence[Piece]) -> Document:
        blocks = (block for part in piece for block in Reader(skip_invalid=True).sentences(part))
        return tidy_document(piece) or Document.of(blocks)


def tidy_document(parts: Sequence[Piece]) -> Document | None:
    """None for text that needs the reader: to be tidied, or to be told what is wrong."""
    order = parts[0].order
    if parts[0].error or order.added or order.places[ID] != 0:
        return None
    try:
        data = "".join([part.text for part in parts]).encode()
    except UnicodeEncodeError:
        return None
    width = len(order.names)
    most_words = len(data) // (2 * width)  # a cell and its tab take two bytes at least
    word_lines, lengths = np.empty((2, most_words), np.int64)
    count = native.find_words(
        data, width, limits.SENTENCE_WORDS, limits.SENTENCE_LINES, word_lines, lengths
    )
    if count <= 0:
        return None
    lengths = lengths[:count].copy()
    document = Document.in_bytes(data, lengths, order, word_lines[: lengths.sum()])
    origins, first_lines, _, _ = document.attributes
    starts = np.cumsum([0, *(part.text.count("\n") for part in parts[:-1])])  # [part]: its line
    owners = np.searchsorted(starts, first_lines, "right") - 1
    shifts = np.array([part.first_line for part in parts]) - starts
    first_lines[:] = (first_lines + shifts[owners]).tolist()
    origins[:] = np.array([Origin(part.source) for part in parts])[owners].tolist()
    return document
