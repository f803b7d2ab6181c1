"""What an input format offers. Only `pieces` reads files; the rest may run in a worker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from bilstm_parser.document.columns import TextColumns
from bilstm_parser.document.sentence import Sentence, continued_bytes
from bilstm_parser.io.input_files import InputFile

if TYPE_CHECKING:
    from bilstm_parser.readers import InputOptions
    from bilstm_parser.tokenizer.tokenizer import Tokenizer

P = TypeVar("P")


@dataclass(frozen=True)
class Format(ABC, Generic[P]):
    options: "InputOptions"
    tokenizer: "Tokenizer | None" = None
    written: tuple[int, ...] = ()  # the columns that the output must have
    answers_pauses: bool = True  # of a pipe; nobody can read a file of -o before its end

    header: ClassVar[bytes] = b""  # of each output
    copies_invalid: ClassVar[bool] = True  # or else the output lacks a sentence that is skipped

    @abstractmethod
    def pieces(self, files: Sequence[InputFile]) -> Iterator[P | None]:
        """The jobs of `--jobs`, with None wherever a pipe pauses."""

    @abstractmethod
    def sentences(self, piece: P) -> Iterator[Sentence]:
        """An invalid sentence comes with its error."""

    def columns(self, piece: P) -> TextColumns | None:
        """The quick way, if this piece allows it."""
        return None

    def warnings(self, piece: P) -> Iterator[str]:
        """Signs that the file is not what it was said to be. A run gives each text once."""
        return iter(())

    def to_bytes(self, piece: P, sentences: Sequence[Sentence]) -> bytes:
        """The output for some sentences of this piece."""
        return continued_bytes(sentences)

    def numbering(self) -> Callable[[bytes], bytes]:
        """A function that sees each piece's output in order, to fill in what counts across them."""
        return lambda output: output
