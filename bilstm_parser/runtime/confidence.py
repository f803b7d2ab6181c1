"""How likely a choice is to be right: a softmax whose temperature is fitted on the dev set."""

from dataclasses import dataclass

import numpy as np

from bilstm_parser.arrays import Bools, Floats, Ints

_LOG_TEMPERATURES = np.linspace(-0.7, 1.4, 43)
_LARGEST_SCORE = 1e30
_SURPRISE_LIMIT = 1e-4  # so that a few errors in the gold trees cannot decide the fit


@dataclass(frozen=True)
class Choices:
    """Decisions with the scores of their options end to end; a barred option has -inf."""

    scores: Floats
    sizes: Ints
    chosen: Ints  # counted within each decision

    def probabilities(self, log_temperature: float) -> Floats:
        starts = np.cumsum(self.sizes) - self.sizes
        scores = np.nan_to_num(self.scores).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        scores -= np.repeat(np.maximum.reduceat(scores, starts), self.sizes)
        scores *= np.float32(np.exp(-np.clip(log_temperature, -10, 10)))
        odds = np.exp(scores, out=scores)
        return odds[starts + self.chosen] / np.add.reduceat(odds, starts)

    def log_losses(self, right: Bools, judged: Bools) -> np.ndarray:
        """At each candidate temperature, of predicting whether the judged choices are right."""
        found = np.array([self.probabilities(value)[judged] for value in _LOG_TEMPERATURES])
        outcomes = np.where(right[judged], found, 1 - found)
        return np.asarray(-np.log(np.maximum(outcomes, _SURPRISE_LIMIT)).sum(axis=1, dtype=float))


def best_log_temperature(log_losses: np.ndarray) -> float:
    """Without evidence, 0: the model's own probabilities."""
    return float(_LOG_TEMPERATURES[log_losses.argmin()]) if np.ptp(log_losses) else 0.0
