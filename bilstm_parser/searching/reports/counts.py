"""How often the values of some keys occur among the matches."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from bilstm_parser.document.sentence import BLANK
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.hints import unknown_feature
from bilstm_parser.searching.matcher import Table
from bilstm_parser.searching.query import META, Key, Query
from bilstm_parser.searching.reports.base import Report
from bilstm_parser.searching.syntax import feature_problem, key_of
from bilstm_parser.writers.tables import table_line

_KEY = re.compile(r'(?:[^,"]|"[^"]*")+')
log = logging.getLogger(__name__)


class Frequencies(Report):
    def __init__(self, query: Query, options: Sequence[str]) -> None:
        self._kinds = query.pattern.kinds
        self._names = [name.strip() for own in options for name in _KEY.findall(own) or [own]]
        self._keys = list(map(self._checked, self._names))
        self.needs_places = any(key.name == META for key in self._keys)
        self._counts: Counter[tuple[str, ...]] = Counter()
        # For logDice: how often each value occurs in the whole input, matched or not.
        self._features = [(self._kinds[name], feature) for name, feature in self._keys]
        self._totals = {own: Counter[str]() for own in self._features if len(self._keys) == 2}

    def write(self, graph: Graph, matches: Table) -> Iterable[bytes]:
        columns = [
            graph.values(*feature, matches[key.name]).cells()
            for feature, key in zip(self._features, self._keys, strict=True)
        ]
        self._counts.update(zip(*columns, strict=True))
        for (kind, feature), totals in self._totals.items():
            values, places = graph.column(kind, feature)
            weights = graph.layout.lengths if kind == META else None
            counts = np.bincount(places, weights, len(values)).astype(np.int64).tolist()
            for value, count in zip(values, counts, strict=True):
                totals[value] = totals.get(value, 0) + count
        return ()

    def finish(self) -> bytes:
        for feature, cells in zip(self._features, zip(*self._counts, strict=True), strict=False):
            if set(cells) == {BLANK}:
                log.warning(f"among the matches, {unknown_feature(*feature)}")
        lines = [table_line([*self._names, "count", *["logDice"] * bool(self._totals)])]
        for values, count in sorted(self._counts.items(), key=lambda pair: (-pair[1], pair[0])):
            numbers = [str(count)]
            if self._totals:
                numbers.append(f"{self._log_dice(values, count):.2f}")
            lines.append(table_line(values, numbers))
        return b"".join(lines)

    def _log_dice(self, values: Sequence[str], count: int) -> float:
        """Rychlý (2008), "A lexicographer-friendly association score"."""
        pairs = zip(self._features, values, strict=True)
        return 14 + math.log2(2 * count / sum(self._totals[own][value] for own, value in pairs))

    def _checked(self, text: str) -> Key:
        key = key_of(text)
        if key.name not in self._kinds or key.name.isdigit() or not key.feature:
            names = ", ".join(name for name in self._kinds if not name.isdigit())
            raise ConfigError(
                f"cannot count {quote(text)}; write NAME.FEATURE, as in X.lemma, with one of the "
                f"pattern's names: {names}"
            )
        if cause := feature_problem(self._kinds[key.name], key.feature):
            raise ConfigError(f"cannot count {quote(text)}: {cause}")
        return key
