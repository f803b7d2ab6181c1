"""Recall and precision by arc length (Figures 2 and 7 of Falenska & Kuhn 2019)."""

import numpy as np

from bilstm_parser.analysis.evaluation import Evaluation
from bilstm_parser.analysis.table import Table, percent
from bilstm_parser.arrays import Ints

_LONGEST = 15
_BINS = ["root", *map(str, range(1, _LONGEST)), f"{_LONGEST}+"]


def by_length(evaluation: Evaluation) -> Table:
    def bins(heads: Ints) -> list[int]:
        lengths = abs(heads - evaluation.gold.nodes).clip(1, _LONGEST)  # a loop has length 0
        return np.where(heads == 0, 0, lengths).tolist()

    gold = evaluation.count(bins(evaluation.gold.heads))
    rows = []
    for output in evaluation.outputs:
        own = bins(output.heads)
        predicted, right = evaluation.count(own), evaluation.count(own, evaluation.right(output))
        rows += [
            {
                "length": name,
                "gold": gold[index],
                "system": output.name,
                "predicted": predicted[index],
                "recall": percent(right[index], gold[index]),
                "precision": percent(right[index], predicted[index]),
            }
            for index, name in enumerate(_BINS)
        ]
    title = "Recall and precision by arc length"
    return Table("length", title, tuple(rows[0]), rows, across=("system",))
