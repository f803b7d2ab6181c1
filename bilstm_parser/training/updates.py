"""Moving the weights: the usable training trees, their noise, and one update for each minibatch."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bilstm_parser.arrays import NONE, Floats, Ints
from bilstm_parser.config import Config
from bilstm_parser.errors import DataError
from bilstm_parser.models import build_learner
from bilstm_parser.models.parameters import Optimizer
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.network import Network, Weights
from bilstm_parser.training.data import TrainingData
from bilstm_parser.vocabulary.vocabulary import RESERVED, UNKNOWN

_GRAPH_ROWS = 2500  # a larger minibatch is split, and its gradients are added up
log = logging.getLogger(__name__)


class Updater:
    def __init__(self, network: Network[Any], weights: Weights, data: TrainingData) -> None:
        config: Config = network.config
        self.network = network
        self.learner = build_learner(network, weights)
        self.optimizer = Optimizer(self.learner.parameters, config)
        self.corpus = corpus = Batch.encode(data.train, network.vocabulary, config, gold=True)
        self.lengths = corpus.layout.lengths
        self._describe(data)
        self.usable = self._usable_sentences(data.train[0].source)
        self.word_rates = _unknown_rates(
            corpus.words, config.word_dropout, config.singleton_dropout
        )
        self.gram_rates = _unknown_rates(corpus.grams.reshape(-1), config.word_dropout, 0)
        self.tag_rates = _unknown_rates(corpus.tags, config.tag_dropout, 0)

    def update(self, minibatch: Ints, random: np.random.Generator) -> float:
        """Learn from these sentences, and return their summed loss."""
        loss = 0.0
        for batch in self._noisy_batches(minibatch, random):
            share = len(batch.sentence_ids) / len(minibatch)
            loss += self.learner.add_gradient(batch, random, share)
        self.optimizer.update()
        return loss

    def weights(self) -> Weights:
        return self.learner.parameters.export()

    def _noisy_batches(self, minibatch: Ints, random: np.random.Generator) -> Iterator[Batch]:
        for group in group_by_size(self.network.sizes(self.lengths[minibatch]), _GRAPH_ROWS):
            batch = self.corpus.select(minibatch[group])
            drop_word, drop_tag = random.random((2, batch.layout.size))
            # One draw for a word and its grams: the rare ones go together, as in an unseen word.
            drop_gram = drop_word[:, None] < self.gram_rates[batch.grams]
            yield replace(
                batch,
                words=np.where(drop_word < self.word_rates[batch.words], UNKNOWN, batch.words),
                grams=np.where(drop_gram, UNKNOWN, batch.grams),
                tags=np.where(drop_tag < self.tag_rates[batch.tags], UNKNOWN, batch.tags),
            )

    def _describe(self, data: TrainingData) -> None:
        corpus, lengths = self.corpus, self.lengths
        log.info(
            f"training {self.network.config.arch} on {len(lengths):,} sentences "
            f"({lengths.sum():,} words, {corpus.crossing.sum():,} non-projective), "
            f"with {len(data.dev):,} dev sentences"
        )
        no_head = corpus.heads[corpus.layout.word_rows] == NONE
        no_label = corpus.labels[corpus.layout.word_rows] == NONE
        if no_head.any() or no_label.any():
            log.warning(
                f"learning from partial trees: {no_head.sum():,} words have no HEAD, and "
                f"{(no_label & ~no_head).sum():,} more no DEPREL"
            )
        if not self.network.vocabulary.single_root:
            log.warning("the model may give a sentence several roots; for UD, set roots=single")

    def _usable_sentences(self, source: str) -> Ints:
        usable = self.learner.study(self.corpus) & (self.lengths <= self.network.word_limit)
        if left_out := int((~usable).sum()):
            crossing = int((self.corpus.crossing & ~usable).sum())
            causes = f"{crossing:,} non-projective"
            if left_out > crossing:
                causes += f", {left_out - crossing:,} with several roots or too long"
            log.warning(
                f"left out {left_out:,} training sentences that {self.network.config.arch} "
                f"cannot build: {causes}"
            )
        if not usable.any():
            raise DataError(f"{source}: no training sentence is left; choose another --arch")
        return np.flatnonzero(usable)


def _unknown_rates(ids: Ints, alpha: float, singleton: float) -> Floats:
    """For each id, the chance that an occurrence stands in for unknown items."""
    counts = np.bincount(ids, minlength=RESERVED).clip(min=1)
    rates: Floats = np.maximum(alpha / (alpha + counts), singleton * (counts == 1))
    rates[:RESERVED] = 0
    return rates
