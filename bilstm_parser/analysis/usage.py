"""How usual a value is in the file itself, judged by the other words in a like context."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Ints, kinds

Numbers = NDArray[np.float64]
Context = Sequence[Ints]  # columns: words are alike if they agree in all

_SMOOTHING = 2  # a wider context counts as this many words of the next narrower one
_UNSEEN = 0.01


def times(*columns: Ints) -> Ints:
    """For each word, how many are like it."""
    own = kinds(*columns)
    return np.bincount(own)[own]


def times_of(values: Ints, others: Ints, *context: Ints) -> Ints:
    """For each word, how many in its context have the value that it has in `others`."""
    both = kinds(np.concatenate([values, others]), *(np.tile(own, 2) for own in context))
    return np.bincount(both[: len(values)], minlength=both.max() + 1)[both[len(values) :]]


def log_shares(values: Ints, contexts: Sequence[Context], others: Ints | None = None) -> Numbers:
    """Of each word's value, or of another, in its contexts from the widest to the narrowest.

    The word itself is left out.
    """
    shares = np.full(len(values), _UNSEEN)
    for context in contexts:
        if others is None:
            counts = times(values, *context) - 1
        else:
            counts = times_of(values, others, *context) - (values == others)
        totals = (times(*context) if context else len(values)) - 1
        shares = (counts + _SMOOTHING * shares) / (totals + _SMOOTHING)
    return np.log(shares)
