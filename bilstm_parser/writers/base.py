"""What a writer of files offers, and the numbering of raw text that all writers share."""

from abc import ABC, abstractmethod

from bilstm_parser.document.attributes import CONTINUES, OPENS_TEXT
from bilstm_parser.document.document import Document
from bilstm_parser.document.metadata import opening_comments


class Writer(ABC):
    """For one output."""

    copies_invalid = True  # or else the output lacks a sentence that is skipped
    joins_texts = True  # so that the end of one needs a record, if another follows

    @abstractmethod
    def write(self, document: Document) -> bytes: ...

    def finish(self) -> bytes:
        return b""


class Headings:
    """Only the output knows how many sentences of a text came before, so it gives their ids."""

    def __init__(self) -> None:
        self._number = 0

    def comments(self, document: Document) -> list[str]:
        """Those of each sentence, after any that say where it stands."""
        origins, _, comments, openings = document.attributes
        if not origins or origins[0].name is None:
            return comments
        found = []
        for origin, own, opening in zip(origins, comments, openings, strict=True):
            heading = "" if opening == CONTINUES else "# newpar\n"
            if opening == OPENS_TEXT:
                heading = (
                    opening_comments(origin.id or origin.name or "", origin.metadata) + heading
                )
                self._number = 0
            self._number += 1
            found.append(f"{heading}# sent_id = {origin.name}-{self._number}\n{own}")
        return found
