"""What a reader of documents offers. Only `parts` reads files; `read` may run in a worker."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from bilstm_parser.document.document import Document
from bilstm_parser.errors import BparseError
from bilstm_parser.io.input_files import InputFile

if TYPE_CHECKING:
    from bilstm_parser.readers import InputOptions
    from bilstm_parser.tokenizer.tokenizer import Tokenizer

P = TypeVar("P")


@dataclass(frozen=True)
class DocumentReader(ABC, Generic[P]):
    options: "InputOptions"
    tokenizer: "Tokenizer | None" = None
    written: tuple[int, ...] = ()  # the columns that the output must have
    answers_pauses: bool = True  # of a pipe; nobody can read a file of -o before its end
    joins_texts: bool = False  # as the writer does

    @abstractmethod
    def parts(self, files: Sequence[InputFile]) -> Iterator[P | None]:
        """Small texts whole and large ones cut, with None wherever a pipe pauses."""

    @abstractmethod
    def share(self, part: P) -> float:
        """How much of a piece it fills."""

    @abstractmethod
    def read(self, piece: Sequence[P]) -> Document:
        """An invalid sentence is among the copied blocks, with its error."""

    def metadata_names(self, files: Sequence[InputFile]) -> list[str]:
        """A look ahead, for the header of a table. A pipe is left alone."""
        return []

    def may_follow(self, earlier: P, part: P) -> bool:
        return True

    def pieces(self, parts: Iterable[P | None]) -> Iterator[list[P] | None]:
        """The jobs of `--jobs`, in which small parts share their batches."""
        piece, filled = list[P](), 0.0
        try:
            for part in parts:
                share = 1 if part is None else self.share(part)
                if piece and (
                    part is None or filled + share > 1 or not self.may_follow(piece[-1], part)
                ):
                    yield piece
                    piece, filled = [], 0
                if part is None:
                    yield None
                elif share >= 1:
                    yield [part]
                else:
                    piece.append(part)
                    filled += share
        except BparseError:
            if piece:
                yield piece  # what precedes a fault still comes out
            raise
        if piece:
            yield piece
