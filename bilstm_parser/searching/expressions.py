"""The regular expressions of a query. Each must match a whole value, within a time limit."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, quote

_OCAML_PART = re.compile(r"\[\^?\]?[^]]*\]|\\.|.", re.DOTALL)
_FROM_OCAML = {r"\(": "(", r"\)": ")", r"\|": "|", r"\b": r"\b"}
_REMEMBERED = 1 << 15


class Expression(NamedTuple):
    written: str  # re"...", /.../ or /.../i

    @property
    def is_ocaml(self) -> bool:
        return self.written.startswith("re")

    def matcher(self) -> Callable[[str], bool]:
        """Raises ValueError if the expression is faulty."""
        return _matcher(self)


@lru_cache(maxsize=16)
def _matcher(expression: Expression) -> Callable[[str], bool]:
    import regex  # late: it is slow to import. Unlike `re`, it can give up

    if expression.is_ocaml:
        source, flags = "".join(map(_translated, _OCAML_PART.findall(expression.written[3:-1]))), ""
    else:
        source, _, flags = expression.written[1:].rpartition("/")
    try:
        compiled = regex.compile(source, regex.IGNORECASE if flags else 0)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(getattr(error, "msg", "it is too large")) from None

    @lru_cache(maxsize=_REMEMBERED)
    def matches(value: str) -> bool:
        try:
            return compiled.fullmatch(value, timeout=limits.EXPRESSION_SECONDS) is not None
        except TimeoutError:
            raise ConfigError(
                f"the regular expression {expression.written} passed the limit of "
                f"{limits.EXPRESSION_SECONDS} s on {quote(value)}; avoid a repeat within a repeat"
            ) from None

    return matches


def _translated(part: str) -> str:
    """In OCaml's Str, groups and choices take a backslash, and within [] a backslash is plain."""
    if part in _FROM_OCAML:
        return _FROM_OCAML[part]
    if len(part) == 1:
        return re.escape(part) if part in "()|{}" else part
    if part.startswith("["):
        return "[" + part[1:].replace("\\", "\\\\").replace("[", r"\[")
    return part if part[1] in "123456789" else re.escape(part[1])
