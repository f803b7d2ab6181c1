"""Bytes to characters, exactly as they are. Whoever needs tidy lines tidies them."""

import codecs
import io
import select
import sys
import time
from collections.abc import Iterator

import webencodings

from bilstm_parser.errors import ConfigError, fault, quote
from bilstm_parser.io.files import PathLike, input_name, is_stream, open_input

BYTE_ORDER_MARK = "\ufeff"
_READ_BYTES = 1 << 16
_PAUSE_SECONDS = 0.005
_TRICKLE_SECONDS, _TRICKLE_BYTES = 0.1, 1 << 18  # so long a wait for so little


def check_encoding(encoding: str) -> None:
    try:
        b"\n\0\0\0".decode(encoding, "surrogateescape")
    except (LookupError, ValueError):
        raise ConfigError(
            f"unknown text encoding {quote(encoding)}; use a name such as utf-8, latin-1 or cp1252"
        ) from None


def read_characters(path: PathLike, encoding: str, pauses: bool = False) -> Iterator[str]:
    """Yield the text in chunks that may end anywhere; with `pauses`, "" whenever a pipe runs dry.

    A byte-order mark overrules `encoding`, and comes out as the first character. A byte that is
    not valid comes out as a lone surrogate, so that the caller can name its line or copy it.
    """
    check_encoding(encoding)
    codec = codecs.lookup(encoding)
    named = webencodings.Encoding(codec.name, codec)  # by Python's names, not by the web's
    decoder = webencodings.IncrementalDecoder(named, "surrogateescape")
    pauses &= is_stream(path)
    if pauses:
        yield ""  # before any wait for its first byte
    with open_input(path) as stream:
        watch = _PipeWatch(stream)
        # The decoder would take UTF-32's mark for UTF-16's, and hold back a line of two bytes.
        if codec.name.startswith("utf-32") or b"\n" in stream.peek(2)[:2]:
            decoder.decode(b"", final=True)
        line, at_start, at_end = 1, True, False
        while not at_end:
            data = stream.read1(_READ_BYTES)
            at_end = not data
            try:
                text = decoder.decode(data, final=at_end)
            except UnicodeError as error:  # of UTF-16 and others, whose bad bytes have no stand-in
                line += _lines_before(error, decoder.encoding.codec_info)
                cause = f"the text is not valid {decoder.encoding.name}; name its encoding"
                remedy = "with --encoding, such as utf-16-le, or save it again as UTF-8"
                raise fault(input_name(path), line, f"{cause} {remedy}") from None
            if at_start and decoder.encoding and (text or at_end):
                at_start = False
                if decoder.encoding is not named or (text and codec.name == "utf-32"):
                    text = BYTE_ORDER_MARK + text
            line += text.count("\n")
            if text:
                yield text
            if pauses and not at_end and watch.pauses_after(len(data)):
                yield ""


def _lines_before(error: UnicodeError, codec: codecs.CodecInfo) -> int:
    if not isinstance(error, UnicodeDecodeError):
        return 0
    return codec.decode(error.object[: error.start], "replace")[0].count("\n")


class _PipeWatch:
    """Tells when a pipe has run dry, or only trickles. A busy writer's short gaps do not count."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self._bytes, self._waited = 0, 0.0

    def pauses_after(self, size: int) -> bool:
        started = time.monotonic()
        try:
            dry = not select.select([self._stream], [], [], _PAUSE_SECONDS)[0]
        except (OSError, ValueError):  # data in memory; or Windows, which cannot watch a pipe
            return sys.platform == "win32" and not self._stream.seekable()
        self._bytes += size
        self._waited += time.monotonic() - started
        pauses = dry or self._waited > _TRICKLE_SECONDS
        if pauses or self._bytes > _TRICKLE_BYTES:
            self._bytes, self._waited = 0, 0.0
        return pauses
