"""Exact tree decoders: arrays in, heads out.

`scores[head, dependent]`, with ROOT as node 0. The result has a head per node, NONE for ROOT.
"""

from typing import NamedTuple

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Floats, Ints


class Projections(NamedTuple):
    """score(h, s, d) = output . tanh(head[h] + sibling[s] + dependent[d] + distance[d - h + n])

    The factored form lets the sibling decoder score its O(n^3) parts without storing them.
    """

    head: Floats
    dependent: Floats
    output: Floats
    sibling: Floats | None = None
    distance: Floats | None = None


def score_arcs(parts: Projections) -> Floats:
    """All first-order scores. Column 0 is meaningless: ROOT has no head."""
    scores = np.empty((len(parts.head), len(parts.head)), np.float32)
    native.score_arcs(parts.head, parts.dependent, parts.distance, parts.output, scores)
    return scores


def eisner(scores: Floats, single_root: bool = True) -> Ints:
    """The best projective tree, in O(n^3) time."""
    heads = np.empty(len(scores), np.int64)
    native.eisner(np.ascontiguousarray(scores, np.float32), single_root, heads)
    return heads


def chu_liu_edmonds(scores: Floats, single_root: bool = True) -> Ints:
    """The best tree, projective or not, in O(n^2) time."""
    heads = np.empty(len(scores), np.int64)
    native.chu_liu_edmonds(np.ascontiguousarray(scores, np.float32), single_root, heads)
    return heads


def sibling_eisner(
    parts: Projections, single_root: bool = True, gold: tuple[Ints, Ints] | None = None
) -> Ints:
    """The best projective tree under (head, sibling, dependent) scores, in O(n^2) memory.

    A head's first dependent on each side has the head as its sibling. With `gold` heads and
    siblings, every other triple scores 1 more.
    """
    if parts.sibling is None:
        raise ValueError("sibling decoding needs sibling projections")
    heads = np.empty(len(parts.head), np.int64)
    gold_heads, gold_siblings = gold or (None, None)
    native.sibling_eisner(
        parts.head,
        parts.sibling,
        parts.dependent,
        parts.distance,
        parts.output,
        gold_heads,
        gold_siblings,
        single_root,
        heads,
    )
    return heads


ARC_DECODERS = {"eisner": eisner, "chu-liu-edmonds": chu_liu_edmonds}
