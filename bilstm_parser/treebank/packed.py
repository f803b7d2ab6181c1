"""Sentences kept as their text, in a tenth of the memory that their objects take."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, overload

from bilstm_parser.treebank.reader import parse_block
from bilstm_parser.treebank.sentence import ColumnOrder, Sentence


class _Block(NamedTuple):
    text: bytes
    source: str
    first_line: int
    order: ColumnOrder

    def unpack(self) -> Sentence:
        lines = self.text.decode().split("\n")
        return parse_block(lines, self.source, self.first_line, self.order)


class PackedSentences(Sequence[Sentence]):
    """Sound sentences as they were read. Each access gives a new object."""

    def __init__(self, sentences: Iterable[Sentence] = ()) -> None:
        self._blocks = [
            _Block(
                "\n".join(sentence.lines).encode(),
                sentence.source,
                sentence.first_line,
                sentence.order,
            )
            for sentence in sentences
        ]

    def __len__(self) -> int:
        return len(self._blocks)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> "PackedSentences": ...
    def __getitem__(self, index: int | slice) -> "Sentence | PackedSentences":
        if not isinstance(index, slice):
            return self._blocks[index].unpack()
        part = PackedSentences()
        part._blocks = self._blocks[index]
        return part
