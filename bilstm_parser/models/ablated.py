"""Training an ablated parser, which reads a sentence once for each word.

It finds its errors with the runtime's network, which is many times faster than DyNet, and builds
a graph only for the passes that hold one.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.models.arc_hybrid import ArcHybridLearner
from bilstm_parser.models.arc_swap import ArcSwapLearner
from bilstm_parser.models.backend import Expression
from bilstm_parser.models.graph import GraphLearner
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import close_rivals, total
from bilstm_parser.runtime.ablation import ReadingWithGaps
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.parsers.ablated import (
    AblatedArcHybridNetwork,
    AblatedArcSwapNetwork,
    AblatedGraphNetwork,
    AblatedTreeSearch,
)
from bilstm_parser.runtime.parsers.transition import SlotScorer
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.transitions.states import States


class AblatedGraphLearner(GraphLearner):
    network: AblatedGraphNetwork

    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        network, layout, weights = self.network, batch.layout, _present_weights(self, batch)
        deleted = network.deletions(batch, random)
        reading = ReadingWithGaps(layout, network.root_last, deleted)
        scorer = network.scorer(weights, "arcs", network.encode(weights, batch, reading), layout)
        search = AblatedTreeSearch(network, scorer, layout, reading, deleted)
        rows, offsets = self._errors(search, batch)
        reading, rows = reading.narrowed(rows)
        arcs, labels = self._mlps(batch, reading)
        return total(self._arc_loss(arcs, rows, offsets), self._label_loss(labels, batch))


class AblatedArcSwapLearner(ArcSwapLearner):
    network: AblatedArcSwapNetwork

    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        network = self.network

        def observe(states: States) -> dict[str, Ints]:  # what is deleted is drawn afresh each time
            return {"rows": network.slot_rows(states), "deleted": network.deletions(states, random)}

        steps = self.derivations.replay(batch, observe)
        reading = ReadingWithGaps(batch.layout, network.root_last, steps["deleted"])
        rows = reading.locate(steps["rows"], steps["deleted"])
        actions, legal = steps["action"], steps["legal"][:, network.system.move_of]
        scorer = SlotScorer(network, network.mlps(_present_weights(self, batch), batch, reading))
        errors, _ = close_rivals(scorer.score_rows(rows), actions, legal)
        if not len(errors):
            return None
        reading, rows = reading.narrowed(rows[errors])
        return self._hinge(batch, reading, rows, actions[errors], legal[errors])


class AblatedArcHybridLearner(ArcHybridLearner):
    network: AblatedArcHybridNetwork

    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        scorer = self.network.scorer(_present_weights(self, batch), batch)
        errors = self._explore(batch, replace(scorer, random=random), random)
        reading, errors["rows"] = scorer.reading.narrowed(errors["rows"])
        return self._hinge(self._mlps(batch, reading), errors)


def _present_weights(learner: Learner[Any], batch: Batch) -> Weights:
    """For the runtime. This starts a new graph."""
    weights = learner.parameters.export(batch)
    learner.parameters.new_graph()
    return learner.network.prepare(weights)
