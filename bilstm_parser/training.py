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
from bilstm_parser.arrays import Ints
from bilstm_parser.averaging import Average
from bilstm_parser.checkpoint import Checkpoint, RunFiles, run_id
from bilstm_parser.config import Config
from bilstm_parser.errors import DataError, TrainingError
from bilstm_parser.models import build_learner
from bilstm_parser.models.backend import GRAPH_LOCK
from bilstm_parser.models.parameters import Optimizer
from bilstm_parser.monitor import Monitor
from bilstm_parser.runtime.annotator import Annotator
from bilstm_parser.runtime.batches import Batch, group_by_size, windows
from bilstm_parser.runtime.model import Model, build_network
from bilstm_parser.runtime.network import VECTORS, Network, Weights
from bilstm_parser.tagging.fitting import fit_tagger
from bilstm_parser.training_data import TrainingData
from bilstm_parser.treebank.scoring import score
from bilstm_parser.treebank.sentence import Sentence
from bilstm_parser.treebank.trees import is_projective
from bilstm_parser.vocabulary import RESERVED, UNKNOWN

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
    checkpoint = files.start(config, data.checksum) if files else None
    monitor.start(checkpoint.history if checkpoint else [])
    if checkpoint and checkpoint.finished(config):
        log.info(f"the run has already finished, after epoch {len(checkpoint.history)}")
    else:
        # One BLAS thread: more gain nothing at these sizes, and could change the rounding.
        with GRAPH_LOCK, threadpool_limits(1):
            run = _Run(network, data, checkpoint, monitor, executor)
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
    annotator = Annotator(model, "predicted" if config.tags == "predicted" else "auto")
    for window in windows(copies):
        annotator.annotate(window)
    return copies


def initial_weights(network: Network[Any], data: TrainingData) -> Weights:
    random = np.random.default_rng([network.config.seed, 0])
    weights = {
        name: random.uniform(-spec.bound, spec.bound, spec.shape).astype(np.float32)
        for name, spec in network.specs().items()
    }
    return weights | {VECTORS: data.vectors.table} if data.vectors else weights


class _Run:
    def __init__(
        self,
        network: Network[Any],
        data: TrainingData,
        checkpoint: Checkpoint | None,
        monitor: Monitor,
        executor: Executor | None,
    ) -> None:
        self.config: Config = network.config
        self.monitor = monitor
        config = self.config
        raw = checkpoint.raw if checkpoint else initial_weights(network, data)
        self.average = Average(raw, config.average_epochs)
        self.model = Model(network, raw, None, _provenance(config, data))
        annotator = Annotator(self.model)
        annotator.announce()
        for sentence in data.dev:
            annotator.check(sentence)
        if checkpoint:
            log.info(f"resuming after epoch {len(checkpoint.history)}")
            self.average = Average(checkpoint.averaged, config.average_epochs, checkpoint.snapshots)
            tagger = checkpoint.best.tagger
            self.model.training["run"] = checkpoint.best.training.get("run")
        else:
            log.info("training the tagger")
            tagger = fit_tagger(data.train, config)
        if tagger is None:
            log.warning("no training sentence has UPOS on every word: the model will not tag")
        elif config.tags == "predicted":
            data = data.with_predicted_tags(config, tagger, executor)
        self.model = replace(self.model, tagger=tagger)
        self.dev = data.dev

        self.learner = build_learner(network, raw)
        self.optimizer = Optimizer(self.learner.parameters, config)
        self.corpus = Batch.encode(data.train, network.vocabulary, config, gold=True)
        self.usable = self._study(data.train[0].source)
        self.word_rates = _dropout_rates(
            self.corpus.words, config.word_dropout, config.singleton_dropout
        )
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

        model = replace(self.model, weights=self.average.weights)
        annotator = Annotator(model)
        scores = score(annotator.predictions(self.dev))
        if not before:
            annotator.warn_of_tags()
        result = {"epoch": epoch, "dev_uas": scores.uas, "dev_las": scores.las}
        result["dev_las_full"] = scores.las_full
        improved = not before or scores.las_full > before.best.training["dev_las_full"]
        if before and not improved:
            best = before.best
        else:
            best = replace(model, training=model.training | result)
        record = result | {"best": improved, "loss": loss / words, "words_per_second": speed}
        record |= {"words": words, "seconds": time.perf_counter() - started}
        log.info(
            f"epoch {epoch}/{self.config.epochs}: loss {loss / words:.3f}, {speed:,.0f} words/s, "
            f"dev UAS {scores.uas:.2f}, LAS {scores.las_full:.2f}{' (best)' * improved}"
        )
        return Checkpoint(best, raw, model.weights, self.average.snapshots, [*history, record])

    def _learn(self, epoch: int) -> tuple[Weights, float]:
        """One pass over the data. Returns the weights after it, and the summed loss."""
        random = np.random.default_rng([self.config.seed, epoch])
        self.optimizer.start_epoch(epoch - 1, random)
        lengths = self.corpus.layout.lengths
        minibatches = _minibatches(self.usable, lengths, self.config.batch_size, random)
        snapshots = self.average.schedule(len(minibatches))
        loss, words, all_words = 0.0, 0, int(lengths[self.usable].sum())
        for update, minibatch in enumerate(minibatches, 1):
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
            yield replace(
                batch,
                words=np.where(drop_word < self.word_rates[batch.words], UNKNOWN, batch.words),
                tags=np.where(drop_tag < self.tag_rates[batch.tags], UNKNOWN, batch.tags),
            )

    def _study(self, source: str) -> Ints:
        """Report on the training trees, and return those that this parser learns from."""
        trees, lengths = self.corpus.trees(), self.corpus.layout.lengths
        crossing = np.array([not is_projective(tree) for tree in trees])
        log.info(
            f"training {self.config.arch} on {len(trees):,} sentences ({lengths.sum():,} words, "
            f"{crossing.sum():,} non-projective), with {len(self.dev):,} dev sentences"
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


def _minibatches(
    sentences: Ints, lengths: Ints, size: int, random: np.random.Generator
) -> list[Ints]:
    """Sentences of like length together, in a fresh grouping and order."""
    shuffled = random.permutation(sentences)
    ordered = shuffled[np.argsort(lengths[shuffled], kind="stable")]
    return [
        ordered[start : start + size] for start in random.permutation(range(0, len(ordered), size))
    ]


def _dropout_rates(ids: Ints, alpha: float, singleton: float) -> np.ndarray:
    """For each id, the chance that an occurrence stands in for unknown items."""
    counts = np.bincount(ids, minlength=RESERVED).clip(min=1)
    rates = np.maximum(alpha / (alpha + counts), singleton * (counts == 1))
    rates[:RESERVED] = 0
    return rates


def _provenance(config: Config, data: TrainingData) -> dict[str, Any]:
    """No times and no paths, so that one seed gives the same file twice."""
    versions = {name: metadata.version(name) for name in ("dynet38", "numpy", "python-crfsuite")}
    return {
        "run": run_id(config, data.checksum),
        "seed": config.seed,
        "data_checksum": data.checksum,
        "sentences": len(data.train),
        "words": sum(map(len, data.train)),
        "versions": {"bparse": __version__, **versions},
    }
