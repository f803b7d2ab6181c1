"""The label scorer against NumPy. `make sanitize` runs this file."""

import numpy as np
import pytest

from bilstm_parser import native
from bilstm_parser.ud.repair import LabelScorer

ROWS, BINS = 9, 4


def scorer_of(random, width, labels):
    shapes = (ROWS, width), (ROWS, width), (3 * width, labels), (labels,), (BINS, labels)
    arrays = [random.normal(size=shape).astype(np.float32) for shape in shapes]
    return LabelScorer(*arrays, random.integers(BINS, size=2 * ROWS - 1))


@pytest.mark.parametrize(("width", "labels"), [(1, 1), (5, 15), (96, 16), (130, 51)])
@pytest.mark.parametrize("arcs", [0, 1, 6, 20])
def test_scores_equal_numpy(kernels, width, labels, arcs):
    random = np.random.default_rng(arcs)
    scorer, (heads, words) = scorer_of(random, width, labels), random.integers(ROWS, size=(2, arcs))
    head, dependent = scorer.head[heads].astype(float), scorer.dependent[words]
    expected = np.hstack([head, dependent, head * dependent]) @ scorer.matrix + scorer.bias
    expected += scorer.distance[scorer.bins[words - heads + ROWS - 1]]
    found = np.empty((arcs, labels), np.float32)
    native.score_labels(scorer, heads, words, found)
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize(("head", "word"), [(-1, 0), (ROWS, ROWS - 1), (1, ROWS), (0, 2), (2, 0)])
def test_an_arc_outside_the_rows_or_the_bins_is_refused(head, word):
    scorer = scorer_of(np.random.default_rng(0), 2, 3)._replace(bins=np.zeros(3, np.int64))
    scores = np.empty((1, 3), np.float32)
    native.score_labels(scorer, np.array([0]), np.array([1]), scores)
    with pytest.raises(ValueError):
        native.score_labels(scorer, np.array([head]), np.array([word]), scores)
