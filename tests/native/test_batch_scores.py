"""The kernels that take a whole batch of scores, against NumPy. `make sanitize` runs this file."""

import numpy as np
import pytest

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Layout
from bilstm_parser.decoders import best_tree
from bilstm_parser.runtime.arc_scores import ArcScores
from bilstm_parser.runtime.calibration import Choices

ONE = np.array([1])


def floats(random, *shape):
    return random.normal(size=shape).astype(np.float32)


def zeros(*shape):
    return np.zeros(shape, np.float32)


def random_scores(random):
    layout = Layout(random.integers(1, 20, random.integers(1, 9)))
    return ArcScores(layout, floats(random, np.square(layout.lengths + 1).sum()))


@pytest.mark.parametrize("width", [1, 9, 96])
def test_biaffine_scores_equal_numpy(kernels, width):
    random = np.random.default_rng(width)
    for _ in range(10):
        found = random_scores(random)
        layout, reach = found.layout, found.layout.lengths.max()
        parts = [floats(random, layout.size, size) for size in (width, width, 4, 4)]
        bins = random.integers(4, size=2 * reach + 1)
        native.score_biaffine(*parts, bins, layout.lengths, found.values)
        for scores, span in zip(found, layout.spans(), strict=True):
            head, dependent, by_head, by_dependent = (part[span] for part in parts)
            h, d = np.indices(scores.shape)
            own = bins[d - h + reach]
            expected = head @ dependent.T + by_head[h, own] + by_dependent[d, own]
            np.testing.assert_allclose(scores, expected, atol=3e-5)


@pytest.mark.parametrize("seed", range(5))
def test_a_batch_has_the_trees_and_options_of_its_sentences(seed):
    batch = random_scores(np.random.default_rng(seed))
    free = np.full(batch.layout.size, NONE)
    trees = np.concatenate([best_tree(scores, True, 1.5) for scores in batch])
    np.testing.assert_array_equal(batch.best_trees(free, True, 1.5), trees)
    options = [np.where(np.eye(len(own)), -np.inf, own).T[1:].reshape(-1) for own in batch]
    np.testing.assert_array_equal(batch.head_options(free, True), np.concatenate(options))


@pytest.mark.parametrize("log_temperature", [-1, 0, 2])
def test_probabilities_equal_numpy(kernels, log_temperature):
    random = np.random.default_rng(0)
    sizes = random.integers(1, 60, 300)
    decisions = [3 * floats(random, size) for size in sizes]
    for scores in decisions:
        scores[1::5] = -np.inf
    chosen = random.integers(sizes)
    odds = [np.exp(scores.astype(float) / np.exp(log_temperature)) for scores in decisions]
    expected = [own[choice] / own.sum() for own, choice in zip(odds, chosen, strict=True)]
    found = Choices(np.concatenate(decisions), sizes, chosen).probabilities(log_temperature)
    np.testing.assert_allclose(found, expected, rtol=2e-5)


@pytest.mark.parametrize("log_temperature", [np.nan, -np.inf, 0, 1e9])
def test_any_scores_give_probabilities(kernels, log_temperature):
    random = np.random.default_rng(0)
    sizes = random.integers(1, 20, 500)
    scores = random.choice(np.float32([np.nan, np.inf, -np.inf, 3e38, -3e38, 0, 1]), sizes.sum())
    found = Choices(scores, sizes, random.integers(sizes)).probabilities(log_temperature)
    assert ((found >= 0) & (found <= 1)).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: native.score_biaffine(*zeros(4, 2, 3), np.array([0, 3, 0]), ONE, zeros(4)),
        lambda: native.score_biaffine(*zeros(4, 2, 3), np.array([0, 0]), ONE, zeros(4)),
        lambda: native.score_biaffine(*zeros(4, 2, 3), np.array([0, 0, 0]), ONE, zeros(3)),
        lambda: native.best_trees(zeros(0), -ONE, True, 0, ONE[:0]),
        lambda: native.best_trees(zeros(4), ONE, True, 0, ONE.copy()),
        lambda: native.head_options(zeros(4), ONE, zeros(1)),
        lambda: native.head_options(zeros(4), ONE << 62, zeros(2)),
        lambda: native.choice_probabilities(zeros(1), ONE, ONE, 1, zeros(1)),
        lambda: native.choice_probabilities(zeros(1), 2 * ONE, ONE, 1, zeros(1)),
        lambda: native.choice_probabilities(zeros(2), 2 * ONE, ONE, -1, zeros(1)),
    ],
)
def test_wrong_arrays_are_refused(call):
    with pytest.raises(ValueError):
        call()
