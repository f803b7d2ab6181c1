"""Parsers that decide without one position of the sentence, which their BiLSTM never reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bilstm_parser import decoders, limits
from bilstm_parser.arrays import NONE, Floats, Ints, Layout, rows_of
from bilstm_parser.runtime.ablation import (
    ReadingWithGaps,
    draw,
    graph_candidates,
    transition_candidates,
)
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.parsers.graph import GraphNetwork, PartScorer, TreeSearch
from bilstm_parser.runtime.parsers.transition import (
    ArcHybridNetwork,
    ArcSwapNetwork,
    SlotScorer,
    TransitionNetwork,
)
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.transitions.states import States


class _Ablated(BilstmNetwork[Any]):
    word_limit = limits.ABLATED_SENTENCE_WORDS
    batch_unit = 1  # its LSTMs read passes, not sentences

    def sizes(self, lengths: Ints) -> Ints:
        return (lengths + 1) ** 2

    def reading(self, layout: Layout) -> ReadingWithGaps:
        """A search may come to need the pass without any of the nodes."""
        return ReadingWithGaps(layout, self.root_last, np.arange(layout.size))


class AblatedGraphNetwork(_Ablated, GraphNetwork):
    def tree_search(self, scorer: PartScorer, batch: Batch) -> "AblatedTreeSearch":
        deleted = self.deletions(batch, np.random.default_rng(self.config.seed))
        return AblatedTreeSearch(self, scorer, batch.layout, self.reading(batch.layout), deleted)

    def deletions(self, batch: Batch, random: np.random.Generator) -> Ints:
        """[dependent's row, head node]: the row that is deleted for each arc."""
        deleted = np.full((batch.layout.size, batch.layout.lengths.max() + 1), NONE, np.int64)
        for span in batch.layout.spans():
            gold = batch.heads[span]
            dependents, heads = np.divmod(np.arange(len(gold) ** 2), len(gold))
            candidates = graph_candidates(self.config.ablate, gold, heads, dependents)
            nodes = draw(candidates, random).reshape(len(gold), -1)
            deleted[span, : len(gold)] = rows_of(nodes, span.start)
        return deleted


@dataclass(frozen=True)
class AblatedTreeSearch(TreeSearch):
    reading: ReadingWithGaps
    deleted: Ints

    def arc_scores(self, parts: decoders.Projections, span: slice) -> Floats:
        nodes = span.stop - span.start
        heads, dependents = np.divmod(np.arange(nodes**2), nodes)
        scores = self.scorer.scores(self.rows(span.start + dependents, heads), dependents - heads)
        return scores.reshape(nodes, nodes)

    def rows(self, words: Ints, heads: Ints, siblings: Ints | None = None) -> Ints:
        return self.reading.locate(super().rows(words, heads), self.deleted[words, heads])


class AblatedTransitionNetwork(_Ablated, TransitionNetwork[Any]):
    def scorer(self, weights: Weights, batch: Batch) -> "AblatedSlotScorer":
        reading, random = self.reading(batch.layout), np.random.default_rng(self.config.seed)
        return AblatedSlotScorer(self, self.mlps(weights, batch, reading), reading, random)

    def deletions(self, states: States, random: np.random.Generator) -> Ints:
        """The row that is deleted for each configuration."""
        candidates = transition_candidates(self.config.ablate, states)
        return rows_of(draw(candidates, random), states.start)


@dataclass
class AblatedSlotScorer(SlotScorer):
    network: AblatedTransitionNetwork
    reading: ReadingWithGaps
    random: np.random.Generator

    @property
    def reads_children(self) -> bool:
        return True

    def rows(self, states: States) -> Ints:
        return self.reading.locate(
            super().rows(states), self.network.deletions(states, self.random)
        )


class AblatedArcSwapNetwork(AblatedTransitionNetwork, ArcSwapNetwork):
    pass


class AblatedArcHybridNetwork(AblatedTransitionNetwork, ArcHybridNetwork):
    pass
