"""Resuming a run that an earlier release began."""

import logging
import random
from collections.abc import Sequence
from dataclasses import replace

from bilstm_parser.config import Config
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.stored.model import Model
from bilstm_parser.training.data import TrainingData
from bilstm_parser.treebank.packed import PackedSentences

_DEV_SHARE = 0.1
log = logging.getLogger(__name__)


def data_as_begun(
    resumed: Model,
    data: TrainingData,
    config: Config,
    train: Sequence[Sentence],
    dev: Sequence[Sentence] | None,
) -> TrainingData:
    """`train` and `dev` are as they were read. Formats 1 and 2 made other sets of them."""
    wanted = resumed.training.get("data_checksum")
    if wanted is None or data.checksum(config) == wanted:
        return data
    if dev is None:
        train, dev = hold_out_as_format_2(train, config.seed)
    earlier = replace(data, train=train, dev=dev)
    if earlier.checksum(config) != wanted:
        return data
    log.warning(
        "this run goes on with the training and dev sets that it began with, which hold "
        "copies of one sentence or unannotated ones; start it anew to have those set apart"
    )
    return earlier


def hold_out_as_format_2(
    sentences: Sequence[Sentence], seed: int
) -> tuple[PackedSentences, PackedSentences]:
    """The draw that the checkpoints of formats 1 and 2 were trained on, copies and all."""
    packed, order = PackedSentences.of(sentences), list(range(len(sentences)))
    random.Random(seed).shuffle(order)
    size = len(order) * (1 - _DEV_SHARE)
    cut = min(range(1, len(order)), key=lambda cut: abs(cut - size), default=1)
    return packed.select(sorted(order[:cut])), packed.select(sorted(order[cut:]) or [0])


def checksum_despite_new_release(resumed: Model, packaged: Model, data: TrainingData) -> str | None:
    """A run's checksum covers its --init, but a release may have replaced that packaged model."""
    begun = resumed.training
    replaced = begun.get("init") not in (None, packaged.training.get("run"))
    size = len(data.train), sum(map(len, data.train))
    if not replaced or (begun.get("sentences"), begun.get("words")) != size:
        return None
    log.warning(
        "the packaged model of --init has changed since this run began; the run goes on from "
        "its checkpoint, but only the size of its data can be checked"
    )
    return begun.get("data_checksum")
