"""What a command does to the sentences that stream through it, and the counts of that work."""

from collections.abc import Sequence
from dataclasses import dataclass

from bilstm_parser.document.columns import TextColumns
from bilstm_parser.document.sentence import Sentence


@dataclass
class Counts:
    sentences: int = 0
    words: int = 0
    tagged: int = 0  # sentences in which the model predicted tags
    unknown_tags: int = 0  # words with a tag that the model has not seen, or _ if it needs one
    blank_forms: int = 0

    def add(self, other: "Counts") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


class Stage:
    """`streaming.annotate_files` calls these methods. This base class changes nothing."""

    @property
    def written(self) -> tuple[int, ...]:
        """The columns that this stage may fill. CoNLL-U Plus gains those that it lacks."""
        return ()

    def check(self, sentence: Sentence) -> None:
        """Raise if this stage cannot take a sentence that the reader accepted."""

    def annotate_window(self, sentences: Sequence[Sentence]) -> Counts:
        """Write into as many sentences as fit in memory at once."""
        return Counts(len(sentences), sum(map(len, sentences)))

    def annotate_columns(self, columns: TextColumns) -> tuple[bytes, Counts] | None:
        """The quick way to the output, or None if this stage needs the sentences."""
        return None

    def finish(self, counts: Counts) -> None:
        """Warn of what only the whole input shows."""
