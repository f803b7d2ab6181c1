"""A linear classifier on hashed features of the positions of a sequence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.io.storage import Archive, require, require_strings

CERTAIN = 1 << 32  # above any sum of weights
_TEMPLATE_CELLS = 4
_CELL = r"\w+(@-?[0-9])?"
_TEMPLATE = re.compile(rf"{_CELL}( {_CELL}){{0,{_TEMPLATE_CELLS - 1}}}")
_MOST_TEMPLATES = 256
_LARGEST_UNIT = 127


class PendingDecisions(NamedTuple):
    """The positions of a sequence at which a decision is due."""

    names: tuple[str, ...]  # of the attributes
    values: Ints  # [attribute, position]
    paragraphs: Ints  # by position; no feature looks into another paragraph
    positions: Ints

    def attribute(self, name: str) -> Ints:
        row: Ints = self.values[self.names.index(name)]
        return row


class Templates:
    """Features as data. "form@-1 shape" joins the form before a position with the shape at it."""

    def __init__(self, templates: Sequence[str]) -> None:
        self.texts = list(templates)
        names: dict[str, int] = {}
        cells: dict[tuple[int, int], int] = {}
        self._templates = np.full((len(templates), _TEMPLATE_CELLS), NONE, np.int64)
        for row, template in zip(self._templates, templates, strict=True):
            for place, cell in enumerate(template.split()):
                name, _, offset = cell.partition("@")
                key = (names.setdefault(name, len(names)), int(offset or 0))
                row[place] = cells.setdefault(key, len(cells))
        self._names = list(names)
        self._cells = np.array(list(cells), np.int64).reshape(-1, 2)
        self._cells_among: dict[tuple[str, ...], Ints] = {}

    def slots(self, decisions: PendingDecisions, slot_count: int) -> NDArray[np.int32]:
        """[decision, template]"""
        slots = np.empty((len(decisions.positions), len(self.texts)), np.int32)
        native.feature_slots(*self._arguments(decisions), slot_count, slots)
        return slots

    def sums(self, decisions: PendingDecisions, weights: NDArray[np.int8]) -> Ints:
        sums = np.empty(len(decisions.positions), np.int64)
        native.feature_sums(*self._arguments(decisions), weights, sums)
        return sums

    def _arguments(self, decisions: PendingDecisions) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        names, values, paragraphs, positions = decisions
        if (cells := self._cells_among.get(names)) is None:
            rows, cells = {name: row for row, name in enumerate(names)}, self._cells.copy()
            cells[:, 0] = [rows[self._names[number]] for number in cells[:, 0]]
            self._cells_among[names] = cells
        return values, paragraphs, cells, self._templates, positions


@dataclass(frozen=True)
class Classifier:
    templates: Templates
    weights: NDArray[np.int8]  # by slot
    unit: int  # the score that multiplies the odds by e

    def scores(self, decisions: PendingDecisions) -> Ints:
        """Positive for yes. They are whole numbers, and so the same on every machine."""
        return self.templates.sums(decisions, self.weights)

    def to_archive(self) -> Archive:
        description = {"templates": self.templates.texts, "unit": self.unit}
        return Archive(description, {"weights": self.weights})

    @classmethod
    def from_archive(cls, archive: Archive) -> "Classifier":
        templates = archive.description["templates"]
        require_strings(templates, "the tokeniser's templates")
        sound = 0 < len(templates) <= _MOST_TEMPLATES and all(map(_TEMPLATE.fullmatch, templates))
        require(sound, "the tokeniser's templates are malformed")
        unit = archive.description["unit"]
        require(type(unit) is int and 0 < unit <= _LARGEST_UNIT, "the tokeniser's unit is unsound")
        return cls(Templates(templates), archive.array("weights", np.int8, None), unit)
