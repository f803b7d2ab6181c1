"""The libraries of the extras `analysis`, `cluster` and `transformer`."""

import importlib.util

from bilstm_parser.errors import BparseError


def require(purpose: str, *modules: str, extra: str = "analysis") -> None:
    """Call before the work starts, and import them late."""
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    if missing:
        raise BparseError(
            f"{purpose} needs {' and '.join(missing)}; install the extra: "
            f"pip install '.[{extra}]' in the bparse checkout"
        )
