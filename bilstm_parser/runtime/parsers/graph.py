"""The graph-based parsers: score all arcs or sibling parts, decode, then label."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bilstm_parser import decoders
from bilstm_parser.arrays import NONE, Floats, Ints, Layout
from bilstm_parser.config import GraphConfig
from bilstm_parser.decoders.completion import complete, complete_siblings
from bilstm_parser.document.trees import inner_siblings
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.layers.mlp import ProjectedMlp, mlp_specs
from bilstm_parser.runtime.weights import Specs, Weights, matrix, table
from bilstm_parser.transitions.system import Trees
from bilstm_parser.vocabulary.vocabulary import Vocabulary


class PartSlot(NamedTuple):
    role: str  # h, d or s
    offset: int


@dataclass(frozen=True)
class PartScorer:
    mlp: ProjectedMlp
    distances: Floats | None  # projected, for d - h from -reach to reach

    def scores(self, rows: Ints, offsets: Ints) -> Floats:
        if self.distances is None:
            return self.mlp.scores(rows)
        return self.mlp.scores(rows, self.distances[offsets + len(self.distances) // 2])


class GraphNetwork(BilstmNetwork[GraphConfig]):
    batch_rows = 2048

    def __init__(self, config: GraphConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        around = [
            PartSlot(name[0], sign * int(name[-1]))
            for name in config.surface
            if "±" in name
            for sign in (-1, 1)
        ]
        labeller = [PartSlot("h", 0), PartSlot("d", 0), *around]
        self.slots = {"arcs": labeller + [PartSlot("s", 0)] * config.siblings, "labels": labeller}
        self.signed = "signed-dist" in config.surface
        self.has_distance = self.signed or "dist" in config.surface

    def specs(self) -> Specs:
        specs, hidden = super().specs(), self.config.hidden_dim
        for name, outputs in (("arcs", 1), ("labels", len(self.vocabulary.labels))):
            specs |= mlp_specs(name, len(self.slots[name]), self.width, hidden, outputs)
            if self.has_distance:
                specs[f"{name}.distance"] = matrix(self.width, hidden)
        if self.has_distance:
            specs["distances"] = table((1 + self.signed) * self.width + 1, self.width)
        return specs

    def large_matrices(self) -> list[str]:
        return super().large_matrices() + [f"{name}.slots" for name in self.slots]

    def parse(self, weights: Weights, batch: Batch, beam: int) -> Trees:
        layout, words = batch.layout, batch.layout.word_rows
        vectors = self.encode(weights, batch, self.reading(layout))
        heads = self.tree_search(self.scorer(weights, "arcs", vectors, layout), batch).decode(batch)
        scores = self.scorer(weights, "labels", vectors, layout).scores(
            self.slot_rows("labels", layout, words, heads[words]),
            layout.node_of[words] - heads[words],
        )
        labels = np.full(layout.size, NONE, np.int64)
        labels[words] = self.vocabulary.best_labels(scores, heads[words])
        return heads, labels

    def scorer(self, weights: Weights, name: str, vectors: Floats, layout: Layout) -> PartScorer:
        distances = None
        if self.has_distance:
            distances = (
                weights["distances"][self.distance_ids(layout)] @ weights[f"{name}.distance"]
            )
        return PartScorer(ProjectedMlp.project(weights, name, vectors), distances)

    def distance_ids(self, layout: Layout) -> Ints:
        """The embedding row for each d - h that the batch can hold, from the lowest up."""
        reach = int(layout.lengths.max())
        capped = np.clip(np.arange(-reach, reach + 1), -self.width, self.width)
        return capped + self.width if self.signed else abs(capped)

    def slot_rows(
        self, name: str, layout: Layout, words: Ints, heads: Ints, siblings: Ints | None = None
    ) -> Ints:
        """[part, slot] for the parts that give the rows `words` these head and sibling nodes."""
        starts = layout.start_of[words]
        roles = {"d": words, "h": starts + heads}
        if siblings is not None:
            roles["s"] = starts + siblings
        columns = [layout.neighbours(roles[role], offset) for role, offset in self.slots[name]]
        return np.stack(columns, axis=1)

    def siblings(self, layout: Layout, heads: Ints) -> Ints:
        """The sibling in each word's part. A first-order part has none, so it gets the head."""
        if not self.config.siblings:
            return heads
        return np.concatenate([inner_siblings(heads[span].tolist()) for span in layout.spans()])

    def tree_search(self, scorer: PartScorer, batch: Batch) -> "TreeSearch":
        return TreeSearch(self, scorer, batch.layout)

    def projections(self, scorer: PartScorer, layout: Layout) -> Iterator[decoders.Projections]:
        """For each sentence. Neighbours depend on one word alone, so they fold into its role."""
        rows, sums = np.arange(layout.size), {}
        for role in {slot.role for slot in self.slots["arcs"]}:
            own = {i: slot.offset for i, slot in enumerate(self.slots["arcs"]) if slot.role == role}
            neighbours = np.stack([layout.neighbours(rows, step) for step in own.values()], axis=1)
            sums[role] = scorer.mlp.sums(neighbours, np.array(list(own)))
        sums["h"] += scorer.mlp.bias
        output, distances = scorer.mlp.output.reshape(-1), None
        for span, length in zip(layout.spans(), layout.lengths.tolist(), strict=True):
            if scorer.distances is not None:
                middle = len(scorer.distances) // 2
                distances = scorer.distances[middle - length : middle + length + 1]
            siblings = sums["s"][span] if "s" in sums else None
            yield decoders.Projections(
                sums["h"][span], sums["d"][span], output, siblings, distances
            )


@dataclass(frozen=True)
class TreeSearch:
    network: GraphNetwork
    scorer: PartScorer
    layout: Layout

    def decode(self, batch: Batch, gold_siblings: Ints | None = None) -> Ints:
        """The best heads that keep `batch.fixed`.

        With `gold_siblings`, parts outside the gold tree score 1 more.
        """
        network, layout, config = self.network, self.layout, self.network.config
        single_root = network.vocabulary.single_root
        rules = single_root, decoders.CROSSING_COSTS[config.decoder]
        keeps, trees = (batch.fixed != NONE).any(), []
        projections = network.projections(self.scorer, layout)
        for span, parts in zip(layout.spans(), projections, strict=True):
            if config.siblings and keeps:
                trees.append(complete_siblings(parts, batch.fixed[span], single_root))
            elif config.siblings:
                gold = None if gold_siblings is None else (batch.heads[span], gold_siblings[span])
                trees.append(decoders.sibling_eisner(parts, single_root, gold))
            elif keeps:
                trees.append(complete(self.arc_scores(parts, span), batch.fixed[span], *rules))
            else:
                scores = self.arc_scores(parts, span)
                if gold_siblings is not None:
                    scores[batch.heads[span][1:], layout.node_of[span][1:]] -= 1
                trees.append(decoders.best_tree(scores, *rules))
        return np.concatenate(trees)

    def arc_scores(self, parts: decoders.Projections, span: slice) -> Floats:
        """[head, dependent], for the sentence in these rows."""
        return decoders.score_arcs(parts)

    def rows(self, words: Ints, heads: Ints, siblings: Ints | None = None) -> Ints:
        """[part, slot]: the outputs of the reading that score these parts."""
        return self.network.slot_rows("arcs", self.layout, words, heads, siblings)
