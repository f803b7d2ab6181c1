"""The settings of each kind of parser, and what it can do. Defaults live in `configs/` alone.

A setting's annotation holds its rule, then `FIXED` and `Off` where they apply.
"""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any, ClassVar, NamedTuple

from bilstm_parser.config.rules import (
    ValueRule,
    checked,
    flag,
    name_or_path,
    names,
    one_of,
    real,
    some_of,
    text,
    whole,
)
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

FIXED = "fixed"  # trained weights lose their meaning if it changes, so --init may not change it


class Off(NamedTuple):
    """Marks a setting added after a release: at this value, all is as it was without it."""

    value: object


Width = Annotated[int, whole(1, 4096), FIXED]
Chance = Annotated[float, real(0, 1)]
DropoutRate = Annotated[float, real(0, 0.95)]
GramCount = Annotated[int, whole(0, 20), FIXED]
Flag = Annotated[bool, flag]
SlotNames = Annotated[tuple[str, ...], names(parse_slot, SLOT_SYNTAX, fewest=1), FIXED]
Oracle = Annotated[str, one_of("lazy", "eager")]


@dataclass(frozen=True, eq=False, repr=False)
class Config:
    """The settings of every parser."""

    # By name, so that a command imports only what it runs.
    network_class: ClassVar[str]  # in runtime/parsers/
    learner_class: ClassVar[str]  # in models/
    reads_spelling: ClassVar[bool] = False  # the character n-grams of each word
    tags_itself: ClassVar[bool] = False  # or else the model holds a CRF
    takes_beam: ClassVar[bool] = False
    gives_confidence: ClassVar[bool] = False
    gives_impact: ClassVar[bool] = False  # models/impact.py knows its decisions

    # Settings that only some parsers have. The others behave as if they had these values.
    auxiliary = tuple[str, ...]()
    max_words = sys.maxsize
    transformer = ""
    imitate = ""
    lemmatizer = False
    ud_rules = False

    arch: Annotated[str, text]
    parser: Annotated[str, text, FIXED]

    seed: Annotated[int, whole(0, 2**32 - 1)]
    epochs: Annotated[int, whole(1, 100_000)]
    related_epochs: Annotated[int, whole(0, 100_000), Off(0)]
    patience: Annotated[int, whole(0, 100_000)]
    min_gain: Annotated[float, real(0, 100), Off(0.0)]
    batch_size: Annotated[int, whole(1, 100_000)]
    batch_words: Annotated[int, whole(0, 10_000_000), Off(0)]
    optimizer: Annotated[str, one_of("adam", "adagrad", "sgd")]
    learning_rate: Annotated[float, real(1e-9, 1e30)]
    learning_rate_decay: Annotated[float, real(0, 100)]
    halving_updates: Annotated[int, whole(0, 10**9), Off(0)]
    adam_beta2: Annotated[float, real(0.5, 0.99999), Off(0.999)]
    clip_norm: Annotated[float, real(0, 1e9)]
    l2: Annotated[float, real(0, 1)]
    weight_decay: Annotated[float, real(0, 10), Off(0.0)]
    average_epochs: Annotated[float, real(0, 1000)]
    exact_resume: Annotated[Flag, Off(False)]
    float16: Annotated[Flag, Off(False)]
    roots: Annotated[str, one_of("auto", "single", "multiple")]
    tokenizer: Annotated[Flag, Off(False)]

    tags: Annotated[str, one_of("given", "predicted")]
    folds: Annotated[int, whole(2, 100)]
    tagger_iterations: Annotated[int, whole(1, 10_000)]
    tagger_l1: Annotated[float, real(0, 1000)]
    tagger_l2: Annotated[float, real(0, 1000)]

    normalize_words: Annotated[Flag, FIXED]
    word_dropout: Annotated[float, real(0, 1000)]
    singleton_dropout: Chance
    tag_dropout: Annotated[float, real(0, 1000)]
    max_vectors: Annotated[int, whole(0, 5_000_000)]

    word_dim: Width
    tag_dim: Annotated[int, whole(0, 4096), FIXED]
    hidden_dim: Width

    # Written once, since generating these for each kind would slow the start of every command.
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(**{vars(self)})"

    def class_name(self, intact: str) -> str:
        """For `network_class` or `learner_class`. Ablated parsers have classes of their own."""
        return f"ablated:Ablated{intact.partition(':')[2]}" if self.ablated else intact

    @property
    def last_epoch(self) -> int:
        return self.related_epochs + self.epochs

    @property
    def takes_partial_trees(self) -> bool:
        return False

    @property
    def ablated(self) -> bool:
        return False

    @property
    def reads_gold(self) -> bool:
        """Whether it needs the gold tree even to parse."""
        return False

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        """Those that others leave without effect, each with what it needs."""
        if self.optimizer != "adam":
            yield "adam_beta2", "the optimizer adam"
        if self.optimizer == "adagrad":
            yield "exact_resume", "the optimizer adam"
        if not self.patience:
            yield "min_gain", "patience above 0"
        if not self.tag_dim:
            yield "tag_dropout", "tag_dim above 0"

    def to_dict(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self).items()
        }

    def without_off(self) -> dict[str, Any]:
        """The settings that name a run: adding a setting to bparse leaves them as they are."""
        off = off_values(type(self))
        settings = self.to_dict().items()
        return {key: value for key, value in settings if key not in off or value != off[key]}


