"""The one check that a command's outputs destroy neither its inputs nor each other.

Files are compared by identity, so links, other spellings and the shell's redirections all count.
"""

import os
import stat
import sys
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import IO, Any, NamedTuple

from bilstm_parser.errors import ConfigError, FileError
from bilstm_parser.io.files import STANDARD_STREAM, PathLike, is_stream
from bilstm_parser.io.output import check_writable

Paths = Iterable[PathLike | None]


class _File(NamedTuple):
    name: str
    identity: Hashable
    holds_data: bool = True  # unlike a terminal or a socket, which is read and written at once


def check_outputs(outputs: Paths, inputs: Paths = (), rewritable: Paths = ()) -> bool:
    """Fail before the work starts if an output cannot be written, or would destroy a file.

    `-` is standard output or input, and None is an option that was not given. An output may take
    the place of a `rewritable` input, and the result says whether one does.
    """
    targets = [path for path in outputs if path is not None]
    in_place = check_apart(targets, inputs, rewritable)
    for path in targets:
        check_writable(path)
    return in_place


def check_unused(output: str) -> None:
    """For a file that the user is expected to edit."""
    if not is_stream(output) and os.path.isfile(output) and os.path.getsize(output):
        raise FileError(
            f"{output} exists, and may hold your corrections; name another file, or pass --force"
        )


def check_apart(outputs: Iterable[PathLike], inputs: Paths, rewritable: Paths = ()) -> bool:
    """The same, for outputs whose folders do not exist yet."""
    protected, replaceable = _inputs(inputs), _inputs(rewritable)
    messages = _standard("standard error", sys.stderr)
    if source := protected.get(messages.identity) or replaceable.get(messages.identity):
        raise ConfigError(f"the messages would damage {source.name}; send them to another file")
    null_device = _named(os.devnull).identity
    written: dict[Hashable, _File] = {}
    in_place = False
    for path in outputs:
        is_standard = path == STANDARD_STREAM
        output = _standard("standard output", sys.stdout) if is_standard else _named(path)
        if output.identity == null_device:
            continue
        victim = protected.get(output.identity) or written.get(output.identity)
        if is_stream(path):  # it is written while the input is still being read
            victim = victim or replaceable.get(output.identity)
        elif output.identity == messages.identity:
            victim = messages
        if victim:
            raise ConfigError(
                f"writing {output.name} would destroy {victim.name}; write to another file"
            )
        written[output.identity] = output
        in_place |= output.identity in replaceable
    return in_place


def _inputs(paths: Paths) -> dict[Hashable, _File]:
    files = (
        _standard("standard input", sys.stdin) if path == STANDARD_STREAM else _named(path)
        for path in paths
        if path is not None
    )
    return {file.identity: file for file in files if file.holds_data}


def _named(path: PathLike) -> _File:
    name = os.fspath(path)
    if not name:
        raise ConfigError("a file name is empty; name a file")
    with suppress(OSError, ValueError):
        return _existing(name, os.stat(name))
    return _File(name, os.path.normcase(os.path.realpath(name)))


def _standard(name: str, stream: IO[Any] | None) -> _File:
    if stream is not None:
        with suppress(OSError, ValueError, AttributeError):  # it is closed, or in memory
            return _existing(name, os.fstat(stream.fileno()))
    return _File(name, (name,))


def _existing(name: str, status: os.stat_result) -> _File:
    holds_data = stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode)
    if not status.st_ino:  # Windows numbers neither pipes nor consoles
        return _File(name, (name,), holds_data)
    return _File(name, (status.st_dev, status.st_ino), holds_data)
