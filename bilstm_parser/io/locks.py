"""Locks that keep two runs from writing the same files. A lock ends with its process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bilstm_parser.errors import FileError
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.output import writing


def lock_beside(path: PathLike) -> Path:
    """The hidden lock file of `path`, which is the same through every symbolic link."""
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}.lock")


@contextmanager
def locked(lock_file: PathLike, refusal: str | None = None) -> Iterator[None]:
    """Hold a lock. If another run has it, fail with the message `refusal`, or without one wait."""
    lock = FileLock(lock_file, blocking=refusal is None)
    with writing(lock_file):
        try:
            lock.acquire()
        except Timeout:
            raise FileError(refusal) from None
    try:
        yield
    finally:
        # Removed while it is held: whoever opened it meanwhile notices, and makes a new one.
        with suppress(OSError):
            os.unlink(lock_file)
        lock.release()


def is_locked(lock_file: PathLike) -> bool:
    """This takes the lock for a moment, so use it only on locks that runs wait for."""
    if not os.path.exists(lock_file):
        return False
    try:
        with FileLock(lock_file, blocking=False):
            return False
    except OSError as error:  # a folder that we may only read cannot be probed
        return isinstance(error, Timeout)
