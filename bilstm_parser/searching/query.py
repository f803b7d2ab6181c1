"""A query, once it is read and checked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bilstm_parser.searching.expressions import Expression

NODE, EDGE, META = "node", "edge", "meta"  # what a name stands for; META is also the name itself


class Key(NamedTuple):
    """Such as X.lemma, e.label or meta.author."""

    name: str
    feature: str


class Condition(NamedTuple):
    """On one feature. With neither values nor an expression, it asks for any value."""

    feature: str
    values: frozenset[str] = frozenset()
    expression: Expression | None = None
    negated: bool = False  # then it asks for another value or, if any would do, for none


class Features(NamedTuple):
    name: str
    alternatives: list[list[Condition]]


class Edge(NamedTuple):
    """One end may be None, for *. Such an edge only has to exist, and is no part of the match."""

    name: str
    head: str | None
    dependent: str | None


class Distance(NamedTuple):
    first: str
    second: str
    sign: str  # such as <=
    number: int
    is_absolute: bool = False


class Dominance(NamedTuple):
    first: str
    second: str


class Comparison(NamedTuple):
    first: str
    second: str
    features: tuple[str, str]
    is_equal: bool


Constraint = Distance | Dominance | Comparison


@dataclass
class Block:
    """All `pattern` items together, or one `with` or `without`."""

    kinds: dict[str, str] = field(default_factory=lambda: {META: META})  # of each name in reach
    features: list[Features] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    is_wanted: bool = True

    def names(self, kind: str) -> list[str]:
        """Those that the query gave. A name that we made up for an edge is a number."""
        return [name for name, own in self.kinds.items() if own == kind and not name.isdigit()]

    def conditions(self) -> Iterator[tuple[str, Condition]]:
        """Each with the kind of thing that it tests."""
        for name, alternatives in self.features:
            yield from ((self.kinds[name], own) for each in alternatives for own in each)

    @property
    def uses_metadata(self) -> bool:
        names = [own.name for own in self.features]
        return META in names + [name for own in self.constraints for name in own[:2]]


class Query(NamedTuple):
    pattern: Block
    filters: list[Block]

    @property
    def uses_metadata(self) -> bool:
        return any(block.uses_metadata for block in (self.pattern, *self.filters))
