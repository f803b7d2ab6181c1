"""Output that is written whole or not at all."""

import glob
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from bilstm_parser.errors import FileError
from bilstm_parser.io.compression import COMPRESSED_ENDINGS, compressing
from bilstm_parser.io.files import STANDARD_STREAM, PathLike, descriptor_behind, is_stream


def check_writable(path: PathLike) -> None:
    """Fail before the work starts if `atomic_output` could not write there."""
    if not is_stream(path):
        with writing(path):
            temporary = _temporary_beside(_target(path))
            temporary.touch()
            temporary.unlink()


@contextmanager
def atomic_output(path: PathLike) -> Iterator[BinaryIO]:
    """Write to a temporary file that takes the place of `path` once it is complete."""
    with writing(path), ExitStack() as stack:
        if path == STANDARD_STREAM:
            if sys.stdout is None:
                raise FileError("standard output is closed; name a file to write")
            stream = sys.stdout.buffer
            stack.callback(stream.flush)
        elif (descriptor := _own_descriptor(path)) is not None:
            # Not opened anew, so that what the shell writes there next follows our output.
            stream = stack.enter_context(open(descriptor, "ab", closefd=False))
        elif is_stream(path):
            stream = stack.enter_context(open(path, "ab"))
        else:
            stream = stack.enter_context(_replacing(_target(path)))
        if (ending := os.path.splitext(path)[1]) in COMPRESSED_ENDINGS:
            stream = stack.enter_context(compressing(stream, ending))
        yield stream


def write_file(path: PathLike, content: bytes) -> None:
    with atomic_output(path) as stream:
        write_all(stream, content)


def replace_file(path: PathLike, finished: PathLike) -> None:
    """Move a finished file into the place of `path`, which keeps its permissions."""
    with writing(path):
        target = _target(path)
        if target.exists():
            shutil.copymode(target, finished)
        os.replace(finished, target)


def write_all(stream: BinaryIO, data: bytes) -> None:
    rest = memoryview(data)
    while rest:  # an unbuffered stream (python -u) may take only a part
        rest = rest[stream.write(rest) :]


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Report a failure to write under the name that the user gave."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == STANDARD_STREAM else os.fspath(path)
        raise FileError(f"cannot write {name}: {error.strerror or error}") from None


def make_folder(path: PathLike) -> None:
    with writing(path):
        os.makedirs(path, exist_ok=True)


def remove_leftovers(path: PathLike) -> None:
    """Delete the temporary files that a killed writer of `path` left."""
    target = _target(path)
    for leftover in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.part"):
        leftover.unlink(missing_ok=True)


def _own_descriptor(path: PathLike) -> int | None:
    found = descriptor_behind(path)
    return int(found.name) if found and found.parent == Path("/dev/fd").resolve() else None


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    temporary = _temporary_beside(target)
    try:
        with open(temporary, "xb") as stream:
            if target.exists():
                shutil.copymode(target, temporary)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _target(path: PathLike) -> Path:
    target = Path(os.path.realpath(path))  # write through a symbolic link, not over it
    if target.is_dir() or os.fspath(path).endswith(os.sep):
        raise FileError(f"cannot write {os.fspath(path)}: it is a folder; name a file")
    if not target.parent.is_dir():
        raise FileError(f"cannot write {os.fspath(path)}: its folder does not exist; create it")
    if target.exists() and not os.access(target, os.W_OK):
        raise FileError(f"cannot write {os.fspath(path)}: the file is read-only")
    return target


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
