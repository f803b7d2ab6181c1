"""Whether a parser's confidence can be believed, and how well it finds the errors."""

import numpy as np

from bilstm_parser.analysis.evaluation import Evaluation, Output
from bilstm_parser.analysis.subjects import Subjects
from bilstm_parser.analysis.table import Percent, Row, Table, percent
from bilstm_parser.arrays import Bools
from bilstm_parser.document.probabilities import key_for, read_probabilities

_BINS = 10
_CHECKED = (5, 10, 20, 30, 40, 50, 75, 100)  # percent of the words
_FIFTH = 20


def calibration(subjects: Subjects) -> list[Table]:
    """A summary, equally wide bins of confidence, and the errors among the least sure words."""
    assert subjects.metric
    gold, key = subjects.gold, key_for(subjects.metric)
    outputs, probabilities = [], []
    for system in subjects.systems:
        parsed = list(system.predictions(gold, subjects.reader, subjects.tags, confidence=True))
        outputs.append(Output.judge(system.name, gold, parsed))
        probabilities.append(np.concatenate([read_probabilities(one, key) for one in parsed]))
    evaluation = Evaluation(gold, outputs, subjects.metric, subjects.punctuation)
    summary, bins, review = [], [], []
    for output, all_words in zip(evaluation.outputs, probabilities, strict=True):
        sure, right = all_words[evaluation.counted], evaluation.right(output)[evaluation.counted]
        own_bins, own_review = _bins(output.name, sure, right), _review(output.name, sure, right)
        gaps = (row["words"] * abs(row["confidence"] - row["score"]) for row in own_bins)
        summary.append(
            {
                "system": output.name,
                "words": len(sure),
                "score": Percent(evaluation.score(output)),
                "confidence": Percent(100 * sure.mean()),
                "calibration_error": Percent(sum(gaps) / len(sure)),
                "errors_in_lowest_fifth": own_review[_CHECKED.index(_FIFTH)]["errors"],
            }
        )
        bins += own_bins
        review += own_review
    tables = (
        ("confidence", "Confidence against accuracy", summary),
        ("reliability", "Accuracy by confidence", bins),
        ("review", "Errors among the least confident words", review),
    )
    return [Table(name, title, tuple(rows[0]), rows) for name, title, rows in tables]


def _bins(system: str, sure: np.ndarray, right: Bools) -> list[Row]:
    places = np.minimum(sure * _BINS, _BINS - 1).astype(np.int64)
    return [
        {
            "system": system,
            "bin": f"{100 * place // _BINS}-{100 * (place + 1) // _BINS}",
            "words": int((places == place).sum()),
            "confidence": Percent(100 * sure[places == place].mean()),
            "score": Percent(100 * right[places == place].mean()),
        }
        for place in np.unique(places).tolist()
    ]


def _review(system: str, sure: np.ndarray, right: Bools) -> list[Row]:
    wrong = ~right[np.argsort(sure, kind="stable")]
    counts = [len(sure) * share // 100 for share in _CHECKED]
    return [
        {
            "system": system,
            "checked": share,
            "words": count,
            "errors": percent(int(wrong[:count].sum()), int(wrong.sum())),
        }
        for share, count in zip(_CHECKED, counts, strict=True)
    ]
