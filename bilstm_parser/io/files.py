"""Naming files and standard streams, and opening them for reading."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

from bilstm_parser.errors import FileError
from bilstm_parser.io.compression import decompressed

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
_DESCRIPTOR_FOLDER = re.compile(r"/dev/fd|/proc/\d+(/task/\d+)?/fd")
_MOST_LINKS = 40


def input_name(path: PathLike) -> str:
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path) or "''"


@contextmanager
def open_input(path: PathLike, decompress: bool = True) -> Iterator[io.BufferedReader]:
    """Open a file or standard input for reading bytes."""
    try:
        with ExitStack() as stack:
            if path != STANDARD_STREAM:
                stream = stack.enter_context(open(path, "rb"))
            elif sys.stdin is None:
                raise FileError("standard input is closed; name a file to read")
            else:
                stream = cast(io.BufferedReader, sys.stdin.buffer)
                if not hasattr(stream, "peek"):
                    stream = io.BufferedReader(stream)
            yield decompressed(stream, input_name(path)) if decompress else stream
    except OSError as error:
        raise FileError(f"cannot read {input_name(path)}: {error.strerror or error}") from None


def is_stream(path: PathLike) -> bool:
    """Whether this is a standard stream, a pipe or a device, which cannot be replaced."""
    name = os.fspath(path)
    if name == STANDARD_STREAM or descriptor_behind(name):
        return True
    return os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)


def descriptor_behind(path: PathLike) -> Path | None:
    """Where a name such as /dev/stdout, or a link to it, leads among a process's open files."""
    name = os.fspath(path)
    for _ in range(_MOST_LINKS):
        folder = os.path.realpath(os.path.dirname(name))
        if _DESCRIPTOR_FOLDER.fullmatch(folder) and os.path.basename(name).isdecimal():
            return Path(folder, os.path.basename(name))
        if not os.path.islink(name):
            break
        name = os.path.join(folder, os.readlink(name))
    return None


def check_readable(path: PathLike) -> None:
    """Fail before the work starts. Pipes are not opened, since they can be read only once."""
    if not is_stream(path):
        with open_input(path, decompress=False):
            pass
