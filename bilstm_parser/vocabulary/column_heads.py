"""A column that `biaffine` predicts for each word from its encoder: UPOS, XPOS or FEATS."""

from dataclasses import dataclass
from functools import cached_property

from bilstm_parser.arrays import Bools, Floats, Ints
from bilstm_parser.decoders import best_in_mask
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import column_named


@dataclass(frozen=True, eq=False)
class ColumnHead:
    name: str  # of the column, and of the layer that scores its classes
    classes: list[str]
    fitting: Bools  # [UPOS, class]: whether training saw the two on one word

    def targets(self, document: Document) -> Ints:
        """Each word's class, or NONE where its value is none of them."""
        return document.read(column_named(self.name)).ids(self.class_ids)

    def best(self, scores: Floats, tags: Ints) -> Ints:
        """From [word, class], among the classes that fit each word's UPOS."""
        return best_in_mask(scores, self.fitting, tags)

    def write(self, document: Document, predicted: Ints) -> None:
        document.write(column_named(self.name), self.classes, predicted)

    @cached_property
    def class_ids(self) -> dict[str, int]:
        return {value: number for number, value in enumerate(self.classes)}
