"""A model in training: each round updates it, scores it and gives a checkpoint."""

import logging
import time
from concurrent.futures import Executor
from dataclasses import replace
from importlib import metadata
from typing import Any

import numpy as np

from bilstm_parser import __version__
from bilstm_parser.config import Config
from bilstm_parser.errors import TrainingError
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import VECTORS, Weights
from bilstm_parser.stored.model import Model, stored_weights
from bilstm_parser.training.averaging import Average
from bilstm_parser.training.checkpoint import Checkpoint, run_id
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.dev import DevSet, check_dev
from bilstm_parser.training.fine_tuning import halfway, inherited_weights, warn_of_new_names
from bilstm_parser.training.monitor import Monitor, Record, describe_scores, place_name
from bilstm_parser.training.parts import learn_parts
from bilstm_parser.training.rounds import Round, next_epoch, next_round
from bilstm_parser.training.updates import Updater

_IDENTITY = "run", "init", "data_checksum"  # a resumed run keeps those that it began with
log = logging.getLogger(__name__)


class Trainer:
    def __init__(
        self,
        network: Network[Any],
        data: TrainingData,
        checksum: str,
        checkpoint: Checkpoint | None,
        monitor: Monitor,
        executor: Executor | None,
    ) -> None:
        config: Config = network.config
        self.config, self.monitor = config, monitor
        if data.start and not checkpoint:
            warn_of_new_names(data.start.vocabulary, data.train)
        self.inherited = initial_weights(network, data) if data.start else None
        raw = checkpoint.raw if checkpoint else self.inherited or initial_weights(network, data)
        self.average = Average(raw, config.average_epochs)
        self.model = Model(network, raw, _provenance(config, data, checksum), card=data.card)
        check_dev(self.model, data.dev)
        if checkpoint:
            log.info(f"resuming after {place_name(checkpoint.history[-1])}")
            self.average = Average(checkpoint.averaged, config.average_epochs, checkpoint.snapshots)
            begun = checkpoint.best.training
            self.model.training.update({key: begun[key] for key in _IDENTITY if key in begun})
        parts = checkpoint.best.parts if checkpoint else learn_parts(config, data)
        self.model = replace(self.model, **parts)
        if not self.model.can_tag:
            log.warning("no training sentence has UPOS on every word: the model will not tag")
        elif self.model.tagger and config.tags == "predicted":
            data = data.with_predicted_tags(config, self.model.tagger, executor)
        elif config.tags == "predicted":
            log.info(f"{config.arch} learns to tag as it learns to parse, so nothing is jackknifed")
        self.dev = DevSet(self.model, data.dev)
        self.updater = Updater(network, raw, data)
        left_out = len(self.updater.lengths) - len(self.updater.usable)
        self.model.training["sentences_left_out"] = left_out
        self.history = checkpoint.history if checkpoint else []
        self.best: Model | None = None
        if checkpoint:
            self.best = replace(checkpoint.best, network=network)  # with any raised --epochs
        elif data.start:
            result = {"epoch": 0} | self.dev.scores(data.start)
            log.info(f"the starting model: {describe_scores(result)}")
            self.best = replace(self.model, training=self.model.training | result)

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
        if previous is None or result["dev_las_full"] > previous.training["dev_las_full"]:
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


def initial_weights(network: Network[Any], data: TrainingData) -> Weights:
    random = np.random.default_rng([network.config.seed, 0])
    weights = {
        name: random.uniform(-spec.bound, spec.bound, spec.shape).astype(np.float32)
        for name, spec in network.specs().items()
    }
    weights |= {n: np.zeros(shape, np.float32) for n, shape in network.untrained_shapes().items()}
    if data.vectors:
        weights[VECTORS] = data.vectors.table
    return inherited_weights(data.start, network, weights, data.train) if data.start else weights


def _provenance(config: Config, data: TrainingData, checksum: str) -> dict[str, Any]:
    """No times and no paths, so that one seed gives the same file twice."""
    versions = {name: metadata.version(name) for name in ("dynet38", "numpy", "python-crfsuite")}
    return {
        "run": run_id(config, checksum),
        **({"init": data.start.training.get("run")} if data.start else {}),
        "seed": config.seed,
        "data_checksum": checksum,
        "sentences": len(data.train),
        "words": int(data.corpus.lengths.sum()),
        **({"silver_words": int(data.silver.lengths.sum())} if data.silver else {}),
        **({"related_words": int(data.related.lengths.sum())} if data.related else {}),
        "versions": {"bparse": __version__, **versions},
    }
