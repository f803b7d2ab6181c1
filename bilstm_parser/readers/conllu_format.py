"""CoNLL-U and its relatives."""

from collections.abc import Iterator, Sequence

from bilstm_parser.document.columns import TextColumns
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.readers.base import Format
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.pieces import Piece


class ConlluFormat(Format[Piece]):
    @property
    def _reader(self) -> Reader:
        return Reader(self.options.encoding, skip_invalid=True, written=self.written)

    def pieces(self, files: Sequence[InputFile]) -> Iterator[Piece | None]:
        pieces = self._reader.pieces(*(file.path for file in files), pauses=True)
        return (piece if piece.text else None for piece in pieces)

    def sentences(self, piece: Piece) -> Iterator[Sentence]:
        return self._reader.sentences(piece)

    def columns(self, piece: Piece) -> TextColumns | None:
        return None if piece.error else TextColumns.of(piece.text, piece.order)
