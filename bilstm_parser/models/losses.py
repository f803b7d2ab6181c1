"""Losses on a matrix of scores, with a column for each decision."""

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Floats, Ints
from bilstm_parser.decoders import best_allowed
from bilstm_parser.models.backend import Expression, columns, constant, dy, entries, values

MARGIN = 1.0
FORBIDDEN = -1e9  # not -inf, whose product with 0 is NaN


def hinge(right: Expression, wrong: Expression) -> Expression:
    return dy.sum_elems(dy.rectify(wrong - right + MARGIN))


def close_rivals(scores: Floats, gold: Ints, legal: Bools) -> tuple[Ints, Ints]:
    """The decisions that violate the margin, and each decision's best legal wrong class."""
    decisions, rivals = np.arange(len(gold)), legal.copy()
    rivals[decisions, gold] = False
    wrong = best_allowed(scores, rivals)
    too_close = scores[decisions, wrong] + MARGIN > scores[decisions, gold]
    return np.flatnonzero(too_close & rivals[decisions, wrong]), wrong


def multiclass_hinge(scores: Expression, gold: Ints, legal: Bools) -> Expression | None:
    """Each gold score against the best legal wrong one, if there is any."""
    active, wrong = close_rivals(finite_values(scores), gold, legal)
    if not len(active):
        return None
    return hinge(entries(scores, active, gold[active]), entries(scores, active, wrong[active]))


def cross_entropy(scores: Expression, gold: Ints, legal_moves: Bools, move_of: Ints) -> Expression:
    """With a softmax over the actions whose move is legal."""
    patterns, pattern_of = np.unique(legal_moves, axis=0, return_inverse=True)
    masks = np.where(patterns[:, move_of], 0, FORBIDDEN).astype(np.float32)
    return softmax_loss(scores + columns(constant(masks), pattern_of.reshape(-1)), gold)


def softmax_loss(scores: Expression, gold: Ints) -> Expression | None:
    """Cross-entropy, summed over the columns whose gold class is not NONE."""
    known = np.flatnonzero(gold != NONE)
    if not len(known):
        return None
    (classes, *_), _ = scores.dim()
    if len(known) < len(gold):
        scores = columns(scores, known)
    one_by_one = dy.reshape(scores, (classes,), batch_size=len(known))
    return dy.sum_batches(dy.pickneglogsoftmax_batch(one_by_one, gold[known].tolist()))


def total(*losses: Expression | None) -> Expression | None:
    terms = [loss for loss in losses if loss is not None]
    return dy.esum(terms) if terms else None


def finite_values(expression: Expression) -> Floats:
    """A NaN violates no margin, so without this check it would pass for a loss of zero."""
    numbers = values(expression)
    if not np.isfinite(numbers).all():
        raise FloatingPointError("the loss is not finite")
    return numbers
