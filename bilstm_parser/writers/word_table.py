"""`parse --tsv`: a table with a row for each word."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.offsets import without_range, word_offsets
from bilstm_parser.document.sentence import COLUMNS
from bilstm_parser.document.word_lines import WordLines
from bilstm_parser.io.tsv import tsv_cell
from bilstm_parser.writers.base import Headings, Writer

_OF_HEAD = "form", "lemma", "upos"
_OF_WORD = [name.lower() for name in COLUMNS]
NAMES = ["file", "sentence", "sent_id", "start", "end", *_OF_WORD, *(f"head_{n}" for n in _OF_HEAD)]
_SENT_ID = re.compile(r"^#[^\S\n]*sent_id[^\S\n]*(?:=(.*)|$)", re.MULTILINE)


class TableWriter(Writer):
    copies_invalid = False

    def __init__(self, paths: Mapping[str, str]) -> None:
        """`paths` has the file as the user gave it, for each source that goes by another name."""
        self._paths = paths
        self._headings = Headings()
        self._seen: Counter[str] = Counter()  # sentences, by source
        self._header = "\t".join(NAMES).encode() + b"\n"

    def write(self, document: Document) -> bytes:
        origins, comments = document.attributes.origins, self._headings.comments(document)
        sentence_of = document.for_words(np.arange(len(origins)))
        of_sentences = {
            "file": [self._path(origin.source) for origin in origins],
            "sentence": list(map(str, self._numbers(document))),
            "sent_id": list(map(_sent_id, comments)),
        }
        columns = {name: Column.of(own).select(sentence_of) for name, own in of_sentences.items()}
        columns |= {name: document.column(name).in_use() for name in _OF_WORD}
        columns["misc"] = columns["misc"].mapped(without_range)
        columns = {name: column.mapped(tsv_cell) for name, column in columns.items()}
        columns["start"], columns["end"] = map(_of_offsets, word_offsets(document).T)
        heads = document.heads()
        head_words = np.arange(document.size) - document.word_ids + heads
        for name in _OF_HEAD:
            values, places = columns[name]
            places = np.where(heads > 0, places[head_words], len(values))
            columns[f"head_{name}"] = Column([*values, ""], places)
        cells = dict(enumerate(columns[name] for name in NAMES))
        return self.finish() + WordLines.blank(document.size, len(cells)).to_bytes(cells, {})

    def finish(self) -> bytes:
        header, self._header = self._header, b""
        return header

    def _path(self, source: str) -> str:
        return self._paths.get(source, source).encode(errors="backslashreplace").decode()

    def _numbers(self, document: Document) -> list[int]:
        """Of each sentence in its file. One that is skipped has no rows, but it has a number."""
        skipped = Counter((n, b.source) for n, b in document.copied if b.error and not b.unfinished)
        numbers = []
        for sentence, origin in enumerate(document.attributes.origins):
            self._seen[origin.source] += 1 + skipped.pop((sentence, origin.source), 0)
            numbers.append(self._seen[origin.source])
        for (_, source), count in skipped.items():
            self._seen[source] += count
        return numbers


def _of_offsets(offsets: Ints) -> Column:
    places = np.where(offsets == NONE, len(offsets), np.arange(len(offsets)))
    return Column([*map(str, offsets.tolist()), ""], places)


def _sent_id(comments: str) -> str:
    found = _SENT_ID.search(comments)
    return (found[1] or "").strip() if found else ""
