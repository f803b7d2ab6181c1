"""What a model says of itself: its language, its licence, its data and its scores."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from bilstm_parser.config.presets import read_mapping
from bilstm_parser.config.rules import ValueRule, checked
from bilstm_parser.errors import ConfigError, quote, suggest
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.io.storage import CARD, Archive

_LANGUAGE_CODE = re.compile(r"([a-z]{2,3}(-[A-Za-z0-9]{1,8})*)?")


@dataclass(frozen=True)
class Card:
    language: str = ""  # a code such as `de`
    name: str = ""
    licence: str = ""
    treebank: str = ""  # the one whose conventions it follows, and whose test set gave `scores`
    data: tuple[str, ...] = ()  # each source, with its makers
    notes: tuple[str, ...] = ()
    scores: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def read(cls, path: PathLike) -> "Card":
        return cls.of(read_mapping(path), input_name(path))

    @classmethod
    def of(cls, given: object, source: str) -> "Card":
        if not isinstance(given, Mapping):
            raise ConfigError(f"{source}: a card is a list of 'key: value' lines")
        for key in given:
            if key not in _RULES:
                raise ConfigError(f"{source}: a card has no {quote(key)}; {suggest(key, _RULES)}")
        return cls(**{key: checked(f"{source}: {key}", given[key], _RULES[key]) for key in given})

    def add_to(self, archive: Archive) -> None:
        if self != Card():
            archive.description[CARD] = asdict(self)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Card":
        return cls.of(archive.description.get(CARD, {}), "its card")


def _line(value: object) -> str:
    """A card is printed, so it holds nothing that a terminal would act on."""
    if isinstance(value, str) and (line := " ".join(value.split())).isprintable():
        return line
    raise ValueError("it must be text; put it in quotes")


def _lines(value: object) -> tuple[str, ...]:
    return tuple(map(_line, value if isinstance(value, list | tuple) else [value]))


def _language(value: object) -> str:
    if isinstance(value, str) and _LANGUAGE_CODE.fullmatch(value):
        return value
    raise ValueError("it must be a code such as de or 'no'")  # YAML reads a bare no as false


def _scores(value: object) -> dict[str, float]:
    if isinstance(value, Mapping) and all(map(_is_score, value.values())):
        return {_line(metric): float(score) for metric, score in value.items()}
    raise ValueError("it must give a percentage for each metric, as in {las: 85.2}")


def _is_score(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 100


_RULES: dict[str, ValueRule] = {
    "language": _language,
    "name": _line,
    "licence": _line,
    "treebank": _line,
    "data": _lines,
    "notes": _lines,
    "scores": _scores,
}
