"""Compressed data: gzip, xz, bzip2 and zstd. xopen is imported late, since it slows start-up."""

import codecs
import io
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, BinaryIO

from bilstm_parser.errors import FileError

if TYPE_CHECKING:
    from bz2 import BZ2Decompressor
    from lzma import LZMADecompressor

    from _typeshed import WriteableBuffer

COMPRESSED_ENDINGS = ".gz", ".xz", ".bz2", ".zst"
_STEP_BYTES = 1 << 13  # little, since a read that meets damage loses all that it has unpacked


def decompressed(stream: io.BufferedReader, name: str) -> io.BufferedReader:
    """The stream itself, if it is not compressed."""
    try:
        codecs.utf_8_decode(stream.peek())
    except UnicodeDecodeError:  # only then can it be compressed
        if (chunks := _unpacked_chunks(stream)) is not None:
            return io.BufferedReader(_Decompressing(chunks, stream, name))
    return stream


def compressing(stream: BinaryIO, ending: str) -> BinaryIO:
    """Equal text gives equal bytes: the header holds no name and no time."""
    from xopen import xopen

    level = 1 if ending == ".xz" else 6  # xz at 6 takes three times as long as parsing
    return xopen(stream, "wb", compresslevel=level, threads=0, format=ending.removeprefix("."))


def _unpacked_chunks(stream: io.BufferedReader) -> Iterator[bytes] | None:
    import bz2
    import lzma

    from xopen import xopen

    if stream.peek().startswith(b"\xfd7zXZ\0"):
        return _all_streams(stream, lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ), padding=b"\0")
    if stream.peek().startswith(b"BZh"):
        return _all_streams(stream, bz2.BZ2Decompressor, padding=b"")
    if (unpacked := xopen(stream, "rb", threads=0)) is stream:
        return None
    return iter(lambda: unpacked.read1(_STEP_BYTES), b"")  # type: ignore[attr-defined]


def _all_streams(
    packed: io.BufferedReader,
    new_decompressor: "Callable[[], BZ2Decompressor | LZMADecompressor]",
    padding: bytes,
) -> Iterator[bytes]:
    """`lzma.open` and `bz2.open` end in silence at padding, and at damage in a later stream."""
    data = b""
    while data := data or packed.read1(_STEP_BYTES):
        if not (data := data.lstrip(padding)):
            continue
        decompressor = new_decompressor()
        while not decompressor.eof:
            if decompressor.needs_input and not (data := data or packed.read1(_STEP_BYTES)):
                raise EOFError("it ends inside a stream")
            if chunk := decompressor.decompress(data, _STEP_BYTES):
                yield chunk
            data = b""
        data = decompressor.unused_data


class _Decompressing(io.RawIOBase):
    """Gives the failures of every format one message."""

    def __init__(self, chunks: Iterator[bytes], packed: io.BufferedReader, name: str) -> None:
        self._chunks, self._packed, self._name = chunks, packed, name
        self._rest = b""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._packed.fileno()

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            chunk = self._rest or next(self._chunks, b"")
        except MemoryError:
            raise
        except Exception as error:  # each library has a class of its own
            raise FileError(
                f"{self._name}: the compressed data is cut short or damaged ({error}); "
                "get the file again"
            ) from None
        room = memoryview(buffer)
        size = min(len(room), len(chunk))
        room[:size], self._rest = chunk[:size], chunk[size:]
        return size
