"""What every measurement returns."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

Row = dict[str, Any]  # text, numbers, truth values, lists of text, or None where undefined

FEWEST_SAMPLES = 10  # a mean of fewer is noise: it is listed, but ranks last or is not drawn


@dataclass(frozen=True)
class Table:
    """A row for each observation. The name and the columns are public: JSON and TSV show them."""

    name: str
    title: str
    columns: tuple[str, ...]
    rows: list[Row]
    # For people, the values of these columns become headings over the columns after them.
    across: tuple[str, ...] = ()
    brief: Mapping[str, int] = field(default_factory=dict)  # rows worth showing, by system

    def distinct(self, column: str) -> list[Any]:
        return list(dict.fromkeys(row[column] for row in self.rows))

    def where(self, **wanted: object) -> list[Row]:
        return [row for row in self.rows if all(row[key] == wanted[key] for key in wanted)]

    def top(self, count: int | None = None) -> "Table":
        """Each system's first rows if the table is a ranking: `count`, or its usual number."""
        if not self.brief:
            return self
        seen: Counter[str] = Counter()
        rows = []
        for row in self.rows:
            seen[row["system"]] += 1
            if seen[row["system"]] <= (count or self.brief[row["system"]]):
                rows.append(row)
        return replace(self, rows=rows, brief={})


class Percent(float):
    """A share of 100. Tables for people show it with its sign."""


class Probability(float):
    """From 0 to 1. Tables for people show its leading digits, however small it is."""


def percent(part: float, whole: float) -> Percent | None:
    return Percent(100 * part / whole) if whole else None
