"""The one training loop."""

import logging
import time
from concurrent.futures import Executor
from dataclasses import replace
from importlib import metadata
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from bilstm_parser import __version__
from bilstm_parser.config import Config
from bilstm_parser.errors import TrainingError
from bilstm_parser.models.backend import GRAPH_LOCK
from bilstm_parser.pipeline.model import Model, build_network, stored_weights
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.runtime.network import VECTORS, Network, Weights
from bilstm_parser.training.averaging import Average
from bilstm_parser.training.checkpoint import Checkpoint, RunFiles, run_id
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.dev import DevSet, check_dev
from bilstm_parser.training.fine_tuning import inherited_weights
from bilstm_parser.training.monitor import Monitor, place_name
from bilstm_parser.training.rounds import Round, next_round
from bilstm_parser.training.updates import Updater
from bilstm_parser.treebank.sentence import Sentence

_IDENTITY = "run", "init", "data_checksum"  # a resumed run keeps those that it began with
log = logging.getLogger(__name__)


def train(
    config: Config,
    data: TrainingData,
    files: RunFiles | None = None,
    monitor: Monitor | None = None,
    executor: Executor | None = None,
    checksum: str | None = None,
) -> Model:
    """Train until `config` says stop, and return the model of the best epoch."""
    monitor = monitor or Monitor()
    checksum = checksum or data.checksum(config)
    checkpoint = files.start(config, checksum) if files else None
    monitor.start(checkpoint.history if checkpoint else [], config.epochs)
    if checkpoint and checkpoint.finished(config):
        log.info(f"the run has already finished, after {place_name(checkpoint.history[-1])}")
    else:
        vocabulary = checkpoint.best.vocabulary if checkpoint else data.vocabulary(config)
        network = build_network(config, vocabulary)
        # One BLAS thread: more gain nothing at these sizes, and could change the rounding.
        with GRAPH_LOCK, threadpool_limits(1):
            trainer = _Trainer(network, data, checksum, checkpoint, monitor, executor)
            while not (checkpoint and checkpoint.finished(config)):
                checkpoint = trainer.next_checkpoint(checkpoint)
                if files:
                    files.save(checkpoint)
                monitor.round_done(checkpoint.history[-1])
    best = checkpoint.best
    if files:
        files.publish(best)
    log.info(f"kept {place_name(best.training)}: dev LAS {best.training['dev_las_full']:.2f}")
    return best


def parse_unseen(config: Config, seen: list[Sentence], unseen: list[Sentence]) -> list[Sentence]:
    """Copies of `unseen`, parsed by a model that learned from `seen`, its dev set included."""
    model = train(config, TrainingData.of(config, seen))
    copies = [sentence.copy() for sentence in unseen]
    Pipeline(model, Options(tags_for_unseen(config)), quiet=True).annotate(copies)
    return copies


def tags_for_unseen(config: Config) -> str:
    """New sentences are tagged as the training set was."""
    return "predicted" if config.tags == "predicted" else "auto"


def initial_weights(network: Network[Any], data: TrainingData) -> Weights:
    random = np.random.default_rng([network.config.seed, 0])
    weights = {
        name: random.uniform(-spec.bound, spec.bound, spec.shape).astype(np.float32)
        for name, spec in network.specs().items()
    }
    weights |= {n: np.zeros(shape, np.float32) for n, shape in network.untrained_shapes().items()}
    if data.vectors:
        weights[VECTORS] = data.vectors.table
    return inherited_weights(data.start, network, weights) if data.start else weights


class _Trainer:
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
        raw = checkpoint.raw if checkpoint else initial_weights(network, data)
        self.average = Average(raw, config.average_epochs)
        self.model = Model(network, raw, None, _provenance(config, data, checksum))
        check_dev(self.model, data.dev)
        if checkpoint:
            log.info(f"resuming after {place_name(checkpoint.history[-1])}")
            self.average = Average(checkpoint.averaged, config.average_epochs, checkpoint.snapshots)
            tagger = checkpoint.best.tagger
            begun = checkpoint.best.training
            self.model.training.update({key: begun[key] for key in _IDENTITY if key in begun})
        else:
            tagger = None if network.tags_itself else data.tagger(config)
        self.model = replace(self.model, tagger=tagger)
        if not self.model.can_tag:
            log.warning("no training sentence has UPOS on every word: the model will not tag")
        elif tagger and config.tags == "predicted":
            data = data.with_predicted_tags(config, tagger, executor)
        elif config.tags == "predicted":
            log.info(f"{config.arch} learns to tag as it learns to parse, so nothing is jackknifed")
        self.dev = DevSet(self.model, data.dev)
        self.updater = Updater(network, raw, data)
        self.model.training["sentences_left_out"] = len(data.train) - len(self.updater.usable)

    def next_checkpoint(self, before: Checkpoint | None) -> Checkpoint:
        history = before.history if before else []
        started = time.perf_counter()
        this = next_round(history, self.updater.usable, self.updater.lengths, self.config)
        try:
            raw, loss, words = self._learn(this)
        except FloatingPointError as error:
            kept = "the best model so far is kept" if before else "there is no model yet"
            raise TrainingError(
                f"{error} in epoch {this.epoch}; {kept}. Train again with a lower learning_rate"
            ) from None
        speed = words / (time.perf_counter() - started)

        stored = stored_weights(self.config, self.average.weights)
        weights = {name: array.astype(np.float32, copy=False) for name, array in stored.items()}
        model = replace(self.model, weights=weights)
        result = this.place | self.dev.scores(model)
        improved = not before or result["dev_las_full"] > before.best.training["dev_las_full"]
        if before and not improved:
            best = replace(before.best, network=model.network)  # with any raised --epochs
        else:
            best = replace(self.dev.calibrated(model), training=model.training | result)
        record = result | {"best": improved, "loss": loss / words, "words_per_second": speed}
        record |= {"words": words, "seconds": time.perf_counter() - started}
        average = self.average
        return Checkpoint(best, raw, average.weights, average.snapshots, [*history, record])

    def _learn(self, this: Round) -> tuple[Weights, float, int]:
        """Returns the weights after the round, its summed loss and its number of words."""
        updater, lengths = self.updater, self.updater.lengths
        if this.count > 1:
            updater.optimizer.forget_moments()
        updater.optimizer.start_epoch(
            this.epoch - 1, this.epoch_updates, this.dropout_seed, len(this.earlier)
        )
        snapshots = self.average.schedule(len(this.minibatches))
        earlier_words = sum(int(lengths[minibatch].sum()) for minibatch in this.earlier)
        loss, words, all_words = 0.0, 0, int(lengths[updater.usable].sum())
        for update, minibatch in enumerate(this.minibatches, 1):
            loss += updater.update(minibatch, this.random)
            if update in snapshots:
                raw = updater.weights()
                self.average.add(raw, len(snapshots))
            words += int(lengths[minibatch].sum())
            self.monitor.progress(this.epoch, earlier_words + words, all_words, loss / words)
        return raw, loss, words


def _provenance(config: Config, data: TrainingData, checksum: str) -> dict[str, Any]:
    """No times and no paths, so that one seed gives the same file twice."""
    versions = {name: metadata.version(name) for name in ("dynet38", "numpy", "python-crfsuite")}
    return {
        "run": run_id(config, checksum),
        **({"init": data.start.training.get("run")} if data.start else {}),
        "seed": config.seed,
        "data_checksum": checksum,
        "sentences": len(data.train),
        "words": sum(map(len, data.train)),
        "versions": {"bparse": __version__, **versions},
    }
