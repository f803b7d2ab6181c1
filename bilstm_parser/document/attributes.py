"""What a document knows beside its columns: of each sentence, and of the work done on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

CONTINUES, OPENS_PARAGRAPH, OPENS_TEXT = range(3)


@dataclass(eq=False)
class Origin:
    """A file, a row of a table or a string."""

    source: str  # as messages name it
    name: str | None = None  # of a raw text; its sentences have no ids until they are written
    id: str | None = None  # of a row, as it was given. Its `name` is made unique, and fit for ids
    metadata: Mapping[str, str] = field(default_factory=dict)


class Attributes(NamedTuple):
    """Each has a value for each sentence."""

    origins: list[Origin]
    first_lines: list[int]  # in the source
    comments: list[str]  # the lines that open the sentence, each with its line end
    openings: list[int]  # CONTINUES and so on; in CoNLL-U, the comments say it instead

    @classmethod
    def plain(cls, source: str, count: int) -> "Attributes":
        return cls([Origin(source)] * count, [1] * count, [""] * count, [CONTINUES] * count)


class OtherLine(NamedTuple):
    """A multiword token, an empty node, or a comment among the words."""

    sentence: int
    words_before: int  # in its sentence
    text: str


@dataclass
class Counts:
    sentences: int = 0
    words: int = 0
    tagged: int = 0  # sentences in which the model predicted tags
    unknown_tags: int = 0  # words with a tag that the model has not seen, or _ if it needs one
    blank_forms: int = 0
    known: int = 0  # words that the model has seen

    def add(self, other: "Counts") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)
