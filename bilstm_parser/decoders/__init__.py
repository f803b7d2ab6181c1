"""Exact tree decoders: arrays in, heads out.

`scores[head, dependent]`, with ROOT as node 0. The result has a head per node, NONE for ROOT.
"""

import math
from typing import NamedTuple

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Bools, Floats, Ints

CROSSING_COSTS = {"eisner": math.inf, "chu-liu-edmonds": 0.0}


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


def best_tree(scores: Floats, single_root: bool, crossing_cost: float) -> Ints:
    """The best tree, where one that is not projective scores `crossing_cost` less.

    That takes O(n^2) time if the cost is 0 (Chu-Liu-Edmonds), and otherwise up to O(n^3) (Eisner).
    """
    heads = np.empty(len(scores), np.int64)
    native.best_tree(np.ascontiguousarray(scores, np.float32), single_root, crossing_cost, heads)
    return heads


def sibling_eisner(
    parts: Projections,
    single_root: bool = True,
    gold: tuple[Ints, Ints] | None = None,
    bonus: Floats | None = None,
) -> Ints:
    """The best projective tree under (head, sibling, dependent) scores, in O(n^2) memory.

    A head's first dependent on each side has the head as its sibling. With `gold` heads and
    siblings, every other triple scores 1 more. `bonus[head, dependent]` is added to each triple.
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
        bonus,
        gold_heads,
        gold_siblings,
        single_root,
        heads,
    )
    return heads


def best_in_mask(scores: Floats, masks: Bools, mask_of: Ints) -> Ints:
    """For each row, the best column that its mask allows, even if the scores are NaN."""
    best = np.empty(len(scores), np.int64)
    native.best_in_mask(scores, masks.view(np.int8), mask_of, best)
    return best


def best_allowed(scores: Floats, allowed: Bools) -> Ints:
    """With a mask for each row."""
    arrays = np.ascontiguousarray(scores), np.ascontiguousarray(allowed)
    return best_in_mask(*arrays, np.arange(len(scores)))
