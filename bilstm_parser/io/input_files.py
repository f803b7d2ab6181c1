"""A folder among the inputs means its files."""

import logging
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bilstm_parser.errors import ConfigError, FileError
from bilstm_parser.io.compression import COMPRESSED_ENDINGS
from bilstm_parser.io.files import STANDARD_STREAM
from bilstm_parser.io.overwriting import check_apart

RECORD_NAME = ".bparse-outputs"  # in each folder that `--output-dir` has filled
log = logging.getLogger(__name__)


class InputFile(NamedTuple):
    path: str
    name: str  # its path below the folder that was given, with /; of a file given alone, its name


def files_in(paths: Iterable[str], output: str | None = None) -> list[InputFile]:
    """The files of a folder and its subfolders come sorted by name.

    Hidden files and subfolders are left out, as are subfolders of our own outputs. `output`
    is the file or folder that the command writes.
    """
    files = []
    for path in paths:
        if path == STANDARD_STREAM or not os.path.isdir(path):
            files.append(InputFile(path, os.path.basename(path)))
            continue
        visited = {_identity(path)}
        if output and os.path.isdir(output):
            if _identity(output) in visited:
                raise ConfigError(f"{path} is the input folder; give --output-dir another one")
            visited.add(_identity(output))
        found = list(_walk(path, "", visited))
        if not found:
            raise FileError(f"the folder {path} holds no files to read")
        if output:  # or a repeated command would read what it wrote the first time
            check_apart([output], [file.path for file in found])
        files += found
    return files


def without_ending(name: str, *usual: str) -> str:
    """Other endings stay, or the outputs of a.1 and a.2 would collide."""
    stem, ending = os.path.splitext(name)
    if ending in COMPRESSED_ENDINGS:
        name = stem
        stem, ending = os.path.splitext(name)
    return stem if ending.lower() in usual else name


def _walk(folder: str, prefix: str, visited: set[tuple[int, int]]) -> Iterator[InputFile]:
    try:
        names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError as error:
        raise FileError(f"cannot read {folder}: {error.strerror}") from None
    for name in names:
        path = os.path.join(folder, name)
        if not os.path.isdir(path):
            if os.path.isfile(path) or not os.path.exists(path):  # a broken link is reported later
                yield InputFile(path, prefix + name)
        elif _identity(path) not in visited:  # a link may lead back
            visited.add(_identity(path))
            if os.path.exists(os.path.join(path, RECORD_NAME)):
                log.info(f"leaving out {path}, which holds outputs of bparse")
            else:
                yield from _walk(path, f"{prefix}{name}/", visited)


def _identity(folder: str) -> tuple[int, int]:
    status = os.stat(folder)
    return status.st_dev, status.st_ino
