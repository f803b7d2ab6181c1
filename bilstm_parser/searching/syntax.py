"""Reading a query. Each slip is a `ConfigError` that points at its place."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, printable, quote
from bilstm_parser.searching.expressions import Expression
from bilstm_parser.searching.query import (
    EDGE,
    META,
    NODE,
    Block,
    Comparison,
    Condition,
    Distance,
    Dominance,
    Edge,
    Features,
    Key,
    Query,
)

_EDGE_FEATURES = ("label", "1", "2")
_ORDERS = {"<": ("=", 1), "<<": (">", 0), ">": ("=", -1), ">>": ("<", 0)}  # as distances
_FEATURES_LEFT_OUT = ("textform", "wordform", "__RAW_MISC__", "__id__")
_ITEMS_LEFT_OUT = {
    "global": "Grew's global is not supported; for metadata, write pattern { meta.NAME = ... }",
    "commands": "Grew's commands are not supported; a search changes nothing",
    "rule": "Grew's rules are not supported; a search changes nothing",
}
_USE_ENHANCED = "Grew's E: and enhanced=yes are not supported; pass --enhanced to follow DEPS"
_TERMINALS = {
    "NAME": "a name",
    "KEY": "a feature such as X.lemma",
    "WORD": "a word",
    "STRING": "a word in straight double quotes",
    "OCAML": "a regular expression",
    "PERL": "a regular expression",
    "$END": "the end of the query",
}


def read_query(text: str) -> Query:
    if not isinstance(text, str):
        raise ConfigError(f"expected a query as a str, not {quote(text)}")
    if len(text) > limits.QUERY_CHARACTERS:
        raise ConfigError(f"the query is past the limit of {limits.QUERY_CHARACTERS:,} characters")
    try:
        items: list[Any] = _parser().parse(text).children
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise _unexpected(text, error) from None
    clauses = [own for item in items if item.children[0] == "pattern" for own in item.children[1:]]
    pattern = _BlockReader(text, Block()).read(clauses)
    filters = [
        _BlockReader(text, Block(dict(pattern.kinds), is_wanted=keyword == "with")).read(clauses)
        for keyword, *clauses in (item.children for item in items)
        if keyword != "pattern"
    ]
    return Query(pattern, filters)


def key_of(text: str) -> Key:
    name, _, feature = text.partition(".")
    return Key(name, _unquoted(feature))


def feature_problem(kind: str, feature: str) -> str | None:
    if kind == EDGE and feature == "enhanced":
        return _USE_ENHANCED
    if kind == EDGE and feature not in _EDGE_FEATURES:
        return f"an edge's {feature} is not supported; use label, 1 or 2"
    if kind == NODE and feature in _FEATURES_LEFT_OUT:
        return f"Grew's {feature} is not supported here"
    return None


@cache
def _parser() -> Lark:
    return Lark.open("query.lark", rel_to=__file__, parser="lalr")


class _BlockReader:
    """It has a method for each kind of clause in the grammar."""

    def __init__(self, text: str, block: Block) -> None:
        self._text, self._block = text, block

    def read(self, clauses: Sequence[Tree[Token]]) -> Block:
        binding = ("node", "edge", "dominance")  # first, since the others may use their names
        for clause in sorted(clauses, key=lambda clause: clause.data not in binding):
            getattr(self, f"_{clause.data}")(*clause.children)
        return self._block

    def _node(self, name: Token, *alternatives: Tree[Any]) -> None:
        conditions = [[self._condition(NODE, own) for own in one.children] for one in alternatives]
        self._block.features.append(Features(self._declared(name), conditions))

    def _edge(self, name: Token | None, head: Token, label: Any, dependent: Token) -> None:
        ends = [None if end == "*" else self._declared(end) for end in (head, dependent)]
        if ends == [None, None] or (name and None in ends):
            raise self._slip(name or head, "name the words at the ends of this edge")
        if name and name in self._block.kinds:
            raise self._slip(name, f"the name {name} is taken; choose another")
        own = str(name or len(self._block.kinds))
        self._add(own, EDGE, head)
        self._block.edges.append(Edge(own, *ends))
        if label.data == "label_parts":
            conditions = [self._condition(EDGE, part) for part in label.children]
        elif label.children:
            if enhanced := [each for each in label.children if each.startswith("E:")]:
                raise self._slip(enhanced[0], _USE_ENHANCED)
            conditions = [self._valued("label", label.data == "none_of", label.children)]
        else:
            conditions = []
        self._block.features.append(Features(own, [conditions]))

    def _dominance(self, first: Token, second: Token) -> None:
        self._block.constraints.append(Dominance(self._declared(first), self._declared(second)))

    def _order(self, first: Token, sign: Token, second: Token) -> None:
        if sign == "><" or EDGE in map(self._block.kinds.get, (first, second)):
            raise self._slip(sign, "Grew's positions of edges are not supported; order their words")
        if sign not in _ORDERS:
            raise self._slip(sign, "two names never stand for one word, so leave this clause out")
        nodes = self._known_node(first), self._known_node(second)
        self._block.constraints.append(Distance(*nodes, *_ORDERS[sign]))

    def _distance(self, kind: Token, first: Token, second: Token, sign: Token, size: Token) -> None:
        if not re.fullmatch("-?[0-9]{1,9}", size):
            raise self._slip(size, "a distance must be a whole number")
        nodes = self._known_node(first), self._known_node(second)
        self._block.constraints.append(Distance(*nodes, str(sign), int(size), kind == "length"))

    def _comparison(self, left: Token, sign: Token, *right: Token) -> None:
        if left.endswith(".__id__") and right[0].endswith(".__id__"):
            first, second = (self._known_node(own, key_of(own).name) for own in (right[0], left))
            self._block.constraints.append(Distance(first, second, str(sign), 0))
            return
        key = self._key(left)
        if sign not in ("=", "<>"):
            raise self._slip(sign, "Grew's comparison of numbers is not supported; use = or <>")
        if right[0].type == "KEY":
            other = self._key(right[0], ", or put a value in quotes. Lexicons are not supported")
            features = key.feature, other.feature
            self._block.constraints.append(Comparison(key.name, other.name, features, sign == "="))
        else:
            condition = self._valued(key.feature, sign == "<>", right)
            self._block.features.append(Features(key.name, [[condition]]))

    def _absence(self, token: Token) -> None:
        name, feature = self._key(token)
        self._block.features.append(Features(name, [[Condition(feature, negated=True)]]))

    def _condition(self, kind: str, tree: Any) -> Condition:
        feature, *rest = tree.children
        self._check_feature(kind, str(feature), feature)
        if tree.data == "valued":
            return self._valued(str(feature), rest[0] == "<>", rest[1:])
        return Condition(str(feature), negated=tree.data == "absent")

    def _valued(self, feature: str, negated: bool, wanted: Sequence[Token]) -> Condition:
        if wanted[0].type == "STAR":
            return Condition(feature, negated=negated)
        if wanted[0].type in ("WORD", "STRING"):
            texts = list(map(_unquoted, wanted))
            spellings = [unicodedata.normalize(way, t) for t in texts for way in ("NFC", "NFD")]
            return Condition(feature, frozenset(texts + spellings), negated=negated)
        expression = Expression(str(wanted[0]))
        try:
            expression.matcher()
        except ValueError as error:
            raise self._slip(wanted[0], f"this regular expression is faulty: {error}") from None
        return Condition(feature, expression=expression, negated=negated)

    def _key(self, token: Token, advice: str = "") -> Key:
        key = key_of(token)
        if key.name not in self._block.kinds:
            raise self._unknown(token, key.name, advice)
        self._check_feature(self._block.kinds[key.name], key.feature, token)
        return key

    def _check_feature(self, kind: str, feature: str, token: Token) -> None:
        if cause := feature_problem(kind, feature):
            raise self._slip(token, cause)

    def _declared(self, name: Token) -> str:
        if self._block.kinds.get(name, NODE) != NODE:
            raise self._slip(name, f"the name {name} is taken; choose another")
        self._add(str(name), NODE, name)
        return str(name)

    def _add(self, name: str, kind: str, token: Token) -> None:
        self._block.kinds[name] = kind
        if len(self._block.kinds.keys() - {META}) > limits.QUERY_NAMES:
            raise self._slip(
                token, f"this is past the limit of {limits.QUERY_NAMES} nodes and edges"
            )

    def _known_node(self, token: Token, name: str = "") -> str:
        name = name or str(token)
        if self._block.kinds.get(name) != NODE:
            raise self._unknown(token, name)
        return name

    def _unknown(self, token: Token, name: str, advice: str = "") -> ConfigError:
        return self._slip(token, f"no node is named {name}; declare it, as in {name} []{advice}")

    def _slip(self, token: Token, cause: str) -> ConfigError:
        return _slip(self._text, token.start_pos or 0, cause)


def _unquoted(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if text.startswith('"') else str(text)


def _unexpected(text: str, error: UnexpectedCharacters | UnexpectedToken) -> ConfigError:
    is_over = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    place = len(text.rstrip()) if is_over else error.pos_in_stream or 0
    found = re.match(r"\w+|.?", text[place:], re.DOTALL)
    word = found[0] if found else ""
    if word in _ITEMS_LEFT_OUT:
        return _slip(text, place, _ITEMS_LEFT_OUT[word])
    if not text[:place].strip():
        return _slip(text, place, "a query begins with pattern, as in pattern { X [upos=VERB] }")
    stopped: Any = error.interactive_parser
    names = stopped.accepts()
    expected = {_TERMINALS.get(n) or f"'{_parser().get_terminal(n).pattern.value}'" for n in names}
    what = "the query ends too soon" if is_over else f"found {quote(word)}"
    return _slip(text, place, f"{what}; expected {' or '.join(sorted(expected))}")


def _slip(text: str, place: int, cause: str) -> ConfigError:
    before = text[:place].rpartition("\n")[2]
    after = text[place:].partition("\n")[0].rstrip()
    shown = printable(before[-60:].replace("\t", " "))
    line = text.count("\n", 0, place) + 1
    return ConfigError(
        f"the query, at line {line}, column {len(before) + 1}: {cause}\n"
        f"  {shown}{printable(after[:40])}\n  {' ' * len(shown)}^"
    )
