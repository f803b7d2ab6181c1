"""The feed-forward parser of Chen & Manning 2014: cube activation, dropout, cross-entropy."""

import numpy as np

from bilstm_parser.arrays import Bools, rows_of
from bilstm_parser.models.backend import Expression, drop_out, dy, product
from bilstm_parser.models.derivations import Derivations, Steps
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import cross_entropy
from bilstm_parser.models.mlp import SlotProjections
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.parsers.chen_manning import ChenManningNetwork, vector_ids
from bilstm_parser.runtime.weights import VECTORS
from bilstm_parser.transitions.states import States
from bilstm_parser.vocabulary.vocabulary import MISSING


class ChenManningLearner(Learner[ChenManningNetwork]):
    def prepare(self, examples: Examples) -> Bools:
        def observe(states: States) -> Steps:
            nodes, labels = self.network.features(states)
            return {"nodes": nodes.astype(np.int16), "labels": labels.astype(np.int16)}

        self.derivations = Derivations(self.network.system, examples, True, observe)
        return self.derivations.learnable

    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        scores, steps = self.scores(batch, self.network.config.dropout)
        return cross_entropy(scores, steps["action"], steps["legal"], self.network.system.move_of)

    def scores(self, batch: Batch, dropout: float = 0.0) -> tuple[Expression, Steps]:
        """A column for each of the oracle's steps.

        W1 x is a sum over slots, so each item of the batch is projected once and then gathered.
        """
        network, parameters, steps = self.network, self.parameters, self.derivations.stored(batch)
        rows = rows_of(steps["nodes"].astype(np.int64), steps["start"][:, None])
        features = {
            "words": rows,
            "tags": np.append(batch.tags, MISSING)[rows],
            "labels": steps["labels"].astype(np.int64),
        }
        terms = []
        for kind, (count, _, _) in network.kinds.items():
            ids = np.append(batch.inputs["words"], MISSING) if kind == "words" else np.arange(count)
            items = parameters.look_up(kind, ids)
            if kind == "words" and VECTORS in parameters:
                items += parameters.look_up(VECTORS, vector_ids(batch))
            slots = SlotProjections(parameters[f"{kind}.slots"], items, network.config.hidden_dim)
            terms += slots.gather(features[kind])
        hidden = dy.cube(dy.colwise_add(dy.esum(terms), parameters["bias"]))
        return product(parameters["output"], drop_out(hidden, dropout)), steps
