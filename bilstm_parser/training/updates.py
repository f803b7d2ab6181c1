"""Moving the weights: the usable training trees, their noise, and one update for each minibatch."""

import logging
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, HEAD
from bilstm_parser.errors import DataError
from bilstm_parser.models import build_learner
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.parameters import Optimizer
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.inputs.input import TableInput
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.imitation import Imitation
from bilstm_parser.training.related import in_own_labels
from bilstm_parser.training.rounds import Round
from bilstm_parser.vocabulary.vocabulary import RESERVED, UNKNOWN

_GRAPH_ROWS = 2500  # a larger minibatch is split, and its gradients are added up
log = logging.getLogger(__name__)


class UsableSentences(NamedTuple):
    lengths: Ints  # of all, also of those that are left out
    usable: Ints
    first_related: int
    related_epochs: int

    def of(self, epoch: int) -> Ints:
        """Related treebanks take part only in the first epochs."""
        if epoch <= self.related_epochs:
            return self.usable
        return self.usable[self.usable < self.first_related]


class Update(NamedTuple):
    loss: float  # summed
    words: int
    seconds: float  # since the round began
    weights: Weights | None  # those that are trained, if a snapshot was due


class Turns:
    """The updates of a round that fall to one worker. A lone worker takes all."""

    worker = 0

    def take(self, this: Round) -> Iterator[int]:
        """Counted from 1."""
        return iter(range(1, len(this.minibatches) + 1))


_ALONE = Turns()


class Updater:
    def __init__(self, network: Network[Any], weights: Weights, data: TrainingData) -> None:
        self.network = network
        self.learner = build_learner(network, weights)
        self.optimizer = Optimizer(self.learner.parameters, network.config)
        imitated = (
            Imitation(network.config, data.corpus).targets if network.config.imitate else None
        )
        corpus, own_count = data.with_silver, len(data.with_silver.lengths)
        if data.related:
            partial = network.config.takes_partial_trees
            related = in_own_labels(data.related, data.corpus, network.vocabulary, partial)
            corpus = corpus.followed_by(related)
        self.examples = Examples(corpus, network, imitated, own_count)
        self.lengths = corpus.lengths
        self._describe(data)
        self.sentences = UsableSentences(
            self.lengths, self._usable_sentences(corpus), own_count, network.config.related_epochs
        )
        self._unknown_rates = {
            part: _unknown_rates(part, corpus)
            for part in network.inputs
            if isinstance(part, TableInput) and part.has_unknown_row
        }

    def learn(self, this: Round, snapshots: set[int], turns: Turns = _ALONE) -> Iterator[Update]:
        started = time.perf_counter()
        if not turns.worker and (this.count > 1 or self.network.config.exact_resume):
            self.optimizer.forget_moments()
        random, dropout_seed = this.noise_for(turns.worker)
        self.optimizer.start_epoch(
            this.epoch - 1, this.epoch_updates, dropout_seed, len(this.earlier)
        )
        for number in turns.take(this):
            minibatch = this.minibatches[number - 1]
            loss, words = self._update(minibatch, random), int(self.lengths[minibatch].sum())
            weights = self._snapshot() if number in snapshots else None
            yield Update(loss, words, time.perf_counter() - started, weights)

    def _snapshot(self) -> Weights:
        weights = self.learner.parameters.export()
        return {name: weights[name] for name in self.learner.parameters.specs}

    def _update(self, minibatch: Ints, random: np.random.Generator) -> float:
        """Learn from these sentences, and return their summed loss."""
        loss = 0.0
        for batch in self._noisy_batches(minibatch, random):
            share = len(batch.sentence_ids) / len(minibatch)
            loss += self.learner.add_gradient(batch, random, share)
        self.optimizer.update()
        return loss

    def _noisy_batches(self, minibatch: Ints, random: np.random.Generator) -> Iterator[Batch]:
        for group in group_by_size(self.network.sizes(self.lengths[minibatch]), _GRAPH_ROWS):
            batch = self.examples.select(minibatch[group])
            # One draw for a word and its grams: the rare ones go together, as in an unseen word.
            columns = dict.fromkeys(part.column for part in self._unknown_rates)
            draws = {column: random.random(batch.layout.size) for column in columns}
            noisy = {}
            for part, rates in self._unknown_rates.items():
                ids = batch.inputs[part.name]  # [row] or [row, gram]
                dropped = (draws[part.column] < rates[ids].T).T
                noisy[part.name] = np.where(dropped, UNKNOWN, ids)
            yield batch.with_inputs(**noisy)

    def _describe(self, data: TrainingData) -> None:
        corpus, lengths = data.with_silver, data.with_silver.lengths
        log.info(
            f"training {self.network.config.arch} on {len(lengths):,} sentences "
            f"({lengths.sum():,} words, {corpus.crossing.sum():,} non-projective), "
            f"with {len(data.dev):,} dev sentences"
        )
        no_head, no_label = corpus.holds(HEAD, BLANK), corpus.holds(DEPREL, BLANK)
        if no_head.any() or no_label.any():
            log.warning(
                f"learning from partial trees: {no_head.sum():,} words have no HEAD, and "
                f"{(no_label & ~no_head).sum():,} more no DEPREL"
            )
        if not self.network.vocabulary.single_root:
            log.warning("the model may give a sentence several roots; for UD, set roots=single")

    def _usable_sentences(self, corpus: Corpus) -> Ints:
        usable = self.learner.prepare(self.examples) & (self.lengths <= self.network.word_limit)
        if left_out := int((~usable).sum()):
            crossing = int((corpus.crossing & ~usable).sum())
            causes = f"{crossing:,} non-projective"
            if left_out > crossing:
                causes += f", {left_out - crossing:,} with several roots or too long"
            log.warning(
                f"left out {left_out:,} training sentences that {self.network.config.arch} "
                f"cannot build: {causes}"
            )
        if not usable[: self.examples.first_related].any():
            raise DataError(f"{corpus.source}: no training sentence is left; choose another --arch")
        return np.flatnonzero(usable)


def _unknown_rates(part: TableInput, corpus: Corpus) -> Floats:
    """For each id, the chance that an occurrence stands in for unknown items."""
    values = corpus.counts(part.column)
    ids = part.ids(list(values)).reshape(len(values), -1)
    occurrences = np.repeat(list(values.values()), ids.shape[1])
    counts = np.bincount(ids.reshape(-1), occurrences, RESERVED).clip(min=1)
    rates: Floats = part.dropout / (part.dropout + counts)
    rates = np.maximum(rates, part.singleton_dropout * (counts == 1))
    rates[:RESERVED] = 0
    return rates
