"""The one training loop."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from importlib import metadata
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from bilstm_parser import __version__
from bilstm_parser.arrays import NONE, Ints
from bilstm_parser.config import Config
from bilstm_parser.errors import DataError, TrainingError
from bilstm_parser.models import build_learner
from bilstm_parser.models.backend import GRAPH_LOCK
from bilstm_parser.models.parameters import Optimizer
from bilstm_parser.pipeline.model import Model, build_network, stored_weights
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.network import VECTORS, Network, Weights
from bilstm_parser.scoring.scorer import score
from bilstm_parser.training.averaging import Average
from bilstm_parser.training.checkpoint import Checkpoint, RunFiles, run_id
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.fine_tuning import inherited_weights
from bilstm_parser.training.minibatches import minibatches
from bilstm_parser.training.monitor import Monitor
from bilstm_parser.treebank.sentence import BLANK, DEPREL, Sentence
from bilstm_parser.vocabulary.vocabulary import RESERVED, UNKNOWN

_GRAPH_ROWS = 2500  # a larger minibatch is split, and its gradients are added up
log = logging.getLogger(__name__)


def train(
    config: Config,
    data: TrainingData,
    files: RunFiles | None = None,
    monitor: Monitor | None = None,
    executor: Executor | None = None,
) -> Model:
    """Train until `config` says stop, and return the model of the best epoch."""
    monitor = monitor or Monitor()
    network = build_network(config, data.vocabulary(config))
    checksum = data.checksum(config)
    checkpoint = files.start(config, checksum) if files else None
    monitor.start(checkpoint.history if checkpoint else [])
    if checkpoint and checkpoint.finished(config):
        log.info(f"the run has already finished, after epoch {len(checkpoint.history)}")
    else:
        # One BLAS thread: more gain nothing at these sizes, and could change the rounding.
        with GRAPH_LOCK, threadpool_limits(1):
            run = _Run(network, data, checksum, checkpoint, monitor, executor)
            while not (checkpoint and checkpoint.finished(config)):
                checkpoint = run.next_epoch(checkpoint)
                if files:
                    files.save(checkpoint)
                monitor.epoch_done(checkpoint.history[-1])
    best = checkpoint.best
    if files:
        files.publish(best)
    log.info(f"kept epoch {best.training['epoch']}: dev LAS {best.training['dev_las_full']:.2f}")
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


class _Run:
    def __init__(
        self,
        network: Network[Any],
        data: TrainingData,
        checksum: str,
        checkpoint: Checkpoint | None,
        monitor: Monitor,
        executor: Executor | None,
    ) -> None:
        self.config: Config = network.config
        self.monitor = monitor
        config = self.config
        raw = checkpoint.raw if checkpoint else initial_weights(network, data)
        self.average = Average(raw, config.average_epochs)
        self.model = Model(network, raw, None, _provenance(config, data, checksum))
        pipeline = Pipeline(self.model, Options(precision="float32"), quiet=True)
        for sentence in data.dev:
            pipeline.check(sentence)
        if checkpoint:
            log.info(f"resuming after epoch {len(checkpoint.history)}")
            self.average = Average(checkpoint.averaged, config.average_epochs, checkpoint.snapshots)
            tagger = checkpoint.best.tagger
            self.model.training["run"] = checkpoint.best.training.get("run")
        else:
            tagger = None if network.tags_itself else data.tagger(config)
        self.model = replace(self.model, tagger=tagger)
        if not self.model.can_tag:
            log.warning("no training sentence has UPOS on every word: the model will not tag")
        elif tagger and config.tags == "predicted":
            data = data.with_predicted_tags(config, tagger, executor)
        elif config.tags == "predicted":
            log.info(f"{config.arch} learns to tag as it learns to parse, so nothing is jackknifed")
        self.dev = data.dev
        self.dev_trees = Batch.encode(data.dev, network.vocabulary, config, gold=True)
        if (self.dev_trees.heads == NONE).all():
            raise DataError(f"{data.dev[0].source}: no dev word has a HEAD; give a parsed --dev")
        if all(set(sentence.column(DEPREL)) == {BLANK} for sentence in data.dev):
            log.warning("no dev word has a DEPREL, so dev LAS only measures heads")

        self.learner = build_learner(network, raw)
        self.optimizer = Optimizer(self.learner.parameters, config)
        self.corpus = Batch.encode(data.train, network.vocabulary, config, gold=True)
        self.usable = self._study(data.train[0].source)
        self.word_rates = _dropout_rates(
            self.corpus.words, config.word_dropout, config.singleton_dropout
        )
        self.gram_rates = _dropout_rates(self.corpus.grams.reshape(-1), config.word_dropout, 0)
        self.tag_rates = _dropout_rates(self.corpus.tags, config.tag_dropout, 0)

    def next_epoch(self, before: Checkpoint | None) -> Checkpoint:
        history = before.history if before else []
        epoch, started = len(history) + 1, time.perf_counter()
        try:
            raw, loss = self._learn(epoch)
        except FloatingPointError as error:
            kept = "the best model so far is kept" if before else "there is no model yet"
            raise TrainingError(
                f"{error} in epoch {epoch}; {kept}. Train again with a lower learning_rate"
            ) from None
        words = int(self.corpus.layout.lengths[self.usable].sum())
        speed = words / (time.perf_counter() - started)

        stored, network = stored_weights(self.config, self.average.weights), self.model.network
        weights = {name: array.astype(np.float32, copy=False) for name, array in stored.items()}
        model = replace(self.model, weights=weights)
        tags = "predicted" if network.tags_itself else "auto"
        pipeline = Pipeline(model, Options(tags, precision="float32"), quiet=before is not None)
        scores = score(pipeline.predictions(self.dev), partial=True)
        result = {"epoch": epoch, "dev_uas": scores.uas, "dev_las": scores.las}
        result["dev_las_full"] = scores.las_full
        improved = not before or scores.las_full > before.best.training["dev_las_full"]
        if before and not improved:
            best = before.best
        else:
            calibrated = network.calibrated(weights, self.dev_trees)
            best = replace(model, weights=calibrated, training=model.training | result)
        record = result | {"best": improved, "loss": loss / words, "words_per_second": speed}
        record |= {"words": words, "seconds": time.perf_counter() - started}
        log.info(
            f"epoch {epoch}/{self.config.epochs}: loss {loss / words:.3f}, {speed:,.0f} words/s, "
            f"dev UAS {scores.uas:.2f}, LAS {scores.las_full:.2f}{' (best)' * improved}"
        )
        average = self.average
        return Checkpoint(best, raw, average.weights, average.snapshots, [*history, record])

    def _learn(self, epoch: int) -> tuple[Weights, float]:
        """One pass over the data. Returns the weights after it, and the summed loss."""
        random = np.random.default_rng([self.config.seed, epoch])
        dropout_seed = int(random.integers(1, 2**31))
        lengths = self.corpus.layout.lengths
        updates = minibatches(self.usable, lengths, self.config, random)
        self.optimizer.start_epoch(epoch - 1, len(updates), dropout_seed)
        snapshots = self.average.schedule(len(updates))
        loss, words, all_words = 0.0, 0, int(lengths[self.usable].sum())
        for update, minibatch in enumerate(updates, 1):
            for batch in self._parts(minibatch, random):
                share = len(batch.sentence_ids) / len(minibatch)
                loss += self.learner.add_gradient(batch, random, share)
            self.optimizer.update()
            if update in snapshots:
                raw = self.learner.parameters.export()
                self.average.add(raw, len(snapshots))
            words += int(lengths[minibatch].sum())
            self.monitor.progress(epoch, words, all_words, loss / words)
        return raw, loss

    def _parts(self, minibatch: Ints, random: np.random.Generator) -> Iterator[Batch]:
        sizes = self.model.network.sizes(self.corpus.layout.lengths[minibatch])
        for group in group_by_size(sizes, _GRAPH_ROWS):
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

    def _study(self, source: str) -> Ints:
        """Report on the training trees, and return those that this parser learns from."""
        crossing, lengths = self.corpus.crossing, self.corpus.layout.lengths
        log.info(
            f"training {self.config.arch} on {len(lengths):,} sentences ({lengths.sum():,} "
            f"words, {crossing.sum():,} non-projective), with {len(self.dev):,} dev sentences"
        )
        words = self.corpus.layout.word_rows
        blank = (self.corpus.heads[words] == NONE), (self.corpus.labels[words] == NONE)
        if np.any(blank):
            log.warning(
                f"learning from partial trees: {blank[0].sum():,} words have no HEAD, and "
                f"{(blank[1] & ~blank[0]).sum():,} more no DEPREL"
            )
        if not self.model.vocabulary.single_root:
            log.warning("the model may give a sentence several roots; for UD, set roots=single")
        usable = self.learner.study(self.corpus) & (lengths <= self.model.network.word_limit)
        if left_out := int((~usable).sum()):
            non_projective = int((crossing & ~usable).sum())
            others = f", {left_out - non_projective:,} with several roots or too long"
            log.warning(
                f"left out {left_out:,} training sentences that {self.config.arch} cannot build: "
                f"{non_projective:,} non-projective{others * (left_out > non_projective)}"
            )
        if not usable.any():
            raise DataError(f"{source}: no training sentence is left; choose another --arch")
        self.model.training["sentences_left_out"] = left_out
        return np.flatnonzero(usable)


def _dropout_rates(ids: Ints, alpha: float, singleton: float) -> np.ndarray:
    """For each id, the chance that an occurrence stands in for unknown items."""
    counts = np.bincount(ids, minlength=RESERVED).clip(min=1)
    rates = np.maximum(alpha / (alpha + counts), singleton * (counts == 1))
    rates[:RESERVED] = 0
    return rates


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
