"""The graph-based parsers: a hinge for each word whose decoded part is not its gold part."""

from dataclasses import replace

import numpy as np

from bilstm_parser.arrays import NONE, Ints, Layout
from bilstm_parser.models.backend import Expression, columns, product, values
from bilstm_parser.models.encoder import Dropout, encode
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import hinge, multiclass_hinge, total
from bilstm_parser.models.mlp import SlotMlp
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.parsers.graph import GraphNetwork, PartScorer, TreeSearch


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
        arcs, labels = self._mlps(batch, self.network.reading(batch.layout))
        rows, offsets = self._errors(self.network.tree_search(arcs.detached(), batch), batch)
        return total(self._arc_loss(arcs, rows, offsets), self._label_loss(labels, batch))

    def _mlps(self, batch: Batch, reading: Reading) -> list[PartMlp]:
        network, parameters = self.network, self.parameters
        dropout = Dropout.everywhere(network.config.lstm_dropout)
        vectors = encode(network, parameters, parameters.embed(batch), reading, dropout)
        return [PartMlp(network, parameters, name, vectors, batch.layout) for name in network.slots]

    def _errors(self, search: TreeSearch, batch: Batch) -> tuple[Ints, Ints]:
        """[gold or decoded, word] where the two differ: the part's slot rows, and its d - h."""
        network, layout, annotated = self.network, batch.layout, batch.heads != NONE
        if not annotated[layout.word_rows].all():
            # The best completion of a partial tree supplies the siblings of its gold parts.
            completed = search.decode(replace(batch, fixed=batch.heads))
            batch = replace(batch, heads=np.where(annotated, batch.heads, completed))
        gold_siblings = network.siblings(layout, batch.heads)
        costs = gold_siblings if network.config.cost_augmented else None
        heads = search.decode(batch, costs)
        siblings = network.siblings(layout, heads)
        words = np.flatnonzero(annotated & ((heads != batch.heads) | (siblings != gold_siblings)))
        gold = search.rows(words, batch.heads[words], gold_siblings[words])
        rows = np.stack([gold, search.rows(words, heads[words], siblings[words])])
        return rows, layout.node_of[words] - np.stack([batch.heads[words], heads[words]])

    def _arc_loss(self, arcs: PartMlp, rows: Ints, offsets: Ints) -> Expression | None:
        return hinge(*map(arcs.scores, rows, offsets)) if rows.size else None

    def _label_loss(self, labels: PartMlp, batch: Batch) -> Expression | None:
        layout, words = batch.layout, np.flatnonzero((batch.heads != NONE) & (batch.labels != NONE))
        if not len(words):
            return None
        rows = self.network.slot_rows("labels", layout, words, batch.heads[words])
        scores = labels.scores(rows, layout.node_of[words] - batch.heads[words])
        any_label = np.ones((len(words), len(self.network.vocabulary.labels)), bool)
        return multiclass_hinge(scores, batch.labels[words], any_label)
