"""Sentences kept as their text, in a tenth of the memory that their objects take."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, overload

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import ColumnOrder, Sentence
from bilstm_parser.readers.conllu import parse_block
from bilstm_parser.readers.conllu_documents import tidy_document
from bilstm_parser.readers.pieces import Piece


class _Block(NamedTuple):
    text: bytes
    source: str
    first_line: int
    order: ColumnOrder

    def unpack(self) -> Sentence:
        lines = self.text.decode().split("\n")
        return parse_block(lines, self.source, self.first_line, self.order)


class PackedSentences(Sequence[Sentence]):
    """Sound sentences. Each access gives a new object."""

    def __init__(self, sentences: Iterable[Sentence] = ()) -> None:
        self._blocks = [
            _Block(
                sentence.to_conllu().removesuffix("\n\n").encode(),
                sentence.source,
                sentence.first_line,
                sentence.order.as_written,
            )
            for sentence in sentences
        ]

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "PackedSentences":
        return sentences if isinstance(sentences, cls) else cls(sentences)

    def add(self, document: Document) -> None:
        """Its sentences as they were read, whatever was written into it since."""
        assert document.lines
        origins, first_lines, _, _ = document.attributes
        texts = document.lines.data.split(b"\n\n")[:-1]
        for text, origin, first_line in zip(texts, origins, first_lines, strict=True):
            self._blocks.append(_Block(text, origin.source, first_line, document.order))

    def document(self) -> Document:
        """Of all of them, which must be some."""
        pieces = [
            Piece(source, first_line, f"{text.decode()}\n\n", order=order)
            for text, source, first_line, order in self._blocks
        ]
        has_one_order = all(piece.order is pieces[0].order for piece in pieces)
        return (has_one_order and tidy_document(pieces)) or Document.of(self)

    def select(self, indices: Iterable[int]) -> "PackedSentences":
        part = PackedSentences()
        part._blocks = [self._blocks[index] for index in indices]
        return part

    def __len__(self) -> int:
        return len(self._blocks)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> "PackedSentences": ...
    def __getitem__(self, index: int | slice) -> "Sentence | PackedSentences":
        if not isinstance(index, slice):
            return self._blocks[index].unpack()
        return self.select(range(len(self))[index])
