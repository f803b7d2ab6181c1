"""A plain text as its words, each with the signs and spaces that join it to the next."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer.characters import COMMA, FULL_STOP, NO_SHAPE, SIGN, TERMINAL
from bilstm_parser.tokenizer.clusters import Clusters, Spans
from bilstm_parser.tokenizer.usage import word_hashes


class Junctions(NamedTuple):
    """By word, which is a run of letters or of digits."""

    words: Spans
    hashes: Ints
    shapes: NDArray[np.int32]  # of its first cluster
    next_shapes: NDArray[np.int32]  # the same of the next word, or NO_SHAPE after a paragraph
    is_first: Bools  # in its paragraph
    sign_counts: Ints  # up to the next word, or the paragraph's end
    first_signs: NDArray[np.int32]  # the shape of the sign that touches it, or NO_SHAPE
    has_stop: Bools  # that sign is a full stop, and no ellipsis
    has_comma: Bools  # the second sign is a comma
    terminal_counts: Ints  # how many of its signs can end a sentence
    has_space: Bools  # anywhere before the next word

    @classmethod
    def of(cls, clusters: Clusters) -> "Junctions":
        runs = clusters.runs
        words = runs.select(where(clusters.shapes[runs.starts] < SIGN))
        paragraph_ends = clusters.paragraph_ends(words.starts)
        next_starts = np.append(words.starts, clusters.size)[1:]
        is_last = next_starts >= paragraph_ends
        sign_ends = np.minimum(next_starts, paragraph_ends)
        sign_counts = sign_ends - words.ends
        shapes = np.append(clusters.shapes, np.full(2, NO_SHAPE, np.int32))
        spaced = np.append(clusters.spaced, True)
        first_signs = np.where(
            (sign_counts > 0) & ~spaced[words.ends], shapes[words.ends], NO_SHAPE
        )
        second_signs = np.where(sign_counts > 1, shapes[words.ends + 1], NO_SHAPE)
        terminals_before = np.append(0, np.cumsum(clusters.flags & TERMINAL > 0))
        spaces_up_to = np.cumsum(spaced)
        return cls(
            words,
            word_hashes(clusters, words),
            shapes[words.starts],
            np.where(is_last, NO_SHAPE, shapes[next_starts]),
            np.roll(is_last, 1),
            sign_counts,
            first_signs,
            (first_signs == FULL_STOP) & (second_signs != FULL_STOP),
            second_signs == COMMA,
            terminals_before[sign_ends] - terminals_before[words.ends],
            spaces_up_to[sign_ends] > spaces_up_to[words.ends - 1],
        )

    @property
    def is_last(self) -> Bools:
        is_last: Bools = self.next_shapes == NO_SHAPE
        return is_last
