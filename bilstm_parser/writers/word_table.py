"""A table with a row for each word: as the file of `parse --tsv`, or as Python's lists."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.offsets import without_range, word_offsets
from bilstm_parser.document.sentence import COLUMNS
from bilstm_parser.document.word_lines import WordLines
from bilstm_parser.errors import quote
from bilstm_parser.io.tsv import tsv_cell
from bilstm_parser.writers.base import Writer
from bilstm_parser.writers.places import Place, Places

_OF_WORD = [name.lower() for name in COLUMNS]
_OF_HEAD = {"head_form": "form", "head_lemma": "lemma", "head_upos": "upos"}
_OFFSETS = "start", "end"
NAMES = "file", "sentence", "sent_id", *_OFFSETS, *_OF_WORD, *_OF_HEAD, "doc", "paragraph"
log = logging.getLogger(__name__)


class TableWriter(Writer):
    copies_invalid = joins_texts = False

    def __init__(self, paths: Mapping[str, str], metadata: Iterable[str]) -> None:
        """`paths` has the file as the user gave it, for each source that goes by another name.

        The table gets this `metadata`, and any further that its first document has.
        """
        self._paths, self._places = paths, Places()
        self._metadata = list(metadata)
        self._has_header = False
        self._left_out: set[str] = set()

    def write(self, document: Document) -> bytes:
        places = self._places.of(document)
        self._take_in(
            [
                *(own.metadata for own in document.attributes.origins),
                *(own.metadata for own in places),
            ]
        )
        files = [self._paths.get(place.source, place.source) for place in places]
        columns = _text_columns(document, places, files)
        metadata = [
            _for_words(document, [place.metadata.get(name, "") for place in places])
            for name in self._metadata
        ]
        columns = {name: column.mapped(_cell) for name, column in columns.items()}
        columns |= _of_heads(document, columns)
        columns |= zip(_OFFSETS, map(_of_offsets, word_offsets(document).T), strict=True)
        cells = [*(columns[name] for name in NAMES), *(column.mapped(_cell) for column in metadata)]
        rows = WordLines.blank(document.size, len(cells)).to_bytes(dict(enumerate(cells)), {})
        return self.finish() + rows if rows else rows

    def finish(self) -> bytes:
        if self._has_header:
            return b""
        self._has_header, names = True, list(NAMES)
        for name in self._metadata:
            while name in names:
                name = f"meta_{name}"
            names.append(name)
        return "\t".join(map(_cell, names)).encode() + b"\n"

    def _take_in(self, metadata: Iterable[Mapping[str, str]]) -> None:
        for name in dict.fromkeys(name for own in metadata for name in own):
            if name in self._metadata or name in self._left_out:
                continue
            if not self._has_header:
                self._metadata.append(name)
                continue
            self._left_out.add(name)
            log.warning(
                f"the table lacks {quote(name)}, which came through the pipe only after the "
                "header was written; give the input as a file"
            )


def word_lists(documents: Iterable[Document]) -> dict[str, list[Any]]:
    """Of numbered texts. An empty cell is None."""
    table: dict[str, list[Any]] = {name: [] for name in NAMES}
    places = Places()
    for document in documents:
        own = places.of(document)
        columns = _text_columns(document, own, [place.source for place in own])
        for name, column in (columns | _of_heads(document, columns)).items():
            is_number = name in ("sentence", "id", "head", "doc", "paragraph")
            table[name] += column.cells(int if is_number else lambda cell: cell or None)
        for name, offsets in zip(_OFFSETS, word_offsets(document).T, strict=True):
            table[name] += offsets.tolist()
    return table


def _text_columns(
    document: Document, places: Sequence[Place], files: list[str]
) -> dict[str, Column]:
    of_sentences = {
        "file": files,
        "sentence": [str(place.sentence) for place in places],
        "sent_id": [place.sent_id for place in places],
        "doc": [place.doc for place in places],
        "paragraph": [str(place.paragraph or "") for place in places],
    }
    columns = {name: _for_words(document, cells) for name, cells in of_sentences.items()}
    columns |= {name: document.column(name).in_use() for name in _OF_WORD}
    return columns | {"misc": columns["misc"].mapped(without_range)}


def _for_words(document: Document, by_sentence: list[str]) -> Column:
    values, places = Column.of(by_sentence)
    return Column(values, document.for_words(places))


def _of_heads(document: Document, columns: Mapping[str, Column]) -> dict[str, Column]:
    heads, found = document.heads(), {}
    head_words = np.arange(document.size) - document.word_ids + heads.clip(1)
    for name, own in _OF_HEAD.items():
        values, places = columns[own]
        found[name] = Column([*values, ""], np.where(heads > 0, places[head_words], len(values)))
    return found


def _of_offsets(offsets: Ints) -> Column:
    places = np.where(offsets == NONE, len(offsets), np.arange(len(offsets)))
    return Column([*map(str, offsets.tolist()), ""], places)


def _cell(text: str) -> str:
    """A file's name, or the comment of a skipped sentence, may hold bytes that are not UTF-8."""
    if text.isalnum():
        return text
    return tsv_cell(text.encode(errors="backslashreplace").decode())
