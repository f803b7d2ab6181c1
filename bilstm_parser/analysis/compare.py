"""Whether a difference is more than chance: over seeds for groups, over sentences for two runs."""

import itertools
import logging
import math
import os
import statistics
from collections.abc import Mapping, Sequence

import numpy as np

from bilstm_parser.analysis.evaluation import Evaluation, Output
from bilstm_parser.analysis.systems import flagged
from bilstm_parser.analysis.table import Percent, Row, Table
from bilstm_parser.arrays import Ints
from bilstm_parser.scoring.scorer import METRICS

LEVEL = 0.05
_FEW_SENTENCES = 20
_DRAWS_AT_ONCE = 2_000_000
_TEST_COLUMNS = "first", "second", "difference", "test", "p", "significant", "low", "high"
log = logging.getLogger(__name__)


def compare(
    evaluation: Evaluation,
    groups: Mapping[str, Sequence[Output]],
    samples: int = 10_000,
    seed: int = 1,
) -> list[Table]:
    """The tests between every two groups, then the groups, then their runs."""
    scores = {name: list(map(evaluation.score, runs)) for name, runs in groups.items()}
    means = {name: statistics.fmean(values) for name, values in scores.items()}
    tests: list[Row] = []
    for first, second in itertools.combinations(groups, 2):
        row: Row = {"first": first, "second": second, "difference": means[second] - means[first]}
        interval: Row
        if len(groups[first]) == len(groups[second]) == 1:
            right_first = evaluation.per_sentence(evaluation.right(groups[first][0]))
            right_second = evaluation.per_sentence(evaluation.right(groups[second][0]))
            gains = right_second - right_first
            words = evaluation.per_sentence(evaluation.counted)
            if 0 < (differing := np.count_nonzero(gains)) < _FEW_SENTENCES:
                log.warning(
                    f"{first!r} and {second!r} score differently on only {differing} sentences, "
                    "so the bootstrap's p is too low to trust; compare them on more data"
                )
            p, low, high = paired_bootstrap(gains, words, samples, seed)
            test, interval = "bootstrap", {"low": low, "high": high}
        else:
            _warn_of_few_runs(first, second, len(groups[first]), len(groups[second]))
            test, p = "rank-sum", rank_sum(scores[first], scores[second])
            interval = dict.fromkeys(["low", "high"])
        tests.append(row | {"test": test, "p": p, "significant": p < LEVEL} | interval)
    summaries = [
        {
            "group": name,
            "runs": len(values),
            "mean": Percent(means[name]),
            "sd": statistics.stdev(values) if len(values) > 1 else None,
        }
        for name, values in scores.items()
    ]
    runs = [
        {"group": name, "system": output.name, "score": Percent(score)}
        for name in groups
        for output, score in zip(groups[name], scores[name], strict=True)
    ]
    metric = METRICS[evaluation.metric]
    return [
        Table(
            "tests", f"Differences in {metric}, in points: second minus first", _TEST_COLUMNS, tests
        ),
        Table("groups", f"{metric} by group", tuple(summaries[0]), summaries),
        Table("runs", f"{metric} by run", tuple(runs[0]), runs),
    ]


def group_runs(
    evaluation: Evaluation, paths: Mapping[str, Sequence[str]]
) -> dict[str, list[Output]]:
    """`paths` holds the files of each group, in the order of the outputs."""
    outputs, groups = iter(evaluation.outputs), {}
    for name, own in paths.items():
        if len(set(map(os.path.realpath, own))) < len(own):
            log.warning(f"{name} has a file twice, which counts as two seeds; name each run once")
        runs = list(itertools.islice(outputs, len(own)))
        groups[flagged(name, any(run.reads_gold for run in runs))] = runs
    return groups


def rank_sum(first: Sequence[float], second: Sequence[float]) -> float:
    """The exact two-sided p of Wilcoxon's rank-sum test, which is Mann and Whitney's U test."""
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(first, second, alternative="two-sided", method="exact").pvalue)


def paired_bootstrap(
    gains: Ints, words: Ints, samples: int, seed: int
) -> tuple[float, float, float]:
    """The two-sided p and the 95% interval of a difference in points, by resampling sentences.

    `gains` is how many more words of each sentence the second output has right.
    """
    gains, words = gains[words > 0], words[words > 0]
    random, step = np.random.default_rng(seed), max(1, _DRAWS_AT_ONCE // len(words))
    pieces = []
    for done in range(0, samples, step):
        drawn = random.integers(len(words), size=(min(step, samples - done), len(words)))
        pieces.append(100 * gains[drawn].sum(axis=1) / words[drawn].sum(axis=1))
    differences, observed = np.concatenate(pieces), 100 * gains.sum() / words.sum()
    # Centred on the observed difference, the samples stand for two equally good parsers.
    as_extreme = int((abs(differences - observed) >= abs(observed)).sum())
    low, high = np.percentile(differences, [50 * LEVEL, 100 - 50 * LEVEL]).tolist()
    return (as_extreme + 1) / (samples + 1), low, high


def _warn_of_few_runs(first: str, second: str, ours: int, theirs: int) -> None:
    smallest = 2 / math.comb(ours + theirs, ours)
    if smallest >= LEVEL:
        log.warning(
            f"with {ours} and {theirs} runs, p for {first!r} against {second!r} cannot fall below "
            f"{smallest:.2g}, so no difference can be significant; train at least 4 seeds of each"
        )
