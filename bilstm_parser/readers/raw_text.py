"""Raw text, which the model's tokeniser cuts into sentences and words."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from bilstm_parser import limits
from bilstm_parser.document.columns import TextColumns
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import BparseError
from bilstm_parser.io.files import STANDARD_STREAM, input_name
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.io.text import read_characters
from bilstm_parser.readers.base import Format
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.lines import line_problem
from bilstm_parser.readers.other_formats import other_format
from bilstm_parser.readers.passages import (
    BLANK_LINE,
    LINE_END,
    Passage,
    PassageCutter,
    for_tokenizer,
)
from bilstm_parser.readers.pieces import Piece
from bilstm_parser.readers.token_lines import token_lines

if TYPE_CHECKING:
    from bilstm_parser.tokenizer.tokenizer import Tokenizer

_PIECE_CHARACTERS = 100_000  # about 20,000 words
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_CONLLU_LINE = re.compile(r"\n1\t(?:[^\t\n]+\t){8}")
# Only the output knows how many sentences came before. No other line ends with a space.
_NUMBER_TO_COME = " \n"


@dataclass
class RawPiece:
    source: str
    document: str
    offset: int = 0  # of its first character in the file
    passages: list[Passage] = field(default_factory=list)
    size: int = 0
    conllu: str | None = None  # once it is tokenised
    homeless_space: bool = False  # the file ends in white space that no token is left to carry
    precedes_document: bool = False  # it ends its file, and another file follows in the output

    @property
    def text(self) -> str:
        return "".join([passage.text for passage in self.passages])

    def add(self, passage: Passage) -> None:
        self.passages.append(passage)
        self.size += len(passage.text)


class TextFormat(Format[RawPiece]):
    """A blank line ends a paragraph."""

    closing: ClassVar[re.Pattern[str]] = BLANK_LINE
    splits_sentences: ClassVar[bool] = True

    @property
    def _tokenizer(self) -> "Tokenizer":
        assert self.tokenizer  # `InputOptions.open` saw to it
        return self.tokenizer

    def pieces(self, files: Sequence[InputFile]) -> Iterator[RawPiece | None]:
        for number, (file, document) in enumerate(zip(files, _document_ids(files), strict=True), 1):
            chunks = read_characters(file.path, self.options.encoding, self.answers_pauses)
            yield from self.document_pieces(
                chunks, input_name(file.path), document, number < len(files)
            )

    def document_pieces(
        self, chunks: Iterable[str], source: str, document: str, is_followed: bool = False
    ) -> Iterator[RawPiece | None]:
        """An empty chunk is a pause."""
        cut = self._tokenizer.likeliest_cut
        cutter = PassageCutter(source, self.closing, self.splits_sentences, cut)
        piece = RawPiece(source, document)
        try:
            for passage in self._passages(chunks, cutter):
                # A full piece waits for the next passage: it may yet get the last white space.
                if piece.passages and (passage is None or piece.size >= _PIECE_CHARACTERS):
                    yield piece
                    piece = RawPiece(source, document, piece.offset + piece.size)
                if passage is None:
                    yield None
                else:
                    piece.add(passage)
        except BparseError:
            if piece.passages:
                yield piece  # what precedes a fault still comes out
            raise
        if piece.passages:
            last = piece.passages.pop()
            piece.passages.append(last._replace(text=last.text + cutter.rest))
            piece.precedes_document = is_followed
        else:
            piece.homeless_space = bool(cutter.rest)
        if piece.passages or piece.homeless_space:
            yield piece

    def columns(self, piece: RawPiece) -> TextColumns | None:
        return TextColumns.of(self._tokenized(piece))

    def sentences(self, piece: RawPiece) -> Iterator[Sentence]:
        tokenized = Piece(f"{piece.source} as CoNLL-U", 1, self._tokenized(piece))
        return Reader(skip_invalid=True).sentences(tokenized)

    def numbering(self) -> Callable[[bytes], bytes]:
        numbers = itertools.count(1)

        def numbered(output: bytes) -> bytes:
            nonlocal numbers
            if output.startswith(b"# newdoc"):
                numbers = itertools.count(1)
            *heads, tail = output.split(_NUMBER_TO_COME.encode())
            return b"".join([*(b"%s%d\n" % (head, next(numbers)) for head in heads), tail])

        return numbered

    def warnings(self, piece: RawPiece) -> Iterator[str]:
        text, source = piece.text, piece.source
        if piece.homeless_space and piece.offset:
            yield f"{source}: its last blank lines came after a pause, and are not in the output"
        elif piece.homeless_space:
            yield f"{source} holds only white space, so it gives no output"
        if self.options.skip_invalid and _NOT_TEXT.search(text):
            yield f"{source} holds NUL or invalid bytes, which were taken for white space"
        if not piece.offset and _CONLLU_LINE.search(f"\n{text}"):
            yield f"{source} looks like CoNLL-U; if it is, leave out --input {self.options.format}"
        elif not piece.offset and (sign := other_format(text)):
            yield f"{source} {sign}"

    def _passages(self, chunks: Iterable[str], cutter: PassageCutter) -> Iterator[Passage | None]:
        for chunk in chunks:
            if not chunk:
                if not cutter.has_spare_space:  # or else the last passage may have to carry it
                    yield None
            elif not self.options.skip_invalid and (bad := _NOT_TEXT.search(chunk)):
                yield from cutter.add(chunk[: bad.start()])
                raise cutter.fault(str(line_problem("\0" if "\0" in chunk else bad[0])))
            else:
                yield from cutter.add(chunk)
        yield from cutter.add("", is_last=True)

    def _tokenized(self, piece: RawPiece) -> str:
        if piece.conllu is None:
            piece.conllu = self._conllu(piece) if piece.passages else ""
        return piece.conllu

    def _conllu(self, piece: RawPiece, splits_sentences: bool = False) -> str:
        text, lengths = piece.text, np.array([len(passage.text) for passage in piece.passages])
        spaced, starts = for_tokenizer(text), np.cumsum(lengths) - lengths  # [passage]
        splits_sentences |= self.splits_sentences
        tokens = self._tokenizer.tokenize(spaced, starts.tolist(), splits_sentences)
        words_so_far = np.cumsum(tokens.word_counts())[tokens.sentence_ends - 1]  # [sentence]
        if not splits_sentences and np.diff(words_so_far, prepend=0).max() > limits.SENTENCE_WORDS:
            return self._with_long_lines_cut(piece)
        comments = [f"# sent_id = {piece.document}-{_NUMBER_TO_COME}"] * len(words_so_far)
        opening = starts[[passage.opens_paragraph for passage in piece.passages]]
        for sentence in np.searchsorted(tokens.ends[tokens.sentence_ends - 1], opening, "right"):
            comments[sentence] = f"# newpar\n{comments[sentence]}"
        if not piece.offset:
            comments[0] = f"# newdoc id = {piece.document}\n{comments[0]}"
        offset = piece.offset if self.options.ranges else None
        return token_lines(text, spaced, tokens, starts, comments, offset, piece.precedes_document)

    def _with_long_lines_cut(self, piece: RawPiece) -> str:
        """Halve the piece until each line that is past the limit stands alone."""
        if len(piece.passages) == 1:
            return self._conllu(piece, splits_sentences=True)
        middle = len(piece.passages) // 2
        first = replace(piece, passages=piece.passages[:middle], precedes_document=False)
        offset = piece.offset + len(first.text)
        second = replace(piece, passages=piece.passages[middle:], offset=offset)
        return self._conllu(first) + self._conllu(second)


class ParagraphsFormat(TextFormat):
    """Each line is a paragraph."""

    closing = LINE_END


class SentencesFormat(ParagraphsFormat):
    """Each line is a sentence, and a blank line ends a paragraph."""

    splits_sentences = False


def _document_ids(files: Sequence[InputFile]) -> Iterator[str]:
    """Each file's name, fit for a `sent_id`. A name that comes again gets ~2, ~3, ..."""
    seen: dict[str, int] = {}
    for file in files:
        name = "stdin" if file.path == STANDARD_STREAM else file.name
        is_composed = unicodedata.is_normalized("NFC", name)
        name = "".join(_in_id(character, is_composed) for character in name)
        seen[name] = seen.get(name, 0) + 1
        yield name if seen[name] == 1 else f"{name}~{seen[name]}"


def _in_id(character: str, is_composed: bool) -> str:
    """CoNLL-U allows no white space in an id, one slash at most, and only composed characters."""
    if character.isprintable() and character not in " /%~" and (is_composed or character.isascii()):
        return character
    return "".join(f"%{byte:02X}" for byte in character.encode("utf-8", "surrogatepass"))
