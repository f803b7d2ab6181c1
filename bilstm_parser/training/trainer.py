"""A model in training: each round updates it, scores it and gives a checkpoint."""

import logging
import time
from dataclasses import replace

import numpy as np

from bilstm_parser.runtime.weights import Weights
from bilstm_parser.stored.model import Model, stored_weights
from bilstm_parser.training.checkpoint import Checkpoint
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.dev import DevSet
from bilstm_parser.training.fine_tuning import halfway, kept_model
from bilstm_parser.training.monitor import Record, describe_scores, merit
from bilstm_parser.training.round_runner import RoundRunner
from bilstm_parser.training.start import initial_weights

log = logging.getLogger(__name__)


class Trainer:
    def __init__(
        self, model: Model, data: TrainingData, checkpoint: Checkpoint | None, runner: RoundRunner
    ) -> None:
        """`model` has the weights to go on from."""
        self.config, self.runner, self.average = model.config, runner, runner.average
        # A resumed run must judge its rounds as it began to.
        judges_tags = "dev_tag_errors" in checkpoint.history[0] if checkpoint else bool(data.start)
        self.dev = DevSet(model, data.dev, judges_tags)
        left_out = len(runner.sentences.lengths) - len(runner.sentences.usable)
        self.model = replace(model, training=model.training | {"sentences_left_out": left_out})
        self.history: list[Record] = []
        self.best: Model | None = None
        self.inherited: Weights | None = None
        if checkpoint:
            self._go_on_from(checkpoint, data)
        elif data.start and not data.is_other_language:
            self._start_from(data.start)

    def _go_on_from(self, saved: Checkpoint, data: TrainingData) -> None:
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
        place, raw, loss, words, seconds = self.runner.finish_round()
        model, scores = self._scored(self.average.weights)
        if self.inherited:
            cautious, cautious_scores = self._scored(halfway(self.inherited, self.average.weights))
            if not self.dev.clearly_better(scores, cautious_scores):
                model, scores = cautious, cautious_scores
        result = place | scores
        previous, epoch = self.best, place["epoch"]
        if previous and 0 < previous.training["epoch"] <= self.config.related_epochs < epoch:
            previous = None  # it may still show the conventions of the related treebanks
        if previous is None or merit(result) > merit(previous.training):
            best = replace(self.dev.calibrated(model), training=model.training | result)
        else:
            best = previous
        record = result | {"best": best is not previous, "loss": loss / words}
        record |= {"words_per_second": words / seconds, "words": words}
        record["seconds"] = time.perf_counter() - started
        self.best, self.history = best, [*self.history, record]
        return Checkpoint(best, raw, self.average.weights, self.average.snapshots, self.history)

    def _scored(self, weights: Weights) -> tuple[Model, Record]:
        """The model as it would be stored, and its dev scores."""
        stored = stored_weights(self.config, weights)
        rounded = {name: array.astype(np.float32, copy=False) for name, array in stored.items()}
        model = replace(self.model, weights=rounded)
        return model, self.dev.scores(model)
