"""A moving average of the weights, which parses better than the weights themselves."""

import math
from dataclasses import dataclass

import numpy as np

from bilstm_parser.runtime.weights import Weights

# Copying the weights out of DyNet costs as much as several updates, so the average samples them.
_UPDATES_PER_SNAPSHOT = 64
_FEWEST_SNAPSHOTS = 4
_SHORT_REACH = 2  # epochs
# Early on, the average covers only about the last quarter of the run, so that it does not lag.
_WARM_UP = 4


@dataclass
class Average:
    weights: Weights
    epochs: float  # how far back it reaches; 0 keeps the latest weights alone
    snapshots: int = 0

    def schedule(self, updates: int) -> set[int]:
        """The updates of an epoch, counted from 1, after which to call `add`. The last is one."""
        count = max(_FEWEST_SNAPSHOTS, updates // _UPDATES_PER_SNAPSHOT) if self.epochs else 1
        if self.epochs > _SHORT_REACH:  # a long average has enough snapshots with fewer an epoch
            count = math.ceil(count * _SHORT_REACH / self.epochs)
        return {-(-updates * (part + 1) // count) for part in range(count)}

    def add(self, latest: Weights, snapshots_per_epoch: int) -> None:
        reach = min(self.epochs * snapshots_per_epoch, 1 + self.snapshots / _WARM_UP)
        self.snapshots += 1
        if reach <= 1:
            self.weights = latest
            return
        rate = np.float32(1 / reach)
        # New arrays: an earlier average may live on as the best model.
        self.weights = {
            name: old if latest[name] is old else old + rate * (latest[name] - old)
            for name, old in self.weights.items()
        }
