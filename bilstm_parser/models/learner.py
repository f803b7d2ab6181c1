"""What the trainer asks of an architecture."""

import math
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.models.backend import Expression
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import Weights

N = TypeVar("N", bound=Network[Any])


class Learner(ABC, Generic[N]):
    def __init__(self, network: N, weights: Weights) -> None:
        self.network = network
        self.parameters = Parameters(network.specs(), weights)

    def prepare(self, examples: Examples) -> Bools:
        """Look at the training trees once, and say which of them can be learned from.

        Batches for `loss` are then selected from these examples.
        """
        return np.ones(len(examples.corpus.lengths), bool)

    @abstractmethod
    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        """The summed loss, or None where it is zero."""

    def add_gradient(self, batch: Batch, random: np.random.Generator, share: float) -> float:
        """Returns the loss. `share` is this batch's part of the update, for the L2 term."""
        self.parameters.new_graph()
        loss = self.loss(batch, random)
        value = 0.0 if loss is None else float(loss.scalar_value())
        if not math.isfinite(value):
            raise FloatingPointError("the loss is not finite")
        if strength := self.network.config.l2:
            penalty = self.parameters.squared_norm() * (share * strength / 2)
            loss = penalty if loss is None else loss + penalty
        if loss is not None:
            loss.backward()
        return value
