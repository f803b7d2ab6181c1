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
    _require_wheel(purpose, "dynet", "dynet38", "Python 3.11 to 3.14 on x86-64 and ARM64")


def require_crfsuite() -> None:
    built_for = "Python 3.11 to 3.14 on x86-64 and ARM64, but only up to 3.13 on Intel Macs"
    _require_wheel("training a CRF tagger", "pycrfsuite", "python-crfsuite", built_for)


def _require_wheel(purpose: str, module: str, package: str, built_for: str) -> None:
    """setup.cfg leaves the package out where it has no wheel."""
    if not _is_installed(module):
        raise BparseError(
            f"{purpose} needs the package {package}, which is built for {built_for}. This is "
            f"Python {platform.python_version()} on {platform.machine()}, without it; install "
            "bparse with one of those versions. Its models then parse here too"
        )