@dataclass(frozen=True, eq=False, repr=False)
class BilstmConfig(Config):
    """The parsers that read a sentence with a BiLSTM."""

    lstm_dim: Width
    lstm_layers: Annotated[int, whole(0, 8), FIXED]
    ablate: Annotated[str, one_of("none", *TRANSITION_POSITIONS)]

    @property
    def ablated(self) -> bool:
        return self.ablate != "none"

    def __post_init__(self) -> None:
        if self.ablated and not self.lstm_layers:
            raise ConfigError("ablate deletes a word from the BiLSTM; set lstm_layers above 0")


@dataclass(frozen=True, eq=False, repr=False)
class PaperBilstmConfig(BilstmConfig):
    """The encoder of Kiperwasser & Goldberg 2016 and Falenska & Kuhn 2019."""

    gives_impact = True

    lstm_dropout: Annotated[DropoutRate, Off(0.0)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ablated and self.lstm_dropout:
            raise ConfigError("an ablated model trains without dropout; set lstm_dropout to 0")

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        yield from super().idle_settings()
        if not self.lstm_layers:
            yield "lstm_dropout", "lstm_layers above 0"


@dataclass(frozen=True, eq=False, repr=False)
class GraphConfig(PaperBilstmConfig):
    """`gbmin` and `gbsibl`."""

    network_class = "graph:GraphNetwork"
    learner_class = "graph:GraphLearner"

    ablate: Annotated[str, one_of("none", *GRAPH_POSITIONS)]
    siblings: Annotated[Flag, FIXED]
    surface: Annotated[tuple[str, ...], some_of(SURFACE_FEATURES, fewest=0), FIXED]
    decoder: Annotated[str, one_of("eisner", "chu-liu-edmonds")]
    cost_augmented: Flag

    @property
    def takes_partial_trees(self) -> bool:
        return not self.ablated

    @property
    def reads_gold(self) -> bool:
        return self.ablate not in ("none", "h", "d")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.siblings and self.decoder != "eisner":
            raise ConfigError("sibling parts need decoder eisner; for other decoders use gbmin")
        if self.siblings and self.ablated:
            raise ConfigError("ablate works on single arcs, not sibling parts; use gbmin")
        if {"dist", "signed-dist"} <= set(self.surface):
            raise ConfigError("surface may hold dist or signed-dist, not both")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BiaffineConfig(BilstmConfig):
    """`biaffine` and `biaffine-large`."""

    network_class = "biaffine:BiaffineNetwork"
    learner_class = "biaffine:BiaffineLearner"
    reads_spelling = True
    tags_itself = True
    gives_confidence = True
    gives_impact = True

    ablate: Annotated[str, text]
    max_words: Annotated[int, whole(0, 5_000_000)]
    max_grams: Annotated[int, whole(0, 5_000_000)]
    prefixes: GramCount
    suffixes: GramCount
    inner_grams: GramCount
    cell: Annotated[str, one_of("tied", "vanilla"), FIXED]
    residual: Annotated[Flag, FIXED]
    label_dim: Width
    distance: Annotated[Flag, FIXED]
    decoder: Annotated[str, one_of("auto", "eisner", "chu-liu-edmonds")]
    transformer: Annotated[str, name_or_path, FIXED, Off("")]
    transformer_layer: Annotated[int, whole(1, 1000), FIXED, Off(8)]
    transformer_mix: Annotated[int, whole(1, 1000), FIXED, Off(4)]
    imitate: Annotated[str, name_or_path, Off("")]
    lemmatizer: Annotated[Flag, Off(False)]
    ud_rules: Annotated[Flag, Off(False)]
    dropout: DropoutRate
    recurrent_dropout: DropoutRate
    gram_dropout: DropoutRate
    input_dropout: DropoutRate
    scorer_dropout: DropoutRate
    hide_tags: Annotated[float, real(0.05, 0.95)]
    tag_weight: Annotated[float, real(0, 100)]
    auxiliary: Annotated[tuple[str, ...], some_of(AUXILIARY, fewest=0), FIXED]

    @property
    def takes_partial_trees(self) -> bool:
        return True

    def __post_init__(self) -> None:
        if self.ablated:
            raise ConfigError(
                f"'ablate' does not apply to {self.arch}; drop it, or give --arch gbmin or tbmin"
            )
        if self.transformer and self.imitate:
            raise ConfigError("a model that reads a transformer need not imitate one; drop either")

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        yield from super().idle_settings()
        if not self.lstm_layers:
            for key in "input_dropout", "recurrent_dropout", "cell":
                yield key, "lstm_layers above 0"
        if not self.tag_dim:
            yield "hide_tags", "tag_dim above 0"
        if not (self.transformer or self.imitate):
            for key in "transformer_layer", "transformer_mix":
                yield key, "--transformer or --imitate"


@dataclass(frozen=True, eq=False, repr=False)
class ArcSwapConfig(PaperBilstmConfig):
    """`tbmin` and `tbext`."""

    network_class = "transition:ArcSwapNetwork"
    learner_class = "arc_swap:ArcSwapLearner"

    features: SlotNames
    oracle: Oracle


@dataclass(frozen=True, eq=False, repr=False)
class ArcHybridConfig(PaperBilstmConfig):
    """`arc-hybrid`."""

    network_class = "transition:ArcHybridNetwork"
    learner_class = "arc_hybrid:ArcHybridLearner"

    features: SlotNames
    explore: Flag
    explore_probability: Chance

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        yield from super().idle_settings()
        if not self.explore:
            yield "explore_probability", "explore: true"


@dataclass(frozen=True, eq=False, repr=False)
class StackLstmConfig(Config):
    """`stack-lstm`."""

    network_class = "stack_lstm:StackLstmNetwork"
    learner_class = "stack_lstm:StackLstmLearner"
    takes_beam = True

    action_dim: Width
    relation_dim: Width
    lstm_dim: Width
    lstm_layers: Annotated[int, whole(1, 8), FIXED]
    cell: Annotated[str, one_of("coupled", "separate", "simple"), FIXED]
    composition: Annotated[Flag, FIXED]
    dropout: DropoutRate
    oracle: Oracle


@dataclass(frozen=True, eq=False, repr=False)
class ChenManningConfig(Config):
    """`chen-manning`."""

    network_class = "chen_manning:ChenManningNetwork"
    learner_class = "chen_manning:ChenManningLearner"
    takes_beam = True

    features: SlotNames
    label_dim: Width
    dropout: DropoutRate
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

    def place(key: str) -> str:
        return f"{origins[key]}: " if origins and key in origins else ""

    def value_of(key: str, rule: ValueRule) -> Any:
        if key not in settings:
            raise ConfigError(f"the setting '{key}' is missing")
        return checked(place(key) + key, settings[key], rule)

    schema = SCHEMAS[value_of("parser", one_of(*SCHEMAS))]
    rules = {key: marks[0] for key, marks in _marks(schema).items()}
    for key in settings:
        if key not in rules:
            raise ConfigError(f"{place(key)}unknown setting {quote(key)}; {suggest(key, rules)}")
    return schema(**{key: value_of(key, rule) for key, rule in rules.items()})


def from_stored(settings: Mapping[str, object]) -> Config:
    """The settings of a model, checkpoint or run. Those that it predates are off."""
    return validate(completed(settings))


def completed(stored: Mapping[str, object]) -> dict[str, Any]:
    return {**off_values(SCHEMAS.get(str(stored.get("parser")), Config)), **stored}


def off_values(schema: type[Config]) -> dict[str, object]:
    marked = _marks(schema).items()
    return {key: mark.value for key, marks in marked for mark in marks if isinstance(mark, Off)}


def fixed_keys(schema: type[Config]) -> list[str]:
    return [key for key, marks in _marks(schema).items() if FIXED in marks]


def _marks(schema: type[Config]) -> dict[str, tuple[Any, ...]]:
    return {field.name: vars(field.type)["__metadata__"] for field in fields(schema)}
