"""Arc-hybrid (Kiperwasser & Goldberg 2016): a dynamic oracle, and exploration of errors."""

import numpy as np

from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.decoders import best_allowed
from bilstm_parser.models.backend import Expression, dy, entries
from bilstm_parser.models.derivations import Steps, buildable, join
from bilstm_parser.models.encoder import Dropout, encode
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import MARGIN, hinge
from bilstm_parser.models.mlp import SlotMlp
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.parsers.transition import ArcHybridNetwork, SlotScorer
from bilstm_parser.transitions.arc_hybrid import DynamicOracle
from bilstm_parser.transitions.states import States


class ArcHybridLearner(Learner[ArcHybridNetwork]):
    def prepare(self, examples: Examples) -> Bools:
        return buildable(self.network.system, examples.corpus)

    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        mlps = self._mlps(batch, self.network.reading(batch.layout))
        scorer = SlotScorer(self.network, [mlp.detached() for mlp in mlps])
        return self._hinge(mlps, self._explore(batch, scorer, random))

    def _hinge(self, mlps: list[SlotMlp], errors: Steps) -> Expression | None:
        if not len(errors["rows"]):
            return None
        scores = [mlp.scores(errors["rows"]) for mlp in mlps]

        def score_of(actions: Ints) -> Expression:
            steps = np.arange(len(actions))
            terms = zip(scores, self.network.outputs.values(), strict=True)
            return dy.esum([entries(matrix, steps, outputs[actions]) for matrix, outputs in terms])

        return hinge(score_of(errors["right"]), score_of(errors["wrong"]))

    def _mlps(self, batch: Batch, reading: Reading) -> list[SlotMlp]:
        dropout = Dropout.everywhere(self.network.config.lstm_dropout)
        vectors = encode(
            self.network, self.parameters, self.parameters.embed(batch), reading, dropout
        )
        return [SlotMlp(self.parameters, name, vectors) for name in self.network.outputs]

    def _explore(self, batch: Batch, scorer: SlotScorer, random: np.random.Generator) -> Steps:
        """Parse on plain numbers, and return the steps at which the margin is violated."""
        system, config = self.network.system, self.network.config
        oracle = DynamicOracle(system, batch.layout, batch.heads, batch.labels)
        errors: list[Steps] = []

        def choose(states: States) -> Ints:
            rows, each = scorer.rows(states), states.rows
            scores, legal = scorer.score_rows(rows), system.legal(states)
            correct = oracle.correct(states, legal)
            rivals = legal[:, system.move_of] & ~correct
            right, wrong = best_allowed(scores, correct), best_allowed(scores, rivals)
            lead = np.where(rivals[each, wrong], scores[each, right] - scores[each, wrong], np.inf)
            close = lead < MARGIN
            errors.append({"rows": rows[close], "right": right[close], "wrong": wrong[close]})
            curious = close & (random.random(len(states)) < config.explore_probability)
            return np.where(((lead <= 0) | curious) & config.explore, wrong, right)

        system.derive(batch.layout, system.initial(batch.layout), choose)
        return join(errors)
