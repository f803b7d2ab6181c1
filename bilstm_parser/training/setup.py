"""Setting up a run from what the user named. The command and the API both start here."""

import logging
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from bilstm_parser.config import overlay_file, resolve
from bilstm_parser.errors import ConfigError
from bilstm_parser.extras import require_training
from bilstm_parser.io.files import STANDARD_STREAM, PathLike
from bilstm_parser.io.input_files import files_in
from bilstm_parser.io.overwriting import check_outputs
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.catalogue import locate
from bilstm_parser.stored.model import Model
from bilstm_parser.training.checkpoint import run_files
from bilstm_parser.training.data import Further, TrainingData
from bilstm_parser.training.fine_tuning import inherited_card
from bilstm_parser.training.monitor import Monitor
from bilstm_parser.treebank.gold import Source, listed, paths_in
from bilstm_parser.treebank.part_files import treebank_part

log = logging.getLogger(__name__)


def set_up_and_train(
    train: Source,
    dev: Source | None,
    *,
    arch: str | None,
    config_files: Sequence[PathLike],
    settings: Mapping[str, object],
    vectors: PathLike | None,
    init: PathLike | Model | None,
    model: PathLike | None,
    resume: bool,
    force: bool,
    reader: Reader,
    monitor: Monitor,
    further: Further,
    card: PathLike | None,
    executor: Executor | None = None,
) -> Model:
    """Check the paths, the settings and the data, in that order, and only then train."""
    require_training()
    silver, related, text, lexicon = further
    if resume and model is None:
        raise ConfigError("resume needs the path of the run; pass model")
    with nullcontext() if model is None else run_files(model, resume, force) as files:
        start = init if init is None or isinstance(init, Model) else Model.load(init)
        resumed = files.resumed() if files else None
        overlays = ["silver"] if silver else []
        if settings.get("transformer"):
            overlays.append("transformer")
        overlays = [*([] if start else overlays), *(["related"] if related else [])]
        config = resolve(
            arch,
            [*([] if resumed else map(overlay_file, overlays)), *config_files],
            settings,
            start.config if start else None,
            resumed.config if resumed else None,
        )
        if not resumed and bool(related) != bool(config.related_epochs):
            raise ConfigError("give both --related and related_epochs above 0, or neither")
        train, dev = treebank_files(train, dev)
        further = Further(files_of(silver), related_files(related), files_of(text), lexicon)
        inputs = [*train, *(dev or ()), *chain(*further), vectors, init, card, *config_files]
        check_outputs([*(files.paths if files else ()), monitor.log], paths_in(inputs))
        monitor.check_log()
        own_card = Card.read(card) if card else resumed.card if resumed else None
        data = TrainingData.read(config, reader, train, dev, vectors, start, resumed, further)
        data = replace(data, card=own_card or inherited_card(start, data.corpus))
        checksum = None
        if resumed and start and isinstance(init, str) and locate(init) != init:
            checksum = _checksum_despite_new_release(resumed, start, data)
            data = replace(data, start=None) if checksum else data

        from bilstm_parser.training import loop  # late: it imports DyNet

        return loop.train(config, data, files, monitor, executor, checksum)


def treebank_files(train: Source, dev: Source | None) -> tuple[list[Any], list[Any] | None]:
    """A treebank's folder gives its training set and, unless another is named, its dev set."""
    named = listed(train)
    training = _with_folders_opened(named, "train")
    if dev is not None:
        return training, _with_folders_opened(listed(dev), "dev")
    folders = [Path(item) for item in named if _is_folder(item)]
    own = [path for folder in folders for path in treebank_part(folder, "dev", required=False)]
    if own:
        log.info(f"the dev set is {', '.join(map(str, own))}")
    return training, own or None


def related_files(paths: Sequence[PathLike]) -> list[PathLike]:
    """A treebank's folder gives its training set, and any other folder all its files."""
    files: list[PathLike] = []
    for path in paths:
        own = treebank_part(Path(path), "train", required=False) if _is_folder(path) else []
        files += own or files_of([path])
    return files


def files_of(paths: Sequence[PathLike]) -> list[PathLike]:
    return [file.path for file in files_in(os.fspath(path) for path in paths)]


def _with_folders_opened(items: list[Any], part: str) -> list[Any]:
    groups = (treebank_part(Path(item), part) if _is_folder(item) else [item] for item in items)
    return [item for group in groups for item in group]


def _is_folder(item: object) -> bool:
    return isinstance(item, str | os.PathLike) and item != STANDARD_STREAM and os.path.isdir(item)


def _checksum_despite_new_release(
    resumed: Model, packaged: Model, data: TrainingData
) -> str | None:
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
