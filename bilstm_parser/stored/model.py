"""A trained model: everything that parsing needs, and its place in a model file."""

import math
import pkgutil
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, Self, cast

import numpy as np

from bilstm_parser import limits
from bilstm_parser.config import Config, from_stored
from bilstm_parser.errors import ConfigError, ModelError
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.storage import (
    Archive,
    reading,
    require,
    require_shapes,
    write_archive,
)
from bilstm_parser.runtime.layers.quantized import Quantized, chosen_precision
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.catalogue import archive_named
from bilstm_parser.stored.migrations import migrated
from bilstm_parser.stored.small_weights import SmallWeights
from bilstm_parser.vocabulary.vocabulary import Vocabulary

if TYPE_CHECKING:
    from bilstm_parser.tagging.feature_table import FeatureTable
    from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
    from bilstm_parser.tagging.lemmatizer import Lemmatizer
    from bilstm_parser.tagging.tagger import Tagger
    from bilstm_parser.tokenizer.tokenizer import Tokenizer
    from bilstm_parser.ud.rulebook import Rulebook


class Part(Protocol):
    """What a model may hold beside its parser. It stores itself under its name in `PARTS`."""

    def add_to(self, archive: Archive) -> None: ...

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        """It checks all that it reads, with `storage.require`."""


# Each is a field of `Model`. By name, so that a model imports only the parts that it has.
PARTS = {
    "tagger": "tagging.tagger:Tagger",
    "rules": "ud.rulebook:Rulebook",
    "tokenizer": "tokenizer.tokenizer:Tokenizer",
    "lemmas": "tagging.lemma_lexicon:LemmaLexicon",
    "feature_table": "tagging.feature_table:FeatureTable",
}


def _stored_part(name: str, archive: Archive) -> Part:
    kind: type[Part] = pkgutil.resolve_name(f"bilstm_parser.{PARTS[name]}")
    return kind.from_archive(archive)


def build_network(config: Config, vocabulary: Vocabulary) -> Network[Any]:
    name = config.class_name(config.network_class)
    kind = pkgutil.resolve_name(f"bilstm_parser.runtime.parsers.{name}")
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


def stored_tagger(archive: Archive, name: PathLike) -> "Tagger":
    with reading(name):
        return cast("Tagger", _stored_part("tagger", migrated(archive)))


@dataclass(frozen=True)
class Model:
    network: Network[Any]
    weights: Weights
    training: dict[str, Any]  # how it was trained; never needed for parsing
    tagger: "Tagger | None" = None
    rules: "Rulebook | None" = None
    tokenizer: "Tokenizer | None" = None
    lemmas: "LemmaLexicon | None" = None
    feature_table: "FeatureTable | None" = None
    card: Card = field(default_factory=Card)

    @property
    def config(self) -> Config:
        return self.network.config

    @property
    def vocabulary(self) -> Vocabulary:
        return self.network.vocabulary

    @property
    def parts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PARTS}

    @cached_property
    def prepared_weights(self) -> Weights:
        return self.network.prepare(self.weights)

    @cached_property
    def _quantized_weights(self) -> Weights:
        prepared = self.prepared_weights
        return {**prepared, **{n: Quantized(prepared[n]) for n in self.network.large_matrices()}}

    def prepared(self, precision: str) -> Weights:
        is_int8 = chosen_precision(precision) == "int8"
        with np.errstate(all="ignore"):
            return self._quantized_weights if is_int8 else self.prepared_weights

    @property
    def can_tag(self) -> bool:
        return bool(self.vocabulary.tags if self.config.tags_itself else self.tagger)

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that it can write beyond UPOS, HEAD and DEPREL."""
        learned = [name for name in self.vocabulary.tag_pairs if self.vocabulary.auxiliary[name]]
        return ("lemma", *learned) if self.lemmas else tuple(learned)

    @cached_property
    def lemmatizer(self) -> "Lemmatizer":
        from bilstm_parser.tagging.lemmatizer import Lemmatizer

        assert self.lemmas
        return Lemmatizer(self.lemmas)

    def made_small(self) -> "Model":
        """With its weights rounded to few bits. It is then saved compressed."""
        return replace(self, weights=SmallWeights.of(self.weights))

    def save(self, path: PathLike) -> None:
        write_archive(path, self.to_archive())

    def to_archive(self) -> Archive:
        archive = Archive({"config": self.config.to_dict(), "training": self.training}, {})
        if isinstance(self.weights, SmallWeights):
            self.weights.add_to(archive)
        else:
            archive.add_group("parser", stored_weights(self.config, self.weights))
        self.card.add_to(archive)
        for part in (self.vocabulary, *self.parts.values()):
            if part is not None:
                part.add_to(archive)
        return archive

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        return cls.from_archive(archive_named(path), path)

    @classmethod
    def from_archive(cls, archive: Archive, name: PathLike) -> "Model":
        if not holds_parser(archive):
            raise ModelError(f"{name} holds a tagger and no parser; use it with `bparse tag`")
        with reading(name):
            for key in ("config", "vocabulary", "training"):
                require(isinstance(archive.description[key], dict), f"its {key} is malformed")
            archive = migrated(archive)
            config = from_stored(archive.description["config"])
            network = build_network(config, Vocabulary.from_archive(archive, config))
            weights, shapes = archive.group("parser"), weight_shapes(network)
            if not weights:
                weights = SmallWeights.from_archive(archive, shapes)
            require_shapes(weights, shapes)
            stored = [key for key in PARTS if key in archive.description]
            parts: dict[str, Any] = {key: _stored_part(key, archive) for key in stored}
            card = Card.from_archive(archive)
            return cls(network, weights, archive.description["training"], card=card, **parts)
