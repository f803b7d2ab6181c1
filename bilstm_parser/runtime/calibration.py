"""How likely a choice is to be right: a softmax whose temperature is fitted on the dev set."""

import math
from dataclasses import dataclass

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Bools, Floats, Ints

_LOG_TEMPERATURES = np.linspace(-0.7, 1.4, 43)
_SURPRISE_LIMIT = 1e-4  # so that a few errors in the gold trees cannot decide the fit


@dataclass(frozen=True)
class Choices:
    """Decisions with the scores of their options end to end; a barred option has -inf."""

    scores: Floats
    sizes: Ints
    chosen: Ints  # counted within each decision

    def probabilities(self, log_temperature: float) -> Floats:
        sharpness = math.exp(-np.nan_to_num(log_temperature).clip(-10, 10))
        found = np.empty(len(self.sizes), np.float32)
        native.choice_probabilities(self.scores, self.sizes, self.chosen, sharpness, found)
        return found

    def log_losses(self, right: Bools, judged: Bools) -> np.ndarray:
        """At each candidate temperature, of predicting whether the judged choices are right."""
        found = np.array([self.probabilities(value)[judged] for value in _LOG_TEMPERATURES])
        outcomes = np.where(right[judged], found, 1 - found)
        return np.asarray(-np.log(np.maximum(outcomes, _SURPRISE_LIMIT)).sum(axis=1, dtype=float))


def best_log_temperature(log_losses: np.ndarray) -> float:
    """Without evidence, 0: the model's own probabilities."""
    return float(_LOG_TEMPERATURES[log_losses.argmin()]) if np.ptp(log_losses) else 0.0
