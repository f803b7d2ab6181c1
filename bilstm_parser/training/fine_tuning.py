"""Starting a run from a trained model: its weights in a larger vocabulary."""

from typing import Any

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.pipeline.model import Model
from bilstm_parser.runtime.network import Network, Weights


def inherited_weights(model: Model, network: Network[Any], fresh: Weights) -> Weights:
    """The model's weights, and fresh ones for what only the network's vocabulary has."""
    weights = dict(fresh)
    for name, old in model.weights.items():
        if old.shape == fresh[name].shape:
            weights[name] = old
            continue
        places = (
            np.arange(size) if size == wanted else _places(name, size, model.network, network)
            for size, wanted in zip(old.shape, fresh[name].shape, strict=True)
        )
        weights[name] = fresh[name].copy()
        weights[name][np.ix_(*places)] = old
    return weights


def _places(name: str, size: int, before: Network[Any], after: Network[Any]) -> Ints:
    """Where the items along an axis that has grown now lie. A vocabulary grows at its end."""
    if before.system is None or after.system is None or name in ("words", "tags"):
        return np.arange(size)
    if name == "labels":  # Chen & Manning's, whose last row stands for a missing child
        return np.append(np.arange(size - 1), -1)
    return after.system.action(before.system.move_of, before.system.label_of)
