"""Where each sentence stands: in its file, its text and its paragraph."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from bilstm_parser.document.document import Document
from bilstm_parser.document.metadata import META, unescaped
from bilstm_parser.writers.base import Headings

_COMMENT = re.compile(
    rf"^#[^\S\n]*(sent_id|newdoc|newpar|{META}[^=\n]*)(?![^\s=])[^=\n]*=?(.*)", re.M
)


class Place(NamedTuple):
    """What the input does not say is empty, or 0."""

    source: str
    sentence: int = 0  # in its file, from 1
    sent_id: str = ""
    doc: str = ""
    paragraph: int = 0  # in its text, from 1
    metadata: Mapping[str, str] = {}


class Places:
    """It must see all documents of a run, in order, since a text may go on in the next."""

    def __init__(self) -> None:
        self._headings = Headings()
        self._latest: dict[str, Place] = {}  # by source

    def of(self, document: Document) -> list[Place]:
        copied = defaultdict(list)
        for sentence, block in document.copied:
            copied[sentence].append(block)
        origins, found = document.attributes.origins, []
        for sentence, comments in enumerate([*self._headings.comments(document), None]):
            for block in copied.get(sentence, ()):  # one that was skipped still has its number
                is_counted = bool(block.error) and not block.unfinished
                self._advance(block.source, "\n".join(block.lines), is_counted)
            if comments is not None:
                found.append(self._advance(origins[sentence].source, comments, True))
        return found

    def _advance(self, source: str, comments: str, is_counted: bool) -> Place:
        _, number, _, doc, paragraph, metadata = self._latest.get(source) or Place(source)
        pairs = {key.rstrip(): value.strip() for key, value in _COMMENT.findall(comments)}
        if "newdoc" in pairs:
            doc, paragraph, metadata = unescaped(pairs["newdoc"]), 0, {}
        if META in comments:
            own = {key.removeprefix(META): value for key, value in pairs.items() if META in key}
            metadata = {**metadata, **{unescaped(key): unescaped(own[key]) for key in own}}
        paragraph += "newpar" in pairs
        place = Place(
            source, number + is_counted, pairs.get("sent_id", ""), doc, paragraph, metadata
        )
        self._latest[source] = place
        return place
