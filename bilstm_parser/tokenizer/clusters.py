"""A text as its grapheme clusters, the units that no token boundary may cut."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer import characters
from bilstm_parser.tokenizer.characters import (
    DIGIT,
    EXTENDS,
    HASH_BASE,
    INVISIBLE,
    LIGATURE,
    LINE_END,
    LINKS,
    PREPENDS,
    PUNCTUATION,
    REGIONAL,
    SIGN,
    SPACE,
)

MOST_CLUSTER_CHARACTERS = 1_024
_SOFT_HYPHEN = 0xAD
_INVERSE_BASE = characters.signed(pow(HASH_BASE, -1, 2**64))


class Spans(NamedTuple):
    """Runs of clusters."""

    starts: Ints
    ends: Ints

    @classmethod
    def tiling(cls, starts: Ints, size: int) -> "Spans":
        """Each span ends where the next one starts."""
        return cls(starts, np.append(starts, size)[1:])

    def select(self, chosen: Ints) -> "Spans":
        return Spans(self.starts[chosen], self.ends[chosen])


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
        points[list(line_end_hyphens)] = _SOFT_HYPHEN
        flags = characters.described(points).flags.take(points)
        self.line_ends: Ints = where(flags & LINE_END > 0)  # in characters of the text
        offsets = where(flags & SPACE == 0)
        points, flags = points.take(offsets), flags.take(offsets)
        opens_paragraph = np.zeros(len(offsets) + 1, bool)
        opens_paragraph[0] = True
        opens_paragraph[np.searchsorted(offsets, paragraph_starts)] = True
        opens_paragraph = opens_paragraph[:-1]
        spaced = opens_paragraph.copy()
        spaced[1:] |= offsets[1:] - offsets[:-1] > 1
        if folds_variants:
            points = characters.usual_variants(points, spaced)
        table = characters.described(points)
        codes, shapes, ends = table.codes.take(points), table.shapes.take(points), offsets + 1

        joins = _joins_previous(flags, spaced)
        if len(joined := where(joins)):
            first = where(~joins)
            owners = joined - np.arange(1, len(joined) + 1)
            more_codes, more_shapes = codes[joined], shapes[joined]
            ends = ends[np.append(first[1:], len(points)) - 1]
            offsets, points, flags = offsets[first], points[first], flags[first]
            codes, shapes = codes[first], shapes[first]
            spaced, opens_paragraph = spaced[first], opens_paragraph[first]
            np.add.at(codes, owners, more_codes)
            np.maximum.at(shapes, owners, more_shapes)

        self.text = text
        self.size = len(offsets)
        self.starts: Ints = offsets  # in characters of the text
        self.ends: Ints = ends
        self.spaced: Bools = spaced  # after white space, or first in its paragraph
        self.opens_paragraph: Bools = opens_paragraph
        self.codes: Ints = codes
        self.shapes: NDArray[np.int32] = shapes
        self.flags: NDArray[np.uint16] = flags  # this and `points` are of the first character
        self.points: Ints = points
        powers, self._inverse_powers = self._hash_powers()
        self._sums = np.zeros(self.size + 1, np.int64)
        np.cumsum(codes * powers, out=self._sums[1:])

    def _hash_powers(self) -> tuple[Ints, Ints]:
        """By cluster. A ligature takes as many places in a hash as it has letters."""
        ligatures = where(self.flags & LIGATURE > 0)
        if not len(ligatures):
            return _powers(HASH_BASE, self.size), _powers(_INVERSE_BASE, self.size + 1)
        widths = np.ones(self.size, np.int64)
        widths[ligatures] = [len(characters.spelled_out(chr(n))) for n in self.points[ligatures]]
        places = np.append(0, np.cumsum(widths))
        count = places[-1] + 1
        return _powers(HASH_BASE, count)[places[:-1]], _powers(_INVERSE_BASE, count)[places]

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
        return (self._sums.take(ends) - self._sums.take(starts)) * self._inverse_powers.take(starts)

    def beginnings(self, spans: Spans, size: int) -> Ints:
        return self.hashes(spans.starts, np.minimum(spans.starts + size, spans.ends))

    def endings(self, spans: Spans, size: int) -> Ints:
        return self.hashes(np.maximum(spans.ends - size, spans.starts), spans.ends)

    def outlines(self, spans: Spans) -> Ints:
        """The shapes of a span's first and last clusters, and whether they are the same one."""
        first, last = self.shapes[spans.starts].astype(np.int64), self.shapes[spans.ends - 1]
        return first << 32 | last << 1 | (spans.ends - spans.starts == 1)

    def exact_signs(self, clusters: Ints) -> Ints:
        """A sign as it was typed, which tells opening quotes from closing ones; else the shape."""
        shapes = self.shapes[clusters]
        return np.where(shapes >= SIGN, SIGN + self.points[clusters], shapes)

    def paragraphs(self, spans: Spans) -> Ints:
        return np.cumsum(self.opens_paragraph[spans.starts])


def form_spans(forms: Sequence[str], folds_variants: bool = True) -> tuple[Clusters, Spans]:
    """Forms laid end to end. None may be blank."""
    offsets = np.cumsum([0, *map(len, forms)])[:-1]
    clusters = Clusters("".join(forms), offsets, folds_variants)
    return clusters, Spans.tiling(where(clusters.opens_paragraph), clusters.size)


def last_before(flags: Bools) -> Ints:
    """For each place, the nearest one at or before it that is flagged, or else 0."""
    return np.maximum.accumulate(np.arange(len(flags)) * flags)


def first_after(flags: Bools) -> Ints:
    """For each place, the nearest one after it that is flagged, or else the length."""
    return np.append(where(flags), len(flags))[np.cumsum(flags)]


def among(values: NDArray[Any], members: Ints) -> Bools:
    """As `np.isin`, which has a slow import."""
    known = np.sort(members)
    return np.searchsorted(known, values) < np.searchsorted(known, values, "right")


def _powers(base: int, count: int) -> Ints:
    """base**1 to base**count, modulo 2**64. An outer product is quicker than one long chain."""
    low = np.cumprod(np.full(256, base, np.int64))
    high = np.cumprod(np.append(1, np.full(count // 256, low[-1])))
    return np.outer(high, low).ravel()[:count]


def _joins_previous(flags: NDArray[np.uint16], spaced: Bools) -> Bools:
    if not (flags & (EXTENDS | PREPENDS | LINKS | REGIONAL)).any():
        return np.zeros(len(flags), bool)
    places = np.arange(len(flags))
    joins = flags & EXTENDS > 0
    base = last_before(~joins | spaced)
    linked = np.maximum.accumulate(np.where(flags & LINKS, places, -1)) >= base
    only_invisible = np.maximum.accumulate(np.where(flags & INVISIBLE, -1, places)) < base
    joins[1:] |= linked[:-1] & (flags[1:] & PUNCTUATION == 0)
    joins[1:] |= only_invisible[:-1] | (flags[:-1] & PREPENDS > 0)
    regional = flags & REGIONAL > 0
    follows_regional = regional & np.append(False, regional[:-1]) & ~spaced
    joins |= (places - last_before(~follows_regional)) % 2 == 1
    joins &= ~spaced
    return joins & ((places - last_before(~joins)) % MOST_CLUSTER_CHARACTERS > 0)
