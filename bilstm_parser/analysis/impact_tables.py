"""Impact averaged by group (Figures 4 and 5 of Falenska & Kuhn 2019), or in one sentence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from bilstm_parser.analysis import impact
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.impact import Impacts
from bilstm_parser.analysis.positions import FARTHEST, OTHER, RELATIONS
from bilstm_parser.analysis.systems import AnalysedSystem
from bilstm_parser.analysis.table import FEWEST_SAMPLES, Row, Table
from bilstm_parser.document.sentence import FORM, Sentence
from bilstm_parser.errors import ModelError

Treebanks = Sequence[Sequence[Sentence]]
Advance = Callable[[float], None]

_ARCS_SHOWN, _TRANSITIONS_SHOWN = 10, 15  # positions of each kind of decision


class GroupMeans:
    """Every node is a sample of its group's mean; a target counts once towards its frequency."""

    def __init__(self, sentences: Iterable[Impacts]) -> None:
        self.targets = 0
        self.sums: defaultdict[str, float] = defaultdict(float)
        self.samples: Counter[str] = Counter()
        self.occurrences: Counter[str] = Counter()
        for impacts in sentences:
            self._add(impacts)

    def mean(self, group: str) -> float | None:
        return self.sums[group] / self.samples[group] if self.samples[group] else None

    def ranking(self) -> list[str]:
        sizes = self.samples
        return sorted(sizes, key=lambda g: (sizes[g] < FEWEST_SAMPLES, -self.sums[g] / sizes[g]))

    def _add(self, impacts: Impacts) -> None:
        defined = impacts.shares.sum(axis=1) > 0
        self.targets += int(defined.sum())
        for layer in impacts.groups:
            targets, nodes = np.nonzero((layer != "") & defined[:, None])
            names, groups = np.unique(layer[targets, nodes], return_inverse=True)
            sums = np.bincount(groups, impacts.shares[targets, nodes])
            once_each = np.unique(groups * len(layer) + targets) // len(layer)
            for name, total, samples, occurrences in zip(
                names.tolist(), sums, np.bincount(groups), np.bincount(once_each), strict=True
            ):
                self.sums[name] += float(total)
                self.samples[name] += int(samples)
                self.occurrences[name] += int(occurrences)


def obstacle(system: AnalysedSystem) -> str | None:
    for path, model in zip(system.paths, system.models, strict=True):
        cause = impact.obstacle(model) if model else "it is an output, not a model"
        if cause:
            return f"cannot measure impact on {path}: {cause}"
    if len({model.network.system is None for model in system.models if model}) > 1:
        return (
            f"cannot pool {', '.join(system.paths)}: graph and transition parsers have different "
            "positions; give the models in the same order for each treebank"
        )
    return None


def check(systems: Iterable[AnalysedSystem]) -> None:
    for cause in filter(None, map(obstacle, systems)):
        raise ModelError(cause)


def on_vectors(
    systems: Sequence[AnalysedSystem], treebanks: Treebanks, tags: str, advance: Advance
) -> Table:
    rows: list[Row] = []
    for system in systems:
        means = GroupMeans(_measure(system, treebanks, "vectors", tags, advance))
        rows += [
            {
                "system": system.name,
                "distance": distance,
                "relation": relation,
                "impact": means.mean(f"{relation} {distance}"),
                "samples": means.samples[f"{relation} {distance}"],
            }
            for distance in range(-FARTHEST, FARTHEST + 1)
            for relation in (*RELATIONS.values(), OTHER)
        ]
    title = "Impact (%) on a word's BiLSTM vector; a positive distance is to its left"
    return Table("vectors", title, tuple(rows[0]), rows, across=("relation",))


def on_decisions(
    systems: Sequence[AnalysedSystem], treebanks: Treebanks, tags: str, advance: Advance
) -> Table:
    rows: list[Row] = []
    brief = {}
    for system in systems:
        has_transitions = any(model and model.network.system for model in system.models)
        brief[system.name] = _TRANSITIONS_SHOWN if has_transitions else _ARCS_SHOWN
        means = GroupMeans(_measure(system, treebanks, "decisions", tags, advance))
        if not means.targets:
            raise ModelError(f"no decision of {system.paths[0]} has a gradient; train it anew")
        rows += [
            {
                "system": system.name,
                "position": position,
                "impact": means.mean(position),
                "samples": means.samples[position],
                "decisions": means.occurrences[position],
                "frequency": 100 * means.occurrences[position] / means.targets,
            }
            for position in means.ranking()
        ]
    columns = "system", "position", "impact", "samples", "decisions", "frequency"
    title = "Impact (%) on decisions, and the decisions (count, %) that have each position"
    return Table("decisions", title, columns, rows, brief=brief)


def in_sentence(
    systems: Sequence[AnalysedSystem], gold: Gold, index: int, on: str, tags: str, advance: Advance
) -> Table:
    sentence = gold.sentences[index]
    treebanks = gold.alone(index)
    sources = list(enumerate(sentence.column(FORM), 1))
    if on == "decisions":
        sources.insert(0, (0, "ROOT"))
    rows = [
        {
            "system": system.name,
            "step": step,
            "target": target,
            "node": node,
            "form": form,
            "impact": float(shares[node]) if shares.any() else None,
        }
        for system in systems
        for impacts in _measure(system, treebanks, on, tags, advance)
        for step, (target, shares) in enumerate(
            zip(impacts.targets, impacts.shares, strict=True), 1
        )
        for node, form in sources
    ]
    title = f"Impact (%) of each word on the {on} of sentence {gold.ids[index]}"
    return Table("sentence", title, tuple(rows[0]), rows, across=("node", "form"))


def _measure(
    system: AnalysedSystem, treebanks: Treebanks, on: str, tags: str, advance: Advance
) -> Iterator[Impacts]:
    for model, sentences in zip(system.models, treebanks, strict=True):
        if model and sentences:
            yield from impact.measure(model, sentences, on, tags, advance)
