"""The transition-based parsers that score a few BiLSTM vectors: arc-swap and arc-hybrid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from bilstm_parser.arrays import Floats, Ints, rows_of
from bilstm_parser.config import ArcHybridConfig, ArcSwapConfig
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.layers.mlp import ProjectedMlp, mlp_specs
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.parsers.search import Scorer, Search
from bilstm_parser.runtime.weights import Specs, Weights
from bilstm_parser.transitions.arc_hybrid import ArcHybrid
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.slots import Slots
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import System, Trees
from bilstm_parser.vocabulary.vocabulary import Vocabulary

T = TypeVar("T", bound=ArcSwapConfig | ArcHybridConfig)


class TransitionNetwork(BilstmNetwork[T]):
    """An action's score is the sum of one output of each MLP."""

    def __init__(
        self, config: T, vocabulary: Vocabulary, system: System, either_side: bool
    ) -> None:
        super().__init__(config, vocabulary)
        self.root_last = system.root_last
        self.search = Search(system, vocabulary)
        self.slots = Slots.named(config.features, either_side, stand_in=True)
        self.outputs: dict[str, Ints] = {"actions": np.arange(len(system.move_of))}

    def specs(self) -> Specs:
        specs = super().specs()
        for name, outputs in self.outputs.items():
            count = int(outputs.max()) + 1
            specs |= mlp_specs(name, len(self.slots), self.width, self.config.hidden_dim, count)
        return specs

    def large_matrices(self) -> list[str]:
        return super().large_matrices() + [f"{name}.slots" for name in self.outputs]

    def parse(self, weights: Weights, batch: Batch, beam: int) -> Trees:
        return self.search.run(batch.layout, self.scorer(weights, batch), beam)

    def scorer(self, weights: Weights, batch: Batch) -> "SlotScorer":
        return SlotScorer(self, self.mlps(weights, batch, self.reading(batch.layout)))

    def mlps(self, weights: Weights, batch: Batch, reading: Reading) -> list[ProjectedMlp]:
        vectors = self.encode(weights, batch, reading)
        return [ProjectedMlp.project(weights, name, vectors) for name in self.outputs]

    def slot_rows(self, states: States) -> Ints:
        """[configuration, slot]"""
        return rows_of(self.slots.nodes(states), states.start[:, None])


@dataclass
class SlotScorer(Scorer):
    network: TransitionNetwork[Any]
    mlps: Sequence[ProjectedMlp]

    @property
    def reads_children(self) -> bool:
        return any(slot.path for slot in self.network.slots.slots)

    def scores(self, states: States) -> Floats:
        return self.score_rows(self.rows(states))

    def rows(self, states: States) -> Ints:
        """[row, slot]: the outputs of the reading that the MLPs see."""
        return self.network.slot_rows(states)

    def score_rows(self, rows: Ints) -> Floats:
        scores = self.mlps[0].scores(rows)
        for mlp, outputs in zip(self.mlps[1:], [*self.network.outputs.values()][1:], strict=True):
            scores += mlp.scores(rows)[:, outputs]
        return scores


class ArcSwapNetwork(TransitionNetwork[ArcSwapConfig]):
    system: ArcStandard

    def __init__(self, config: ArcSwapConfig, vocabulary: Vocabulary) -> None:
        labels = len(vocabulary.labels)
        self.system = ArcStandard(labels, vocabulary.single_root, swap=True, root_last=False)
        super().__init__(config, vocabulary, self.system, either_side=True)


class ArcHybridNetwork(TransitionNetwork[ArcHybridConfig]):
    system: ArcHybrid

    def __init__(self, config: ArcHybridConfig, vocabulary: Vocabulary) -> None:
        self.system = ArcHybrid(len(vocabulary.labels), vocabulary.single_root)
        super().__init__(config, vocabulary, self.system, either_side=False)
        self.outputs["moves"] = self.system.move_of
