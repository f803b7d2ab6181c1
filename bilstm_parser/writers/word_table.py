"""A table with a row for each word: as the file of `parse --tsv`, or as Python's lists."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.offsets import without_range, word_offsets
from bilstm_parser.document.sentence import COLUMNS
from bilstm_parser.document.word_lines import WordLines
from bilstm_parser.writers.base import Writer
from bilstm_parser.writers.places import Place, Places
from bilstm_parser.writers.tables import MetadataColumns, table_cell, table_line

_OF_WORD = [name.lower() for name in COLUMNS]
_OF_HEAD = {"head_form": "form", "head_lemma": "lemma", "head_upos": "upos"}
_OFFSETS = "start", "end"
NAMES = "file", "sentence", "sent_id", *_OFFSETS, *_OF_WORD, *_OF_HEAD, "doc", "paragraph"


class TableWriter(Writer):
    copies_invalid = joins_texts = False

    def __init__(self, paths: Mapping[str, str], metadata: Iterable[str]) -> None:
        """`paths` has the file as the user gave it, for each source that goes by another name.

        The table gets this `metadata`, and any further that its first document has.
        """
        self._paths, self._places = paths, Places()
        self._metadata = MetadataColumns(metadata)
        self._has_header = False

    def write(self, document: Document) -> bytes:
        places = self._places.of(document)
        self._metadata.take_in(
            [
                *(own.metadata for own in document.attributes.origins),
                *(own.metadata for own in places),
            ]
        )
        files = [self._paths.get(place.source, place.source) for place in places]
        columns = _text_columns(document, places, files)
        metadata = [
            _for_words(document, [place.metadata.get(name, "") for place in places])
            for name in self._metadata.names
        ]
        columns = {name: column.mapped(table_cell) for name, column in columns.items()}
        columns |= _of_heads(document, columns)
        columns |= zip(_OFFSETS, map(_of_offsets, word_offsets(document).T), strict=True)
        cells = [*(columns[name] for name in NAMES), *(own.mapped(table_cell) for own in metadata)]
        rows = WordLines.blank(document.size, len(cells)).to_bytes(dict(enumerate(cells)), {})
        return self.finish() + rows if rows else rows

    def finish(self) -> bytes:
        if self._has_header:
            return b""
        self._has_header = True
        return table_line([*NAMES, *self._metadata.header(NAMES)])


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
