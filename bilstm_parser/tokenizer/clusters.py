"""A text as its grapheme clusters, the units that no token boundary may cut."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.tokenizer import characters
from bilstm_parser.tokenizer.characters import (
    DIGIT,
    SIGN,
)

MOST_CLUSTER_CHARACTERS = 1_024
_SOFT_HYPHEN = 0xAD


class Measure(IntEnum):
    """Of a span, as `native/tokens.h` defines it."""

    HASH = 0
    OUTLINE = 1
    WORD_HASH = 2
    STANDS_FREE = 3


class Spans(NamedTuple):
    """Runs of clusters."""

    starts: Ints
    ends: Ints

    @classmethod
    def tiling(cls, starts: Ints, size: int) -> "Spans":
        """Each span ends where the next one starts."""
        return cls(starts, np.concatenate((starts, (size,)))[1:])

    def select(self, chosen: Ints) -> "Spans":
        return Spans(self.starts[chosen], self.ends[chosen])


NO_SPANS = Spans(np.zeros(0, np.int64), np.zeros(0, np.int64))


class Clusters:
    """White space belongs to no cluster. It only sets `spaced`, whatever its kind and length."""

    def __init__(
        self,
        text: str,
        paragraph_starts: Sequence[int] | Ints = (),
        folds_variants: bool = True,
        line_end_hyphens: Sequence[int] = (),
    ) -> None:
        """The hyphens at the given offsets are read as soft hyphens, which nothing sees."""
        points = characters.code_points(text)
        if line_end_hyphens:
            points = points.copy()
            points[list(line_end_hyphens)] = _SOFT_HYPHEN
        room = len(points) + 1
        numbers, line_ends = np.empty((6, room), np.int64), np.empty(len(points), np.int64)
        shapes, flags = np.empty(room, np.int32), np.empty(room, np.int16)
        marks = np.empty((2, room), bool)
        size, line_count = native.read_clusters(
            points,
            characters.described(points),
            characters.variants_up_to(int(points.max(initial=0)) if folds_variants else NONE),
            np.ascontiguousarray(paragraph_starts, np.int64),
            (len(points), numbers, shapes, flags, marks),
            line_ends,
        )
        self.text = text
        self.size = size
        self.parts = size, numbers, shapes, flags, marks  # for C
        self.line_ends: Ints = line_ends[:line_count]  # in characters of the text
        self.starts: Ints = numbers[0, :size]  # in characters too
        self.ends: Ints = numbers[1, :size]
        self.codes: Ints = numbers[2, :size]
        self.points: Ints = numbers[3, :size]  # this and `flags` are of the first character
        self.flags: NDArray[np.int16] = flags[:size]
        self.shapes: NDArray[np.int32] = shapes[:size]
        self.spaced: Bools = marks[0, :size]  # after white space, or first in its paragraph
        self.opens_paragraph: Bools = marks[1, :size]

    @cached_property
    def runs(self) -> Spans:
        """Of letters, of digits and of signs. They cover the text."""
        classes = (self.shapes >= SIGN).view(np.int8) - (self.shapes == DIGIT).view(np.int8)
        starts_run = self.spaced.copy()
        starts_run[1:] |= classes[1:] != classes[:-1]
        return Spans.tiling(where(starts_run), self.size)

    def covering(self, offsets: Sequence[tuple[int, int]]) -> Spans:
        """The clusters of each stretch of characters."""
        starts, ends = np.array(offsets, np.int64).reshape(-1, 2).T
        return Spans(
            np.searchsorted(self.ends, starts, "right"), np.searchsorted(self.starts, ends)
        )

    def paragraph_ends(self, clusters: Ints) -> Ints:
        """Of the paragraph that holds each."""
        starts = np.append(where(self.opens_paragraph), self.size)
        return starts[np.searchsorted(starts, clusters, "right")]

    def spelling(self, start: int, end: int) -> str:
        return self.text[self.starts[start] : self.ends[end - 1]]

    def hashes(self, starts: Ints, ends: Ints) -> Ints:
        """Of spans, wherever they stand. Case, typography and white space do not count."""
        return self.measure(Measure.HASH, starts, ends)

    def measure(self, measure: Measure, starts: Ints, ends: Ints) -> Ints:
        values = np.empty(len(starts), np.int64)
        spans = np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(ends, np.int64)
        native.measure_spans(self.parts, *spans, measure, values)
        return values

    def beginnings(self, spans: Spans, size: int) -> Ints:
        return self.hashes(spans.starts, np.minimum(spans.starts + size, spans.ends))

    def endings(self, spans: Spans, size: int) -> Ints:
        return self.hashes(np.maximum(spans.ends - size, spans.starts), spans.ends)

    def outlines(self, spans: Spans) -> Ints:
        """The shapes of a span's first and last clusters, and whether they are the same one."""
        return self.measure(Measure.OUTLINE, *spans)


def form_spans(forms: Sequence[str], folds_variants: bool = True) -> tuple[Clusters, Spans]:
    """Forms laid end to end. None may be blank."""
    offsets = np.cumsum([0, *map(len, forms)])[:-1]
    clusters = Clusters("".join(forms), offsets, folds_variants)
    return clusters, Spans.tiling(where(clusters.opens_paragraph), clusters.size)


def among(values: NDArray[Any], members: NDArray[Any]) -> Bools:
    """As `np.isin`, which has a slow import."""
    known = np.sort(members)
    return known.searchsorted(values) < known.searchsorted(values, "right")
