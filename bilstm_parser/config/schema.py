"""The keys of each kind of parser and their ranges. Defaults live in `configs/` alone."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any

from bilstm_parser.config.rules import Rule, flag, names, one_of, real, text, whole
from bilstm_parser.errors import ConfigError, quote, suggest
from bilstm_parser.transitions.slots import SLOT_SYNTAX, parse_slot

SURFACE_FEATURES = ("dist", "signed-dist", "h±1", "d±1", "h±2", "d±2")
PARTIAL_TREE_PARSERS = "only biaffine, and gbmin and gbsibl without ablation, take partial trees"
AUXILIARY = ("xpos", "feats")
GRAPH_POSITIONS = ("h", "d", "s", "c", "g", "h±1", "d±1", "h±2", "d±2")
TRANSITION_POSITIONS = (
    *(f"{area}{depth}" for area in "sb" for depth in range(3)),
    *(f"s{depth}{child}" for depth in range(3) for child in ("L", "R", "L~", "R~")),
)

Width = Annotated[int, whole(1, 4096)]
Probability = Annotated[float, real(0, 1)]
Dropout = Annotated[float, real(0, 0.95)]
GramCount = Annotated[int, whole(0, 20)]
Flag = Annotated[bool, flag]
Features = Annotated[tuple[str, ...], names(parse_slot, SLOT_SYNTAX, fewest=1)]
Oracle = Annotated[str, one_of("lazy", "eager")]


@dataclass(frozen=True)
class Config:
    arch: Annotated[str, text]
    parser: Annotated[str, text]

    seed: Annotated[int, whole(0, 2**32 - 1)]
    epochs: Annotated[int, whole(1, 100_000)]
    patience: Annotated[int, whole(0, 100_000)]
    min_gain: Annotated[float, real(0, 100)]
    batch_size: Annotated[int, whole(1, 100_000)]
    batch_words: Annotated[int, whole(0, 10_000_000)]
    optimizer: Annotated[str, one_of("adam", "adagrad", "sgd")]
    learning_rate: Annotated[float, real(1e-9, 1e30)]
    learning_rate_decay: Annotated[float, real(0, 100)]
    halving_updates: Annotated[int, whole(0, 10**9)]
    adam_beta2: Annotated[float, real(0.5, 0.99999)]
    clip_norm: Annotated[float, real(0, 1e9)]
    l2: Annotated[float, real(0, 1)]
    weight_decay: Annotated[float, real(0, 10)]
    average_epochs: Annotated[float, real(0, 1000)]
    float16: Flag
    roots: Annotated[str, one_of("auto", "single", "multiple")]

    tags: Annotated[str, one_of("given", "predicted")]
    folds: Annotated[int, whole(2, 100)]
    tagger_iterations: Annotated[int, whole(1, 10_000)]
    tagger_l1: Annotated[float, real(0, 1000)]
    tagger_l2: Annotated[float, real(0, 1000)]

    normalize_words: Flag
    word_dropout: Annotated[float, real(0, 1000)]
    singleton_dropout: Probability
    tag_dropout: Annotated[float, real(0, 1000)]
    max_vectors: Annotated[int, whole(0, 5_000_000)]

    word_dim: Width
    tag_dim: Annotated[int, whole(0, 4096)]
    hidden_dim: Width

    @property
    def takes_partial_trees(self) -> bool:
        return False

    def to_dict(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self).items()
        }


@dataclass(frozen=True)
class BilstmConfig(Config):
    lstm_dim: Width
    lstm_layers: Annotated[int, whole(0, 8)]
    ablate: Annotated[str, one_of("none", *TRANSITION_POSITIONS)]

    @property
    def ablated(self) -> bool:
        return self.ablate != "none"

    def __post_init__(self) -> None:
        if self.ablated and not self.lstm_layers:
            raise ConfigError("ablate deletes a word from the BiLSTM; set lstm_layers above 0")


@dataclass(frozen=True)
class GraphConfig(BilstmConfig):
    ablate: Annotated[str, one_of("none", *GRAPH_POSITIONS)]
    siblings: Flag
    surface: Annotated[
        tuple[str, ...], names(SURFACE_FEATURES.__contains__, ", ".join(SURFACE_FEATURES), fewest=0)
    ]
    decoder: Annotated[str, one_of("eisner", "chu-liu-edmonds")]
    cost_augmented: Flag

    @property
    def takes_partial_trees(self) -> bool:
        return not self.ablated

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.siblings and self.decoder != "eisner":
            raise ConfigError("sibling parts need decoder eisner; for other decoders use gbmin")
        if self.siblings and self.ablated:
            raise ConfigError("ablate works on single arcs, not sibling parts; use gbmin")
        if {"dist", "signed-dist"} <= set(self.surface):
            raise ConfigError("surface may hold dist or signed-dist, not both")


@dataclass(frozen=True)
class BiaffineConfig(BilstmConfig):
    ablate: Annotated[str, one_of("none")]
    max_words: Annotated[int, whole(0, 5_000_000)]
    max_grams: Annotated[int, whole(0, 5_000_000)]
    prefixes: GramCount
    suffixes: GramCount
    inner_grams: GramCount
    cell: Annotated[str, one_of("tied", "vanilla")]
    residual: Flag
    label_dim: Width
    distance: Flag
    decoder: Annotated[str, one_of("auto", "eisner", "chu-liu-edmonds")]
    dropout: Dropout
    recurrent_dropout: Dropout
    gram_dropout: Dropout
    input_dropout: Dropout
    scorer_dropout: Dropout
    hide_tags: Annotated[float, real(0.05, 0.95)]
    tag_weight: Annotated[float, real(0, 100)]
    auxiliary: Annotated[
        tuple[str, ...], names(AUXILIARY.__contains__, ", ".join(AUXILIARY), fewest=0)
    ]

    @property
    def takes_partial_trees(self) -> bool:
        return True


@dataclass(frozen=True)
class ArcSwapConfig(BilstmConfig):
    features: Features
    oracle: Oracle


@dataclass(frozen=True)
class ArcHybridConfig(BilstmConfig):
    features: Features
    explore: Flag
    explore_probability: Probability


@dataclass(frozen=True)
class StackLstmConfig(Config):
    action_dim: Width
    relation_dim: Width
    lstm_dim: Width
    lstm_layers: Annotated[int, whole(1, 8)]
    cell: Annotated[str, one_of("coupled", "separate", "simple")]
    composition: Flag
    dropout: Dropout
    oracle: Oracle


@dataclass(frozen=True)
class ChenManningConfig(Config):
    features: Features
    label_dim: Width
    dropout: Dropout
    precomputed_words: Annotated[int, whole(0, 100_000)]


SCHEMAS: dict[str, type[Config]] = {
    "biaffine": BiaffineConfig,
    "graph": GraphConfig,
    "arc-swap": ArcSwapConfig,
    "arc-hybrid": ArcHybridConfig,
    "stack-lstm": StackLstmConfig,
    "chen-manning": ChenManningConfig,
}


def validate(settings: Mapping[str, object], origins: Mapping[str, str] | None = None) -> Config:
    """Check complete settings. `origins` says where keys were set, for the messages."""

    def problem(key: str, cause: str) -> ConfigError:
        return ConfigError(f"{origins[key]}: {cause}" if origins and key in origins else cause)

    def checked(key: str, rule: Rule) -> Any:
        if key not in settings:
            raise ConfigError(f"the setting '{key}' is missing")
        try:
            return rule(settings[key])
        except ValueError as error:
            raise problem(key, f"{key} is {quote(settings[key])}, but {error}") from None

    schema = SCHEMAS[checked("parser", one_of(*SCHEMAS))]
    rules = _rules(schema)
    for key in settings:
        if key not in rules:
            if any(key in _rules(other) for other in SCHEMAS.values()):
                cause = f"'{key}' does not apply to {settings.get('arch')}"
                raise problem(key, f"{cause}; change --arch, or drop the option that sets it")
            raise problem(key, f"unknown setting {quote(key)}; {suggest(key, rules)}")
    return schema(**{key: checked(key, rule) for key, rule in rules.items()})


def is_structural(key: str) -> bool:
    """Whether trained weights lose their meaning when this setting changes."""
    return key.endswith("_dim") or key in (
        *("parser", "normalize_words", "lstm_layers", "residual", "distance", "auxiliary"),
        *("prefixes", "suffixes", "inner_grams", "siblings", "surface", "features", "cell"),
        "composition",
    )


def applies(key: str, parser: object) -> bool:
    return key in _rules(SCHEMAS[str(parser)])


def _rules(schema: type[Config]) -> dict[str, Rule]:
    return {field.name: vars(field.type)["__metadata__"][0] for field in fields(schema)}
