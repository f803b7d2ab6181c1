"""What a run starts from: its vocabulary, its first weights, its parts and its record."""

import logging
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import metadata
from typing import Any

import numpy as np

from bilstm_parser import __version__
from bilstm_parser.config import Config
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FORM
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import VECTORS, Weights
from bilstm_parser.stored.model import Model, build_network
from bilstm_parser.tagging.fitting import tag_unseen
from bilstm_parser.training.checkpoint import Checkpoint, run_id
from bilstm_parser.training.corrections import with_corrections
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.data_warnings import warn_of_own_output
from bilstm_parser.training.dev import check_dev
from bilstm_parser.training.fine_tuning import inherited_weights, warn_of_new_names
from bilstm_parser.training.monitor import place_name
from bilstm_parser.training.other_languages import other_tag_sets
from bilstm_parser.training.parts import learn_parts
from bilstm_parser.training.transformer import measure_features
from bilstm_parser.treebank.jackknife import jackknife
from bilstm_parser.vocabulary.vocabulary import Vocabulary

_IDENTITY = "run", "init", "data_checksum"  # a resumed run keeps those that it began with
log = logging.getLogger(__name__)


def fresh_model(config: Config, data: TrainingData, checksum: str) -> Model:
    vocabulary = learn_vocabulary(config, data).measured_on(Corpus.of(data.dev), config)
    transformer = vocabulary.transformer or measure_features(config, data)
    network = build_network(config, replace(vocabulary, transformer=transformer))
    if data.start and not data.is_other_language:
        warn_of_new_names(data.start.vocabulary, data.train)
        warn_of_own_output(data.start, data.train)
    record = _provenance(config, data, checksum)
    model = Model(network, initial_weights(network, data), record, card=data.card)
    check_dev(model, data.dev)
    model = replace(model, **learn_parts(config, data))
    if data.start and not data.is_other_language:
        model = with_corrections(model, data.start, data.train, data.corpus)
    return model


def resumed_model(config: Config, data: TrainingData, checksum: str, saved: Checkpoint) -> Model:
    log.info(f"resuming after {place_name(saved.history[-1])}")
    begun = {key: value for key, value in saved.best.training.items() if key in _IDENTITY}
    return replace(
        saved.best,
        network=build_network(config, saved.best.vocabulary),  # with any raised --epochs
        weights=saved.raw,
        training=_provenance(config, data, checksum) | begun,
    )


def learn_vocabulary(config: Config, data: TrainingData) -> Vocabulary:
    before = data.start.vocabulary if data.start else None
    further = list(filter(None, (data.silver, data.related)))
    if before or data.vectors is None:
        renewed = _renewed_columns(data)
        return Vocabulary.learn(data.corpus, config, (), 0, before, further, renewed)
    words, width = data.vectors.words, data.vectors.table.shape[1]
    vocabulary = Vocabulary.learn(data.corpus, config, words, width, further=further)
    shares = []
    for part in (data.train, data.dev):
        forms = (form for sentence in part for form in sentence.column(FORM))
        shares.append((vocabulary.vector_ids(forms) > 0).mean())
    log.log(
        logging.INFO if shares[0] else logging.WARNING,
        f"kept {len(words):,} vectors of {width} values; they cover {shares[0]:.1%} "
        f"of the training words and {shares[1]:.1%} of the dev words",
    )
    return vocabulary


def _renewed_columns(data: TrainingData) -> list[str]:
    """Those in which the values of the starting model are no longer wanted."""
    if data.start is None:
        return []
    if data.is_other_language:
        log.info(
            "the model of --init knows few of these words, so it counts as one of another "
            "language: its network is the start, but labels, XPOS and FEATS follow the new data"
        )
        return ["deprel", *data.start.vocabulary.auxiliary]
    names = other_tag_sets(data.start, data.corpus)
    for name in names:
        log.info(f"{name.upper()}: the new data has another tag set, which replaces the model's")
    return names


def with_tags_to_learn_from(
    data: TrainingData, model: Model, executor: Executor | None
) -> TrainingData:
    """With `--tags predicted`: jackknifed tags on the training set, and the tagger's on dev."""
    config = model.config
    if not model.can_tag:
        log.warning("no training sentence has UPOS on every word: the model will not tag")
    if not model.can_tag or config.tags != "predicted":
        return data
    if model.tagger is None:
        log.info(f"{config.arch} learns to tag as it learns to parse, so nothing is jackknifed")
        return data
    if data.tagging:
        train = data.tagging.jackknifed
    else:
        log.info(f"jackknifing the training tags in {config.folds} folds")
        train = jackknife(data.train, partial(tag_unseen, config), config.folds, executor=executor)
    dev = [sentence.copy() for sentence in data.dev]
    model.tagger.annotate(dev)
    return replace(data, train=train, dev=dev)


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
    versions = {name: metadata.version(name) for name in ("dynet38", "numpy")}
    with suppress(metadata.PackageNotFoundError):  # a parser that tags by itself needs no CRF
        versions["python-crfsuite"] = metadata.version("python-crfsuite")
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
