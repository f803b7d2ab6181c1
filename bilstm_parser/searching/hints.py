"""Why a query may have found nothing: what it asks for and the input never has."""

import difflib
from collections import defaultdict
from collections.abc import Iterator
from unicodedata import normalize

from bilstm_parser.document.sentence import BLANK
from bilstm_parser.errors import quote
from bilstm_parser.scoring.shared_task import UNIVERSAL_FEATURES
from bilstm_parser.searching.graph import COLUMNS, Graph
from bilstm_parser.searching.query import EDGE, META, NODE, Condition, Query

_MOST_VALUES = 5_000  # of a feature, kept to suggest one


class Hints:
    def __init__(self, query: Query) -> None:
        blocks = [block for block in (query.pattern, *query.filters) if block.is_wanted]
        found = (pair for block in blocks for pair in block.conditions())
        self._asked = list(dict.fromkeys(pair for pair in found if not pair[1].negated))
        self._seen: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._has_edges = False

    def add(self, graph: Graph) -> None:
        self._has_edges |= graph.size(EDGE) > 0
        for kind, (feature, values, _, _) in self._asked:
            seen, own = self._seen[kind, feature], graph.column(kind, feature).values
            seen.update(own if len(seen) < _MOST_VALUES else values.intersection(own))

    def message(self) -> str:
        hints = [hint for pair in self._asked for hint in self._of_condition(*pair)]
        if not self._has_edges:
            hints = ["the input has no trees; give what bparse parse has written"]
        return "\n  ".join(["no match", *dict.fromkeys(hints)])

    def _of_condition(self, kind: str, condition: Condition) -> Iterator[str]:
        feature, values, expression, _ = condition
        seen = self._seen[kind, feature] - {BLANK}
        name = {EDGE: "label" if feature == "label" else f"label part {feature}"}.get(kind, feature)
        if not seen:
            yield unknown_feature(kind, name)
            return
        absent = {normalize("NFC", v) for v in values} - {normalize("NFC", v) for v in seen}
        for value in sorted(absent):
            if name == "label" and any(own.startswith(f"{value}:") for own in seen):
                yield f"the label {quote(value)} occurs only with subtypes; {_any_subtype(value)}"
            else:
                yield f"the {name} {quote(value)} never occurs{_suggestion(value, seen)}"
        if expression and expression.is_ocaml and set("(|{") & set(expression.written):
            yield 'in re"...", the signs ( | ) { } are plain characters, as in Grew; or use /.../'


def unknown_feature(kind: str, name: str) -> str:
    owner = {EDGE: "edge", META: "sentence"}.get(kind, "word")
    known = {*COLUMNS, *UNIVERSAL_FEATURES}
    near = _suggestion(name, known) if kind == NODE and name not in known else ""
    return (
        f"no {owner} has {quote(name)}{near or '; check its spelling, and that the input has it'}"
    )


def _any_subtype(label: str) -> str:
    return f'write -[re"{label}:.*"]->' if ":" in label else f"write -[1={label}]->"


def _suggestion(value: str, seen: set[str]) -> str:
    spellings = {own.lower(): own for own in sorted(seen)}
    nearest = difflib.get_close_matches(value.lower(), spellings, n=3)
    if not nearest:
        return ""
    return f"; did you mean {' or '.join(quote(spellings[own]) for own in nearest)}?"
