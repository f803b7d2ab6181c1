"""The graph-based parsers: a hinge for each word whose decoded part is not its gold part."""

from dataclasses import replace

import numpy as np

from bilstm_parser.arrays import NONE, Ints, Layout
from bilstm_parser.models.backend import Expression, columns, product, values
from bilstm_parser.models.encoder import encode
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import hinge, multiclass_hinge, total
from bilstm_parser.models.mlp import SlotMlp
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.graph import GraphNetwork, PartScorer
from bilstm_parser.runtime.reading import Reading


class PartMlp:
    """The MLP `arcs` or `labels` on one batch."""

    def __init__(
        self,
        network: GraphNetwork,
        parameters: Parameters,
        name: str,
        vectors: Expression,
        layout: Layout,
    ) -> None:
        self.mlp = SlotMlp(parameters, name, vectors)
        self.reach = int(layout.lengths.max())
        self.distances = None
        if network.has_distance:
            embedded = parameters.look_up("distances", network.distance_ids(layout))
            self.distances = product(parameters[f"{name}.distance"], embedded)

    def scores(self, rows: Ints, offsets: Ints) -> Expression:
        """A column for each part; `offsets` is d - h."""
        if self.distances is None:
            return self.mlp.scores(rows)
        return self.mlp.scores(rows, columns(self.distances, offsets + self.reach))

    def detached(self) -> PartScorer:
        distances = None if self.distances is None else values(self.distances)
        return PartScorer(self.mlp.detached(), distances)


class GraphLearner(Learner[GraphNetwork]):
    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        network, parameters = self.network, self.parameters
        deleted = network.deletions(batch, random)
        reading = Reading(batch.layout, network.root_last, deleted)
        vectors = encode(network, parameters, parameters.embed(batch), reading)
        arcs, labels = (
            PartMlp(network, parameters, name, vectors, batch.layout) for name in ("arcs", "labels")
        )
        return total(self._arc_loss(arcs, batch, reading, deleted), self._label_loss(labels, batch))

    def _arc_loss(
        self, arcs: PartMlp, batch: Batch, reading: Reading, deleted: Ints | None
    ) -> Expression | None:
        network, layout = self.network, batch.layout
        scorer, annotated = arcs.detached(), batch.heads != NONE
        if not annotated[layout.word_rows].all():
            # The best completion of a partial tree supplies the siblings of its gold parts.
            completed = network.decode(scorer, replace(batch, fixed=batch.heads), reading, None)
            batch = replace(batch, heads=np.where(annotated, batch.heads, completed))
        gold_siblings = network.siblings(layout, batch.heads)
        costs = gold_siblings if network.config.cost_augmented else None
        heads = network.decode(scorer, batch, reading, deleted, costs)
        siblings = network.siblings(layout, heads)
        words = np.flatnonzero(annotated & ((heads != batch.heads) | (siblings != gold_siblings)))
        if not len(words):
            return None

        def scores(heads: Ints, siblings: Ints) -> Expression:
            rows = network.slot_rows("arcs", layout, words, heads[words], siblings[words])
            rows = reading.locate(rows, None if deleted is None else deleted[words, heads[words]])
            return arcs.scores(rows, layout.node_of[words] - heads[words])

        return hinge(scores(batch.heads, gold_siblings), scores(heads, siblings))

    def _label_loss(self, labels: PartMlp, batch: Batch) -> Expression | None:
        layout, words = batch.layout, np.flatnonzero((batch.heads != NONE) & (batch.labels != NONE))
        if not len(words):
            return None
        rows = self.network.slot_rows("labels", layout, words, batch.heads[words])
        scores = labels.scores(rows, layout.node_of[words] - batch.heads[words])
        any_label = np.ones((len(words), len(self.network.vocabulary.labels)), bool)
        return multiclass_hinge(scores, batch.labels[words], any_label)
