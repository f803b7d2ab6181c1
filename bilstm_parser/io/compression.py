"""Compressed data: gzip, xz, bzip2 and zstd. xopen is imported late, since it slows start-up."""

import codecs
import io
from typing import TYPE_CHECKING, BinaryIO

from bilstm_parser.errors import FileError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

COMPRESSED_ENDINGS = ".gz", ".xz", ".bz2", ".zst"


def decompressed(stream: io.BufferedReader, name: str) -> io.BufferedReader:
    """The stream itself, if it is not compressed."""
    try:
        codecs.utf_8_decode(stream.peek())
    except UnicodeDecodeError:  # only then can it be compressed
        from xopen import xopen

        if (unpacked := xopen(stream, "rb", threads=0)) is not stream:
            return io.BufferedReader(_Decompressing(unpacked, stream, name))
    return stream


def compressing(stream: BinaryIO, ending: str) -> BinaryIO:
    """Equal text gives equal bytes: the header holds no name and no time."""
    from xopen import xopen

    return xopen(stream, "wb", compresslevel=6, threads=0, format=ending.removeprefix("."))


class _Decompressing(io.RawIOBase):
    """Gives the failures of every format one message."""

    def __init__(self, unpacked: BinaryIO, packed: io.BufferedReader, name: str) -> None:
        self._unpacked, self._packed, self._name = unpacked, packed, name

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._packed.fileno()

    def readinto(self, buffer: "WriteableBuffer") -> int:
        # A little at a time, since a read that meets damage loses all that it has unpacked.
        start = memoryview(buffer)[: io.DEFAULT_BUFFER_SIZE]
        try:
            size: int = self._unpacked.readinto1(start)  # type: ignore[attr-defined]
        except MemoryError:
            raise
        except Exception as error:  # each library has a class of its own
            raise FileError(
                f"{self._name}: the compressed data is cut short or damaged ({error}); "
                "get the file again"
            ) from None
        return size
