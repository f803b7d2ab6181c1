"""Sentences kept as their text, in a tenth of the memory that their objects take."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, overload

from bilstm_parser.document.sentence import ColumnOrder, Sentence
from bilstm_parser.readers.conllu import parse_block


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
