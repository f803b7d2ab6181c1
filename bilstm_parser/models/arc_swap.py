"""Arc-standard with SWAP (Falenska & Kuhn 2019): a hinge at each step of the static oracle."""

import numpy as np

from bilstm_parser.arrays import Bools, Ints, rows_of
from bilstm_parser.models.backend import Expression
from bilstm_parser.models.derivations import Derivations
from bilstm_parser.models.encoder import Dropout, encode
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import multiclass_hinge
from bilstm_parser.models.mlp import SlotMlp
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.parsers.transition import ArcSwapNetwork


class ArcSwapLearner(Learner[ArcSwapNetwork]):
    def prepare(self, examples: Examples) -> Bools:
        network = self.network
        self.derivations = Derivations(
            network.system,
            examples,
            lazy=network.config.oracle == "lazy",
            observe=lambda states: {"nodes": network.slots.nodes(states)},
        )
        return self.derivations.learnable

    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        steps = self.derivations.stored(batch)
        rows = rows_of(steps["nodes"], steps["start"][:, None])
        legal = steps["legal"][:, self.network.system.move_of]
        return self._hinge(batch, self.network.reading(batch.layout), rows, steps["action"], legal)

    def _hinge(
        self, batch: Batch, reading: Reading, rows: Ints, actions: Ints, legal: Bools
    ) -> Expression | None:
        network, parameters = self.network, self.parameters
        dropout = Dropout.everywhere(network.config.lstm_dropout)
        vectors = encode(network, parameters, parameters.embed(batch), reading, dropout)
        scores = SlotMlp(parameters, "actions", vectors).scores(rows)
        return multiclass_hinge(scores, actions, legal)
