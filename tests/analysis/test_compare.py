import itertools

import numpy as np
import pytest
from scipy import stats

from bilstm_parser.analysis.compare import paired_bootstrap, rank_sum

from support import bparse, sentence_of


@pytest.fixture
def runs(write):
    """Files in which the given numbers of 20 words are right."""
    write("gold", *[sentence_of([0])] * 20)

    def runs(name, *scores):
        right, wrong = sentence_of([0]), sentence_of([0], ["other"])
        return [write(f"{name}-{n}.conllu", *[right] * n, *[wrong] * (20 - n)) for n in scores]

    return runs


@pytest.mark.parametrize("sizes", [(1, 4), (3, 3), (4, 4), (6, 6), (5, 8)])
def test_rank_sum_equals_enumeration(sizes):
    random = np.random.default_rng(sum(sizes))
    first, second = random.normal(size=sizes[0]), random.normal(1, size=sizes[1])
    ranks = np.argsort(np.argsort([*first, *second]))
    middle = sizes[0] * ranks.mean()
    sums = np.array([sum(chosen) for chosen in itertools.combinations(ranks, sizes[0])])
    enumerated = (abs(sums - middle) >= abs(ranks[: sizes[0]].sum() - middle)).mean()
    assert rank_sum(first, second) == pytest.approx(enumerated)


@pytest.mark.parametrize(
    ("first", "second", "p"),
    [
        ([1, 2, 3], [4, 5, 6], 2 / 20),  # one order in 20 is so extreme, on each side
        ([1, 2, 3, 5], [4, 6, 7, 8], 4 / 70),  # and here two in 70
        ([1, 4], [2, 3], 1),
        ([5, 5, 5, 5], [5, 5, 5, 5], 1),
    ],
)
def test_rank_sum_of_worked_examples(first, second, p):
    assert rank_sum(first, second) == rank_sum(second, first) == pytest.approx(p)


def test_groups_of_runs(runs, analyze):
    result = analyze("compare", "gold", *runs("a", 2, 3, 4, 7), "vs", *runs("b", 8, 9, 10, 13))
    assert result["groups"] == [
        {"group": "a", "runs": 4, "mean": 20, "sd": pytest.approx((350 / 3) ** 0.5)},
        {"group": "b", "runs": 4, "mean": 50, "sd": pytest.approx((350 / 3) ** 0.5)},
    ]
    (test,) = result["tests"]
    assert (test["test"], test["difference"], test["significant"]) == ("rank-sum", 30, True)
    assert test["p"] == pytest.approx(2 / 70)


@pytest.mark.parametrize(("count", "warned"), [(3, True), (4, False)])
def test_too_few_seeds_get_a_warning(runs, count, warned):
    groups = *runs("a", *range(count)), "vs", *runs("b", *range(9, 9 + count))
    stderr = bparse("analyze", "compare", "gold", *groups).stderr
    assert ("cannot fall below 0.1," in stderr) == bool(stderr) == warned


def test_single_outputs_get_a_seeded_bootstrap(runs, analyze):
    files = "gold", *runs("a", 2, 18), *runs("b", 2)
    tests = analyze("compare", *files)["tests"]
    assert tests == analyze("compare", *files)["tests"]
    assert {test["test"] for test in tests} == {"bootstrap"}
    better, same, worse = tests
    assert better["significant"] and better["low"] < better["difference"] == 80 < better["high"]
    assert (same["p"], same["low"], same["high"]) == (1, 0, 0)
    assert worse["high"] < 0


def test_bootstrap_approaches_the_paired_t_test():
    gains = np.random.default_rng(3).integers(-3, 4, size=400)
    gains[:8] = 3
    p, low, high = paired_bootstrap(gains, np.full(400, 10), samples=20_000, seed=0)
    expected = stats.ttest_1samp(10 * gains, 0)
    assert p == pytest.approx(expected.pvalue, abs=0.02)
    assert (low, high) == pytest.approx(tuple(expected.confidence_interval()), abs=0.1)
