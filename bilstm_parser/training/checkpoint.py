"""A run's files: the best model so far and, beside it, the state to resume from."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from bilstm_parser.config import Config, from_stored
from bilstm_parser.errors import ConfigError, ModelError, TrainingError
from bilstm_parser.io.files import PathLike, is_stream
from bilstm_parser.io.locks import lock_beside, locked
from bilstm_parser.io.output import remove_leftovers
from bilstm_parser.io.overwriting import check_outputs
from bilstm_parser.io.storage import read_archive, reading, require, require_shapes, write_archive
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.model import Model, build_network, weight_shapes
from bilstm_parser.training.fine_tuning import kept_model
from bilstm_parser.training.monitor import Record, merit
from bilstm_parser.training.rounds import ends_epoch

_MAY_CHANGE = ("epochs", "patience", "min_gain")
_START_OVER = "repeat the first command, or start over with --force and without --resume"
log = logging.getLogger(__name__)


@dataclass
class Checkpoint:
    best: Model
    raw: Weights
    averaged: Weights
    snapshots: int  # how many the average has taken in
    history: list[Record]  # one for each finished round

    def finished(self, config: Config) -> bool:
        """At the last epoch, or when the last `patience` rounds together gained too little."""
        own = [record for record in self.history if record["epoch"] > config.related_epochs]
        whole_epochs = sum(map(ends_epoch, own))
        if whole_epochs >= config.epochs:
            return True
        scores = list(map(merit, own))
        if not whole_epochs or not 0 < config.patience < len(scores):
            return False
        return bool(max(scores) <= max(scores[: -config.patience]) + config.min_gain)


def run_id(config: Config, data_checksum: str) -> str:
    settings = _fixed_settings(config.without_off())
    return hashlib.sha256(json.dumps([settings, data_checksum]).encode()).hexdigest()


def check_replaceable(model: str, force: bool) -> None:
    if os.path.isfile(model) and not force:
        raise TrainingError(
            f"{model} exists already; pass --force to replace it, or name another file with --model"
        )


@contextmanager
def run_files(
    model: PathLike, resume: bool, force: bool, features: str | None = None
) -> Iterator["RunFiles"]:
    """The files of `model`, which no other run may use meanwhile."""
    if is_stream(model):
        raise ConfigError("a model cannot go to a stream or a device; give --model a file name")
    check_outputs([model])
    refusal = (
        f"another run is training {os.fspath(model)}; wait for it, or give --model another file"
    )
    with locked(lock_beside(model), refusal):
        yield RunFiles(model, resume, force, features)


class RunFiles:
    def __init__(self, model: PathLike, resume: bool, force: bool, features: str | None) -> None:
        self.model = os.fspath(model)
        self.checkpoint = f"{self.model}.checkpoint"
        self._previous = f"{self.checkpoint}.previous"
        self.features = features or f"{self.model}.features"  # of a transformer
        self.paths = self.model, self.checkpoint, self._previous, self.features
        self._init: Model | None = None
        self._resuming = resume and os.path.exists(self.checkpoint)
        self._force = force
        # A model that is being replaced stays until the run ends.
        self._replacing = os.path.exists(self.model)
        self._published: tuple[dict[str, Any], Card] | None = None
        if not self._resuming:
            check_replaceable(self.model, force)

    def resumed(self) -> Model | None:
        """The best model so far of the run that is to go on."""
        return self._saved[0].best if self._resuming else None

    def start(self, config: Config, data_checksum: str, init: Model | None) -> Checkpoint | None:
        """The state to go on from, if there is one."""
        self._init = init
        remove_leftovers(self.model)
        remove_leftovers(self.checkpoint)
        if not self._resuming:
            if os.path.exists(self.checkpoint):
                log.info(
                    f"starting afresh, without --resume; the last run's checkpoint is kept as "
                    f"{self._previous} until the first epoch ends"
                )
                os.replace(self.checkpoint, self._previous)
            return None
        checkpoint, replacing = self._saved
        del self._saved  # or its weights would stay in memory for the whole run
        self._check_same_run(checkpoint.best, config, data_checksum)
        if os.path.exists(self.model):
            self._published = self._existing_record()
            if self._published[0].get("run") == checkpoint.best.training.get("run", ""):
                self._replacing = replacing
            else:
                check_replaceable(self.model, self._force)
        if not self._replacing:
            self.publish(checkpoint.best)  # the run may have died between its two writes
        return checkpoint

    def save(self, checkpoint: Checkpoint) -> None:
        archive, trained = checkpoint.best.to_archive(), checkpoint.best.network.specs()
        for name, weights in (("raw", checkpoint.raw), ("averaged", checkpoint.averaged)):
            archive.add_group(name, {key: weights[key] for key in trained})
        archive.description["checkpoint"] = {
            "snapshots": checkpoint.snapshots,
            "history": checkpoint.history,
            "replacing": self._replacing,
        }
        write_archive(self.checkpoint, archive)
        Path(self._previous).unlink(missing_ok=True)
        if not self._replacing:
            self.publish(checkpoint.best)

    def state(self) -> str:
        """For a user who stops the run."""
        if not os.path.exists(self.checkpoint):
            return "No epoch had ended, so nothing of this run is saved."
        holder = self.checkpoint if self._replacing else self.model
        return f"The best model so far is in {holder}. Add --resume to the command to go on."

    def publish(self, best: Model) -> None:
        if (best.training, best.card) != self._published:
            without_imitation(kept_model(best, self._init)).save(self.model)
            self._published = best.training, best.card

    @cached_property
    def _saved(self) -> tuple[Checkpoint, bool]:
        """The checkpoint, and whether its run was replacing a model."""
        archive = read_archive(self.checkpoint)
        best = Model.from_archive(archive, self.checkpoint)
        with reading(self.checkpoint):
            state = archive.description["checkpoint"]
            shapes = {name: spec.shape for name, spec in best.network.specs().items()}
            raw, averaged = archive.group("raw"), archive.group("averaged")
            require_shapes(raw, shapes)
            require_shapes(averaged, shapes)
            counts = state["snapshots"], best.training["epoch"]
            require(all(type(count) is int and count >= 0 for count in counts), "a count is wrong")
            fixed, history = dict(best.weights), [dict(record) for record in state["history"]]
            require(history and all(map(_is_sound, history)), "its history is wrong")
            checkpoint = Checkpoint(best, fixed | raw, fixed | averaged, counts[0], history)
            return checkpoint, bool(state["replacing"])

    def _check_same_run(self, best: Model, config: Config, data_checksum: str) -> None:
        before, now = _fixed_settings(best.config.to_dict()), _fixed_settings(config.to_dict())
        changed = [key for key in now if before.get(key) != now[key]]
        if changed:
            shown = ["arch"] if "arch" in changed else changed
            changes = ", ".join(f"{key} was {before.get(key)}, not {now[key]}" for key in shown)
            cause = f"it has other settings ({changes})"
        elif best.training.get("data_checksum") != data_checksum:
            cause = "it was trained on other data (such as the training set, the dev set or --init)"
        else:
            return
        raise TrainingError(f"cannot resume from {self.checkpoint}: {cause}; {_START_OVER}")

    def _existing_record(self) -> tuple[dict[str, Any], Card]:
        try:
            existing = Model.load(self.model)
        except ModelError:
            return {}, Card()
        return existing.training, existing.card


def without_imitation(model: Model) -> Model:
    """Only training needs the imitated encoder, whose name may be a path on this machine."""
    if not model.config.imitate:
        return model
    config = from_stored(model.config.to_dict() | {"imitate": ""})
    network = build_network(config, model.vocabulary)
    weights = {name: model.weights[name] for name in weight_shapes(network)}
    return replace(model, network=network, weights=weights)


def _is_sound(record: Record) -> bool:
    epoch, number, count = record["epoch"], record.get("round", 1), record.get("rounds", 1)
    whole = all(type(value) is int and value > 0 for value in (epoch, number, count))
    paired = ("round" in record) == ("rounds" in record)
    scored = type(record["dev_las_full"]) is type(record.get("dev_tag_errors", 0.0)) is float
    return whole and paired and number <= count and scored


def _fixed_settings(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in _MAY_CHANGE}
