"""The best tree that keeps some heads. `fixed` has a head for each node, NONE or NOT_ROOT."""

import numpy as np

from bilstm_parser.arrays import NOT_ROOT, Bools, Floats, Ints
from bilstm_parser.decoders import Projections, best_tree, score_arcs, sibling_eisner

_LARGEST_SCORE = 1e6


def complete(scores: Floats, fixed: Ints, single_root: bool, crossing_cost: float) -> Ints:
    """As `best_tree`, but with crossing arcs at any cost if no other tree keeps these heads."""
    barred = barred_arcs(fixed, single_root)
    scores = np.nan_to_num(scores).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
    scores -= scores.max()
    # One barred arc then loses more than all the others can gain.
    scores[barred] = len(fixed) * scores.min() - 1
    heads = best_tree(scores, single_root, crossing_cost)
    return heads if _avoids(heads, barred) else best_tree(scores, single_root, 0)


def complete_siblings(parts: Projections, fixed: Ints, single_root: bool) -> Ints:
    """If no projective tree keeps these heads, each arc is scored as a first dependent's."""
    barred = barred_arcs(fixed, single_root)
    bonus = np.where(barred, np.float32(-np.inf), np.float32(0))
    heads = sibling_eisner(parts, single_root, bonus=bonus)
    if _avoids(heads, barred):
        return heads
    assert parts.sibling is not None
    scores = score_arcs(parts._replace(head=parts.head + parts.sibling))
    return complete(scores, fixed, single_root, 0)


def barred_arcs(fixed: Ints, single_root: bool) -> Bools:
    """[head, dependent]: the arcs that contradict the fixed ones."""
    nodes = np.arange(len(fixed))
    tops = np.where(fixed >= 0, fixed, nodes)  # each node's highest fixed ancestor
    for _ in range(len(fixed).bit_length()):
        tops = tops[tops]
    barred = tops[:, None] == nodes
    barred[0] = (fixed == NOT_ROOT) | (single_root and (fixed == 0).any())
    return np.where(fixed >= 0, nodes[:, None] != fixed, barred)


def _avoids(heads: Ints, barred: Bools) -> bool:
    return not barred[heads[1:], np.arange(1, len(heads))].any()
