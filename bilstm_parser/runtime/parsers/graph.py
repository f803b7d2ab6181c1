"""The graph-based parsers: score all arcs or sibling parts, decode, then label."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bilstm_parser import decoders
from bilstm_parser.arrays import NONE, Floats, Ints, Layout, rows_of
from bilstm_parser.config import GraphConfig
from bilstm_parser.decoders.completion import complete, complete_siblings
from bilstm_parser.runtime import ablation
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.layers.mlp import ProjectedMlp, mlp_specs
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.weights import Specs, Weights, matrix, table
from bilstm_parser.transitions.system import Trees
from bilstm_parser.treebank.trees import inner_siblings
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
        reading = self.reading(layout)
        vectors = self.encode(weights, batch, reading)
        deleted = self.deletions(batch, self.ablation_random())
        heads = self.decode(self.scorer(weights, "arcs", vectors, layout), batch, reading, deleted)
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

    def deletions(self, batch: Batch, random: "np.random.Generator | None") -> Ints | None:
        """[dependent's row, head node]: the row that an ablated model deletes for each arc."""
        if not self.config.ablated or random is None:
            return None
        deleted = np.full((batch.layout.size, batch.layout.lengths.max() + 1), NONE, np.int64)
        for span in batch.layout.spans():
            gold = batch.heads[span]
            dependents, heads = np.divmod(np.arange(len(gold) ** 2), len(gold))
            candidates = ablation.graph_candidates(self.config.ablate, gold, heads, dependents)
            nodes = ablation.draw(candidates, random).reshape(len(gold), -1)
            deleted[span, : len(gold)] = rows_of(nodes, span.start)
        return deleted

    def decode(
        self,
        scorer: PartScorer,
        batch: Batch,
        reading: Reading,
        deleted: Ints | None,
        gold_siblings: Ints | None = None,
    ) -> Ints:
        """The best heads that keep `batch.fixed`.

        With `gold_siblings`, parts outside the gold tree score 1 more.
        """
        layout, single_root = batch.layout, self.vocabulary.single_root
        rules = single_root, decoders.CROSSING_COSTS[self.config.decoder]
        keeps, trees = (batch.fixed != NONE).any(), []
        for span, parts in zip(layout.spans(), self.projections(scorer, layout), strict=True):
            if self.config.siblings and keeps:
                trees.append(complete_siblings(parts, batch.fixed[span], single_root))
            elif self.config.siblings:
                gold = None if gold_siblings is None else (batch.heads[span], gold_siblings[span])
                trees.append(decoders.sibling_eisner(parts, single_root, gold))
            elif keeps:
                trees.append(complete(decoders.score_arcs(parts), batch.fixed[span], *rules))
            else:
                if deleted is None:
                    scores = decoders.score_arcs(parts)
                else:
                    scores = self._ablated_scores(scorer, reading, deleted, span)
                if gold_siblings is not None:
                    scores[batch.heads[span][1:], layout.node_of[span][1:]] -= 1
                trees.append(decoders.best_tree(scores, *rules))
        return np.concatenate(trees)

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

    def _ablated_scores(
        self, scorer: PartScorer, reading: Reading, deleted: Ints, span: slice
    ) -> Floats:
        nodes = span.stop - span.start
        heads, dependents = np.divmod(np.arange(nodes**2), nodes)
        words = span.start + dependents
        rows = self.slot_rows("arcs", reading.layout, words, heads)
        scores = scorer.scores(reading.locate(rows, deleted[words, heads]), dependents - heads)
        return scores.reshape(nodes, nodes)
