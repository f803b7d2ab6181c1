"""Arc-standard with SWAP (Falenska & Kuhn 2019): a hinge at each step of the static oracle."""

import numpy as np

from bilstm_parser.arrays import Bools, rows_of
from bilstm_parser.models.backend import Expression
from bilstm_parser.models.derivations import Derivations
from bilstm_parser.models.encoder import Dropout, encode
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import close_rivals, multiclass_hinge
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
        network, parameters = self.network, self.parameters
        if network.config.ablated:  # what is deleted is drawn afresh each time
            steps = self.derivations.replay(batch, lambda states: network.view(states, random))
        else:
            steps = self.derivations.stored(batch)
            steps["rows"] = rows_of(steps["nodes"], steps["start"][:, None])
        reading = Reading(batch.layout, network.root_last, steps.get("deleted"))
        rows = reading.locate(steps["rows"], steps.get("deleted"))
        actions, legal = steps["action"], steps["legal"][:, network.system.move_of]
        if network.config.ablated:
            numbers = network.scorer(self.weights_for(batch), batch, reading).score_rows(rows)
            errors, _ = close_rivals(numbers, actions, legal)
            if not len(errors):
                return None
            reading, rows = reading.narrowed(rows[errors])
            actions, legal = actions[errors], legal[errors]
        dropout = Dropout.everywhere(network.config.lstm_dropout)
        vectors = encode(network, parameters, parameters.embed(batch), reading, dropout)
        scores = SlotMlp(parameters, "actions", vectors).scores(rows)
        return multiclass_hinge(scores, actions, legal)
