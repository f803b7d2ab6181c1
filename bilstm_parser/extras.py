"""The libraries of the extras, and those of training, which not every Python can install."""

import importlib.util
import platform

from bilstm_parser.errors import BparseError


def require(purpose: str, *modules: str, extra: str = "analysis") -> None:
    """Call before the work starts, and import them late."""
    missing = [name for name in modules if not _is_installed(name)]
    if missing:
        raise BparseError(
            f"{purpose} needs {' and '.join(missing)}; install the extra: "
            f"pip install '.[{extra}]' in the bparse checkout"
        )


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:  # the package above it is missing too
        return False


def require_training(purpose: str = "training") -> None:
    """setup.cfg leaves these out where they have no wheels."""
    if not all(map(importlib.util.find_spec, ("dynet", "pycrfsuite"))):
        raise BparseError(
            f"{purpose} needs the packages dynet38 and python-crfsuite, which are built for Python "
            f"3.11 to 3.14 on x86-64 and ARM64. This is Python {platform.python_version()} on "
            f"{platform.machine()}, without them; install bparse with one of those versions. "
            "Its models then parse here too"
        )
