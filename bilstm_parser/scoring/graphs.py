"""ELAS and EULAS, of the IWPT 2020 shared task (Bouma et al. 2020): F1 of the edges in DEPS."""

from collections import Counter

from bilstm_parser.document.sentence import BLANK, DEPS
from bilstm_parser.scoring.alignment import UNALIGNED, Alignment, Stretch
from bilstm_parser.scoring.scorer import universal_label
from bilstm_parser.ud.graphs import deps_items

_NO_NODE = -1


class GraphCounts:
    """Like the official scorer, it leaves out empty nodes with their edges."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, alignment: Alignment) -> None:
        gold, predicted, counts = _edges(alignment.gold), _edges(alignment.predicted), self._counts
        counts["gold"] += sum(map(len, gold.values()))
        counts["predicted"] += sum(map(len, predicted.values()))
        for node, edges in predicted.items():
            for head, label in edges:
                partner = UNALIGNED if head == _NO_NODE else alignment.to_gold[head]
                for gold_head, gold_label in gold.get(alignment.to_gold[node], ()):
                    if gold_head == partner:
                        counts["elas"] += label == gold_label
                        counts["eulas"] += _universal_path(label) == _universal_path(gold_label)

    def f1(self) -> dict[str, float | None]:
        """None unless both sides have graphs."""
        gold, predicted = self._counts["gold"], self._counts["predicted"]
        return {
            name: 200 * self._counts[name] / (gold + predicted) if gold and predicted else None
            for name in ("elas", "eulas")
        }


def _edges(stretch: Stretch) -> dict[int, list[tuple[int, str]]]:
    """The heads and labels of each node that has any."""
    found = {}
    for _, nodes in stretch.nodes():
        for node in nodes:
            if (cell := stretch.words[node][DEPS]) != BLANK:
                found[node] = [(_node(head, nodes), label) for head, label in deps_items(cell)]
    return found


def _node(head: int, nodes: range) -> int:
    if head > len(nodes):
        return _NO_NODE
    return nodes[head - 1] if head else 0


def _universal_path(label: str) -> list[str]:
    """Where empty nodes were collapsed, a label is a path such as conj:and>obj."""
    return list(map(universal_label, label.split(">")))
