"""The texts of `Parser.pipe` and `Parser.table`, which share their batches."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from conllu import TokenList

from bilstm_parser.document.attributes import Origin
from bilstm_parser.document.document import Document
from bilstm_parser.errors import DataError, quote
from bilstm_parser.notebook import ParsedSentence, ParsedSentences
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.streaming import tallied
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.passages import TextPart
from bilstm_parser.readers.token_lists import plain_value
from bilstm_parser.writers.base import Headings
from bilstm_parser.writers.token_lists import token_lists

_SOURCE = "<texts>"


class Texts:
    """Numbered from 1, like the rows of a table without ids."""

    def __init__(self, texts: Iterable[Any], pipeline: Pipeline, given: InputOptions) -> None:
        if hasattr(texts, "columns"):
            raise DataError('expected texts, not a table; give one column, as in frame["text"]')
        if isinstance(texts, str | bytes | os.PathLike | Mapping) or not isinstance(
            texts, Iterable
        ):
            raise DataError(
                f"expected several texts, not {quote(texts)}; give one to Parser.process"
            )
        self._texts, self._pipeline = texts, pipeline
        self._reader = given.open_raw(pipeline.model.tokenizer)
        self._count = 0
        self._fault: DataError | None = None

    def documents(self) -> Iterator[Document]:
        yield from tallied(self._reader, self._parts(), self._pipeline)
        if self._fault:
            raise self._fault

    def sentences(self) -> Iterator[list[TokenList]]:
        """Those of each text. Every text before a fault still comes out."""
        headings, number, own = Headings(), 1, ParsedSentences()
        for document in tallied(self._reader, self._parts(), self._pipeline):
            found = token_lists(document, headings, ParsedSentence)
            for origin, sentence in zip(document.attributes.origins, found, strict=True):
                while number < int(str(origin.id)):
                    yield own
                    number, own = number + 1, ParsedSentences()
                own.append(sentence)
        for _ in range(number, self._count + 1):
            yield own
            own = ParsedSentences()
        if self._fault:
            raise self._fault

    def _parts(self) -> Iterator[TextPart | None]:
        for number, text in enumerate(self._texts, 1):
            if isinstance(text, str):
                origin = Origin(_SOURCE, str(number), str(number))
                yield from self._reader.string_parts(text, origin, number) if text.strip() else ()
            elif plain_value(text) is not None:
                self._fault = DataError(
                    f"text {number:,} is {quote(text)}; it must be a str or None"
                )
                return
            self._count = number
