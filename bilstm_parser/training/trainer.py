"""A model in training: each round updates it, scores it and gives a checkpoint."""

import logging
import time
from dataclasses import replace

import numpy as np

from bilstm_parser.errors import TrainingError
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.stored.model import Model, stored_weights
from bilstm_parser.training.averaging import Average
from bilstm_parser.training.checkpoint import Checkpoint
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.dev import DevSet
from bilstm_parser.training.fine_tuning import halfway, kept_model
from bilstm_parser.training.monitor import Monitor, Record, describe_scores, merit
from bilstm_parser.training.rounds import Round, next_epoch, next_round
from bilstm_parser.training.start import initial_weights
from bilstm_parser.training.updates import Updater

log = logging.getLogger(__name__)


class Trainer:
    def __init__(
        self, model: Model, data: TrainingData, checkpoint: Checkpoint | None, monitor: Monitor
    ) -> None:
        """`model` has the weights to go on from."""
        self.config, self.monitor = model.config, monitor
        # A resumed run must judge its rounds as it began to.
        judges_tags = "dev_tag_errors" in checkpoint.history[0] if checkpoint else bool(data.start)
        self.dev = DevSet(model, data.dev, judges_tags)
        self.updater = Updater(model.network, model.weights, data)
        left_out = len(self.updater.lengths) - len(self.updater.usable)
        self.model = replace(model, training=model.training | {"sentences_left_out": left_out})
        self.average = Average(model.weights, self.config.average_epochs)
        self.history: list[Record] = []
        self.best: Model | None = None
        self.inherited: Weights | None = None
        if checkpoint:
            self._go_on_from(checkpoint, data)
        elif data.start and not data.is_other_language:
            self._start_from(data.start)

    def _go_on_from(self, saved: Checkpoint, data: TrainingData) -> None:
        self.average = Average(saved.averaged, self.config.average_epochs, saved.snapshots)
        self.history, self.best = saved.history, replace(saved.best, network=self.model.network)
        if data.start and not data.is_other_language:
            self.inherited = initial_weights(self.model.network, data)

    def _start_from(self, start: Model) -> None:
        """A model that is fine-tuned is the one to beat."""
        untrained = replace(self.model, training={"epoch": 0})
        result = untrained.training | self.dev.scores(kept_model(untrained, start))
        log.info(f"the starting model: {describe_scores(result)}")
        self.best = replace(self.model, training=self.model.training | result)
        self.inherited = self.model.weights

    def next_checkpoint(self) -> Checkpoint:
        started = time.perf_counter()
        sentences = self.updater.sentences_of(next_epoch(self.history))
        this = next_round(self.history, sentences, self.updater.lengths, self.config)
        try:
            raw, loss, words = self._learn(this)
        except FloatingPointError as error:
            kept = "the best model so far is kept" if self.history else "there is no model yet"
            raise TrainingError(
                f"{error} in epoch {this.epoch}; {kept}. Train again with a lower learning_rate"
            ) from None
        speed = words / (time.perf_counter() - started)

        model, scores = self._scored(self.average.weights)
        if self.inherited:
            cautious, cautious_scores = self._scored(halfway(self.inherited, self.average.weights))
            if not self.dev.clearly_better(scores, cautious_scores):
                model, scores = cautious, cautious_scores
        result = this.place | scores
        previous = self.best
        if previous and 0 < previous.training["epoch"] <= self.config.related_epochs < this.epoch:
            previous = None  # it may still show the conventions of the related treebanks
        if previous is None or merit(result) > merit(previous.training):
            best = replace(self.dev.calibrated(model), training=model.training | result)
        else:
            best = previous
        record = result | {"best": best is not previous, "loss": loss / words}
        record |= {"words_per_second": speed, "words": words}
        record["seconds"] = time.perf_counter() - started
        self.best, self.history = best, [*self.history, record]
        return Checkpoint(best, raw, self.average.weights, self.average.snapshots, self.history)

    def _scored(self, weights: Weights) -> tuple[Model, Record]:
        """The model as it would be stored, and its dev scores."""
        stored = stored_weights(self.config, weights)
        rounded = {name: array.astype(np.float32, copy=False) for name, array in stored.items()}
        model = replace(self.model, weights=rounded)
        return model, self.dev.scores(model)

    def _learn(self, this: Round) -> tuple[Weights, float, int]:
        """Returns the weights after the round, its summed loss and its number of words."""
        updater, lengths = self.updater, self.updater.lengths
        if this.count > 1 or self.config.exact_resume:
            updater.optimizer.forget_moments()
        updater.optimizer.start_epoch(
            this.epoch - 1, this.epoch_updates, this.dropout_seed, len(this.earlier)
        )
        snapshots = self.average.schedule(len(this.minibatches))
        earlier_words = sum(int(lengths[minibatch].sum()) for minibatch in this.earlier)
        loss, words, all_words = 0.0, 0, int(lengths[updater.sentences_of(this.epoch)].sum())
        for update, minibatch in enumerate(this.minibatches, 1):
            loss += updater.update(minibatch, this.random)
            if update in snapshots:
                raw = updater.learner.parameters.export()
                self.average.add(raw, len(snapshots))
            words += int(lengths[minibatch].sum())
            self.monitor.progress(this.epoch, earlier_words + words, all_words, loss / words)
        return raw, loss, words
