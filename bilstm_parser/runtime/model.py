"""A trained model: everything that parsing needs, and its place in a model file."""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from bilstm_parser import limits
from bilstm_parser.config import Config, validate
from bilstm_parser.errors import ConfigError, ModelError
from bilstm_parser.files import PathLike
from bilstm_parser.runtime.chen_manning import ChenManningNetwork
from bilstm_parser.runtime.graph import GraphNetwork
from bilstm_parser.runtime.network import VECTORS, Network, Weights
from bilstm_parser.runtime.stack_lstm import StackLstmNetwork
from bilstm_parser.runtime.transition import ArcHybridNetwork, ArcSwapNetwork
from bilstm_parser.storage import (
    Archive,
    read_archive,
    reading,
    require,
    require_classes,
    require_shapes,
    require_strings,
    write_archive,
)
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.vocabulary import Vocabulary

_NETWORKS: dict[str, type[Network[Any]]] = {
    "graph": GraphNetwork,
    "arc-swap": ArcSwapNetwork,
    "arc-hybrid": ArcHybridNetwork,
    "stack-lstm": StackLstmNetwork,
    "chen-manning": ChenManningNetwork,
}


def build_network(config: Config, vocabulary: Vocabulary) -> Network[Any]:
    network = _NETWORKS[config.parser](config, vocabulary)
    count = sum(map(math.prod, weight_shapes(network).values()))
    if count > limits.MODEL_WEIGHTS:
        raise ConfigError(
            f"the model would have {count:,} weights, more than the limit of "
            f"{limits.MODEL_WEIGHTS:,}; choose smaller sizes or fewer vectors"
        )
    return network


def weight_shapes(network: Network[Any]) -> dict[str, tuple[int, ...]]:
    shapes = {name: spec.shape for name, spec in network.specs().items()}
    if network.vocabulary.vector_dim:
        shapes[VECTORS] = (len(network.vocabulary.vector_words) + 1, network.vocabulary.vector_dim)
    return shapes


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

    def save(self, path: PathLike) -> None:
        write_archive(path, self.to_archive())

    def to_archive(self) -> Archive:
        vocabulary = {f.name: getattr(self.vocabulary, f.name) for f in fields(Vocabulary)}
        archive = Archive(
            {"config": self.config.to_dict(), "vocabulary": vocabulary, "training": self.training},
            {},
        )
        archive.add_group("parser", self.weights)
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
            vocabulary = Vocabulary(**description["vocabulary"])
            _require_sound(vocabulary)
            network = build_network(validate(description["config"]), vocabulary)
            weights = archive.group("parser")
            require_shapes(weights, weight_shapes(network))
            return cls(network, weights, Tagger.from_archive(archive), description["training"])


def _require_sound(vocabulary: Vocabulary) -> None:
    for name in ("words", "tags", "vector_words"):
        require_strings(getattr(vocabulary, name), f"its {name}")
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
