"""Raw text, which the model's tokeniser cuts into sentences and words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from bilstm_parser.document.attributes import Origin
from bilstm_parser.document.document import Document
from bilstm_parser.errors import BparseError
from bilstm_parser.io.files import STANDARD_STREAM, input_name
from bilstm_parser.io.input_files import InputFile
from bilstm_parser.io.text import read_characters
from bilstm_parser.readers.base import DocumentReader
from bilstm_parser.readers.lines import line_problem
from bilstm_parser.readers.other_formats import holds_html, other_format
from bilstm_parser.readers.passages import (
    BLANK_LINE,
    LINE_END,
    Passage,
    PassageCutter,
    TextPart,
    for_tokenizer,
)
from bilstm_parser.readers.text_names import TextNames
from bilstm_parser.readers.tokenized_text import TokenizedText

if TYPE_CHECKING:
    from bilstm_parser.tokenizer.tokenizer import Tokenizer

_PIECE_CHARACTERS = 100_000  # about 20,000 words
_PART_COST = 20  # so that tiny texts take no more memory than others
_INSPECTED_CHARACTERS = 20_000
_CHUNK_CHARACTERS = 1 << 16
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_CONLLU_LINE = re.compile(r"\n1\t(?:[^\t\n]+\t){8}")


class TextReader(DocumentReader[TextPart]):
    """A blank line ends a paragraph."""

    closing: ClassVar[re.Pattern[str]] = BLANK_LINE
    splits_sentences: ClassVar[bool] = True

    @property
    def _tokenizer(self) -> "Tokenizer":
        assert self.tokenizer  # `InputOptions.open` saw to it
        return self.tokenizer

    def parts(self, files: Sequence[InputFile]) -> Iterator[TextPart | None]:
        names = TextNames()
        for number, file in enumerate(files, 1):
            name = names.unique("stdin" if file.path == STANDARD_STREAM else file.name)
            chunks = read_characters(file.path, self.options.encoding, self.answers_pauses)
            origin = Origin(input_name(file.path), name)
            yield from self.text_parts(chunks, origin, is_followed=number < len(files))

    def string_parts(
        self, text: str, origin: Origin, line: int = 1, is_followed: bool = False
    ) -> Iterator[TextPart | None]:
        starts = range(0, len(text), _CHUNK_CHARACTERS)
        chunks = (text[start : start + _CHUNK_CHARACTERS] for start in starts)
        return self.text_parts(chunks, origin, line, is_followed)

    def text_parts(
        self, chunks: Iterable[str], origin: Origin, line: int = 1, is_followed: bool = False
    ) -> Iterator[TextPart | None]:
        """An empty chunk is a pause."""
        cutter, part = self.cutter(origin.source, line), TextPart(origin, line=line)
        # One odd character in a cell must not stop a million rows.
        is_strict = origin.id is None and not self.options.skip_invalid
        try:
            for passage in self._passages(chunks, cutter, is_strict):
                # A full part waits for the next passage: it may yet get the last white space.
                if part.passages and (passage is None or part.size >= _PIECE_CHARACTERS):
                    yield part
                    part = part.following()
                if passage is None:
                    yield None
                else:
                    part.add(passage)
        except BparseError:
            if part.passages:
                yield part  # what precedes a fault still comes out
            raise
        if part.passages:
            last = part.passages.pop()
            part.passages.append(Passage(last.text + cutter.rest, last.opens_paragraph))
            part.precedes_text = is_followed and self.joins_texts
        if part.passages or cutter.rest:
            yield part

    def cutter(self, source: str, line: int = 1) -> PassageCutter:
        cut = self._tokenizer.likeliest_cut
        return PassageCutter(source, self.closing, self.splits_sentences, cut, line=line)

    def share(self, part: TextPart) -> float:
        return (part.size + _PART_COST) / _PIECE_CHARACTERS

    def read(self, piece: Sequence[TextPart]) -> Document:
        if parts := [part for part in piece if part.passages]:
            text = TokenizedText(parts, self._tokenizer, self.splits_sentences)
            document = text.document(self.options.ranges)
        else:
            document = Document.of([])
        for part in piece:
            warnings = part.warnings or {text: text for text in self._warnings(part)}
            for topic, warning in warnings.items():
                document.warnings.setdefault(topic, warning)
        return document

    def _warnings(self, part: TextPart) -> Iterator[str]:
        text, source = part.text, part.origin.source
        if not text and part.offset:
            yield f"{source}: its last blank lines came after a pause, and are not in the output"
        elif not text and part.origin.id is None:
            yield f"{source} holds only white space, so it gives no output"
        if (self.options.skip_invalid or part.origin.id) and NOT_TEXT.search(text):
            yield f"{source} holds NUL or invalid bytes, which were taken for white space"
        if not part.offset and part.origin.id is None and (sign := self._wrong_format(text)):
            yield f"{source} {sign}"
        elif part.origin.id is not None and holds_html(text):
            yield f"{source} has texts with HTML tags, which are read as words; remove them first"

    def _wrong_format(self, text: str) -> str | None:
        """What the start of a file looks like, with the remedy."""
        if _CONLLU_LINE.search(f"\n{text}"):
            return f"looks like CoNLL-U; if it is, leave out --input {self.options.format}"
        return other_format(text)

    def _passages(
        self, chunks: Iterable[str], cutter: PassageCutter, is_strict: bool
    ) -> Iterator[Passage | None]:
        for chunk in chunks:
            if not chunk:
                if not cutter.has_spare_space:  # or else the last passage may have to carry it
                    yield None
            elif is_strict and (bad := NOT_TEXT.search(chunk)):
                yield from cutter.add(chunk[: bad.start()])
                raise cutter.fault(str(line_problem("\0" if "\0" in chunk else bad[0])))
            else:
                yield from cutter.add(chunk)
        yield from cutter.add("", is_last=True)


class ParagraphsReader(TextReader):
    """Each line is a paragraph."""

    closing = LINE_END

    def _wrong_format(self, text: str) -> str | None:
        from bilstm_parser.tokenizer.lines import looks_wrapped  # the model has imported it

        if sign := super()._wrong_format(text):
            return sign
        if looks_wrapped(for_tokenizer(text[:_INSPECTED_CHARACTERS])):
            return "looks wrapped, and each line end cuts a sentence; if it is, pass --input text"
        return None


class SentencesReader(TextReader):
    """Each line is a sentence, and a blank line ends a paragraph."""

    closing = LINE_END
    splits_sentences = False
