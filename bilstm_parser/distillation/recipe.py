"""What a model is distilled from, as a file and the options of `distill` name it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bilstm_parser.config.presets import read_mapping
from bilstm_parser.config.rules import ValueRule, checked, name_or_path, whole
from bilstm_parser.distillation.mending import Mend
from bilstm_parser.errors import ConfigError, quote, suggest
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.stored.card import Card
from bilstm_parser.ud.rules import RULES as UD_RULES

Sources = Mapping[str, str]  # each file or folder, with its credit
ROLES = "train", "dev", "test", "related", "text", "respaced_text", "lexicon", "token_examples"


@dataclass(frozen=True)
class Recipe:
    train: Sources = field(default_factory=dict)
    dev: Sources = field(default_factory=dict)
    test: Sources = field(default_factory=dict)
    related: Sources = field(default_factory=dict)
    text: Sources = field(default_factory=dict)
    respaced_text: Sources = field(default_factory=dict)  # fit to parse, but not to teach tokens
    lexicon: Sources = field(default_factory=dict)
    token_examples: Sources = field(default_factory=dict)  # CoNLL-U for the tokeniser alone
    mend: Sequence[Mend] = ()  # of the training and dev sets
    rules: Sequence[str] = ()  # of UD, which the model obeys even if its treebank does not
    transformer: str = "FacebookAI/xlm-roberta-base"
    words: int = 3_000_000  # the most that the teacher parses
    teacher: Mapping[str, object] = field(default_factory=dict)  # settings
    student: Mapping[str, object] = field(default_factory=dict)
    card: Card = field(default_factory=Card)

    @classmethod
    def read(cls, path: PathLike, data: str) -> "Recipe":
        """Its paths start at the folder `data`, or with `./` at its own."""

        def located(name: str) -> str:
            return os.path.join(os.path.dirname(path) if name.startswith("./") else data, name)

        source, values = input_name(path), dict[str, Any]()
        for key, value in read_mapping(path).items():
            if key == "card":
                values[key] = Card.of(value, source)
            elif key == "mend":
                changes = checked(f"{source}: {key}", value, _changes)
                values[key] = [Mend.of(query, change, source) for query, change in changes.items()]
            elif key in ROLES:
                sources = checked(f"{source}: {key}", value, _sources)
                values[key] = {located(name): credit for name, credit in sources.items()}
            elif key in _RULES:
                values[key] = checked(f"{source}: {key}", value, _RULES[key])
            else:
                hint = suggest(key, ["card", "mend", *ROLES, *_RULES])
                raise ConfigError(f"{source}: a recipe has no {quote(key)}; {hint}")
        return cls(**values)

    def with_sources(self, given: Mapping[str, Sequence[str]]) -> "Recipe":
        """Files that are given for a role replace the recipe's, and take their credits along."""
        changes: dict[str, Any] = {r: dict.fromkeys(own, "") for r, own in given.items() if own}
        if "text" in changes:
            changes["respaced_text"] = {}
        if "train" in changes:
            changes = {"dev": {}, "test": {}} | changes
        return replace(self, **changes)

    def credited_card(self) -> Card:
        credits = [credit for role in ROLES for credit in getattr(self, role).values() if credit]
        data = list(dict.fromkeys([*credits, *self.card.data]))
        return replace(self.card, data=Card.of({"data": data}, "the recipe").data)


def _sources(value: object) -> dict[str, str]:
    listed = [value] if isinstance(value, str) else value
    if isinstance(listed, list):
        return dict.fromkeys(map(name_or_path, listed), "")
    if isinstance(listed, dict) and all(isinstance(credit, str) for credit in listed.values()):
        return {name_or_path(path): credit for path, credit in listed.items()}
    raise ValueError("it must list paths, or give each path with its credit")


def _changes(value: object) -> dict[str, object]:
    if isinstance(value, dict):
        return value
    raise ValueError("it must give each query with its change, as in 'pattern { … }': V.Person=1")


def _rule_names(value: object) -> list[str]:
    if not isinstance(value, list):
        raise ValueError("it must list rules of UD, as in [one-subject]")
    for name in map(str, value):
        if name not in UD_RULES:
            raise ValueError(f"there is no rule {quote(name)}; {suggest(name, UD_RULES)}")
    return value


def _settings(value: object) -> dict[str, object]:
    if isinstance(value, dict):
        return value
    raise ValueError("it must be settings, as in {epochs: 8}")


_RULES: dict[str, ValueRule] = {
    "rules": _rule_names,
    "transformer": name_or_path,
    "words": whole(1, 10**9),
    "teacher": _settings,
    "student": _settings,
}
