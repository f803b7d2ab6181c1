"""A trained model: everything that parsing needs, and its place in a model file."""

import math
import pkgutil
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from bilstm_parser import limits
from bilstm_parser.config import BiaffineConfig, Config, from_stored
from bilstm_parser.errors import ConfigError, ModelError
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.storage import (
    Archive,
    read_archive,
    reading,
    require,
    require_classes,
    require_shapes,
    require_strings,
    write_archive,
)
from bilstm_parser.runtime.layers.quantized import Quantized
from bilstm_parser.runtime.network import Network, Weights
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.vocabulary.vocabulary import Vocabulary

# By name, so that a command imports only the one that it runs.
_NETWORKS = {
    "biaffine": "biaffine:BiaffineNetwork",
    "graph": "graph:GraphNetwork",
    "arc-swap": "transition:ArcSwapNetwork",
    "arc-hybrid": "transition:ArcHybridNetwork",
    "stack-lstm": "stack_lstm:StackLstmNetwork",
    "chen-manning": "chen_manning:ChenManningNetwork",
}
_KNOWN_IN_FORMAT_1 = {"crossing_share": 0.0, "grams": [], "auxiliary": {}}


def build_network(config: Config, vocabulary: Vocabulary) -> Network[Any]:
    kind = pkgutil.resolve_name(f"bilstm_parser.runtime.parsers.{_NETWORKS[config.parser]}")
    network: Network[Any] = kind(config, vocabulary)
    count = sum(map(math.prod, weight_shapes(network).values()))
    if count > limits.MODEL_WEIGHTS:
        raise ConfigError(
            f"the model would have {count:,} weights, more than the limit of "
            f"{limits.MODEL_WEIGHTS:,}; choose smaller sizes or fewer vectors"
        )
    return network


def weight_shapes(network: Network[Any]) -> dict[str, tuple[int, ...]]:
    shapes = {name: spec.shape for name, spec in network.specs().items()}
    return shapes | network.untrained_shapes()


def stored_weights(config: Config, weights: Weights) -> Weights:
    if not config.float16:
        return weights
    most = np.finfo(np.float16).max
    return {name: array.clip(-most, most).astype(np.float16) for name, array in weights.items()}


def holds_parser(archive: Archive) -> bool:
    return archive.description.keys() != {"tagger"}


@dataclass(frozen=True)
class Model:
    network: Network[Any]
    weights: Weights
    tagger: Tagger | None
    training: dict[str, Any]  # how it was trained; never needed for parsing

    @property
    def config(self) -> Config:
        config: Config = self.network.config
        return config

    @property
    def vocabulary(self) -> Vocabulary:
        return self.network.vocabulary

    @cached_property
    def prepared_weights(self) -> Weights:
        return self.network.prepare(self.weights)

    @cached_property
    def _quantized_weights(self) -> Weights:
        prepared = self.prepared_weights
        return {**prepared, **{n: Quantized(prepared[n]) for n in self.network.large_matrices()}}

    def prepared(self, precision: str) -> Weights:
        return self._quantized_weights if precision == "int8" else self.prepared_weights

    @property
    def can_tag(self) -> bool:
        return bool(self.vocabulary.tags if self.network.tags_itself else self.tagger)

    def save(self, path: PathLike) -> None:
        write_archive(path, self.to_archive())

    def to_archive(self) -> Archive:
        vocabulary = {f.name: getattr(self.vocabulary, f.name) for f in fields(Vocabulary)}
        archive = Archive(
            {"config": self.config.to_dict(), "vocabulary": vocabulary, "training": self.training},
            {},
        )
        archive.add_group("parser", stored_weights(self.config, self.weights))
        if self.tagger:
            self.tagger.add_to(archive)
        return archive

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        return cls.from_archive(read_archive(path), path)

    @classmethod
    def from_archive(cls, archive: Archive, name: PathLike) -> "Model":
        description = archive.description
        if not holds_parser(archive):
            raise ModelError(f"{name} holds a tagger and no parser; use it with `bparse tag`")
        with reading(name):
            for part in ("config", "vocabulary", "training"):
                require(isinstance(description[part], dict), f"its {part} is malformed")
            settings, known = description["config"], description["vocabulary"]
            if archive.version == 1:
                known = _KNOWN_IN_FORMAT_1 | known
            config, vocabulary = from_stored(settings), Vocabulary(**known)
            _require_sound(vocabulary, config)
            network = build_network(config, vocabulary)
            weights = archive.group("parser")
            require_shapes(weights, weight_shapes(network))
            return cls(network, weights, Tagger.from_archive(archive), description["training"])


def _require_sound(vocabulary: Vocabulary, config: Config) -> None:
    for name in ("words", "tags", "vector_words", "grams"):
        require_strings(getattr(vocabulary, name), f"its {name}")
    if isinstance(config, BiaffineConfig) and vocabulary.tags:
        require_classes(vocabulary.tags, "its tags")
    auxiliary, share = vocabulary.auxiliary, vocabulary.crossing_share
    columns = config.to_dict().get("auxiliary", [])
    require(type(auxiliary) is dict and [*auxiliary] == columns, "its auxiliary columns are wrong")
    for name, classes in auxiliary.items():
        require_strings(classes, f"its classes of {name}")
    require(type(share) is float and 0 <= share <= 1, "crossing_share is not from 0 to 1")
    for name in ("labels", "root_labels", "inner_labels"):
        require_classes(getattr(vocabulary, name), f"its {name}")
    known = {*vocabulary.root_labels, *vocabulary.inner_labels} <= set(vocabulary.labels)
    require(known, "it allows labels that it does not have")
    require(type(vocabulary.single_root) is bool, "single_root is neither true nor false")
    width = vocabulary.vector_dim
    require(
        type(width) is int and 0 <= width <= limits.VECTOR_WIDTH,
        f"its vectors are past the limit of {limits.VECTOR_WIDTH:,} values",
    )
