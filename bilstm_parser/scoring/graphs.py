"""ELAS and EULAS, of the IWPT 2020 shared task (Bouma et al. 2020): F1 of the edges in DEPS."""

from collections import Counter

import numpy as np

from bilstm_parser.arrays import where
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPS
from bilstm_parser.scoring.alignment import UNALIGNED, Alignment
from bilstm_parser.scoring.scorer import universal_label
from bilstm_parser.ud.graphs import Edges, Groups, deps_items

_NO_NODE = -1


class GraphCounts:
    """Like the official scorer, it leaves out empty nodes with their edges."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, alignment: Alignment) -> None:
        gold, predicted = _edges(alignment.gold.document), _edges(alignment.predicted.document)
        self._counts.update(gold=len(gold.heads), predicted=len(predicted.heads))
        to_gold = np.append(alignment.to_gold, UNALIGNED)  # the last is for _NO_NODE
        dependents = to_gold[predicted.dependents].clip(0)  # ROOT has no edges to match
        theirs, ours = Groups(gold.dependents, alignment.gold.document.size + 1).pairs(dependents)
        attached = where(to_gold[predicted.heads[theirs]] == gold.heads[ours])
        values = gold.labels.values + predicted.labels.values
        our_labels = gold.labels.places[ours[attached]]
        their_labels = predicted.labels.places[theirs[attached]] + len(gold.labels.values)
        for name, labels in ("elas", values), ("eulas", list(map(_universal_path, values))):
            numbers = Column.of(labels).places
            self._counts[name] += int((numbers[our_labels] == numbers[their_labels]).sum())

    def f1(self) -> dict[str, float | None]:
        """None unless both sides have graphs."""
        gold, predicted = self._counts["gold"], self._counts["predicted"]
        return {
            name: 200 * self._counts[name] / (gold + predicted) if gold and predicted else None
            for name in ("elas", "eulas")
        }


def _edges(document: Document) -> Edges:
    """Between the nodes of a stretch."""
    cells, places = document.read(DEPS)
    items = [(n, *item) for n, cell in enumerate(cells) for item in deps_items(cell)]
    owners, heads = (np.array([item[part] for item in items], np.int64) for part in (0, 1))
    words, chosen = Groups(owners, len(cells)).pairs(places)
    heads = heads[chosen]
    nodes = heads + (heads > 0) * document.for_words(document.first_words)[words]
    nodes[heads > document.for_words(document.lengths)[words]] = _NO_NODE
    return Edges(nodes, words + 1, Column.of([item[2] for item in items]).select(chosen))


def _universal_path(label: str) -> str:
    """Where empty nodes were collapsed, a label is a path such as conj:and>obj."""
    return ">".join(map(universal_label, label.split(">")))
