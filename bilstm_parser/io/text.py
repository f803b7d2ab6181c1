"""Bytes to characters, exactly as they are. Whoever needs tidy lines tidies them."""

import codecs
from collections.abc import Iterator

import webencodings

from bilstm_parser.errors import ConfigError, DataError, quote
from bilstm_parser.io.files import PathLike, input_name, is_stream, open_input
from bilstm_parser.io.pipes import PipeWatch

BYTE_ORDER_MARK = "\ufeff"
_READ_BYTES = 1 << 16


def check_encoding(encoding: str) -> None:
    try:
        b"\n\0\0\0".decode(encoding, "surrogateescape")
    except (LookupError, ValueError):
        raise ConfigError(
            f"unknown text encoding {quote(encoding)}; use a name such as utf-8 or cp1252"
        ) from None


def read_characters(path: PathLike, encoding: str, pauses: bool = False) -> Iterator[str]:
    """Yield the text in chunks that may end anywhere; with `pauses`, "" whenever a pipe runs dry.

    A byte-order mark overrules `encoding`, and comes out as the first character. A byte that is
    not valid comes out as a lone surrogate, so that the caller can name its line or copy it.
    """
    check_encoding(encoding)
    named = webencodings.Encoding(encoding, codecs.lookup(encoding))  # by Python's own names
    pauses &= is_stream(path)
    if pauses:
        yield ""  # before any wait for its first byte
    try:
        with open_input(path) as stream:
            _, declared = webencodings.decode(stream.peek()[:4], named)
            decoder = declared.codec_info.incrementaldecoder("surrogateescape")
            watch = PipeWatch(stream)
            while data := stream.read1(_READ_BYTES):
                if text := decoder.decode(data):
                    yield text
                if pauses and watch.pauses_after(len(data)):
                    yield ""
            if text := decoder.decode(b"", final=True):
                yield text
    except UnicodeError as error:  # of UTF-16 and others, whose bad bytes have no stand-in
        raise DataError(
            f"{input_name(path)}: {error}; name its encoding with --encoding, such as utf-16-le, "
            "or save it again as UTF-8"
        ) from None
