"""Bytes to text: encodings, byte-order marks and line ends."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, fault, quote
from bilstm_parser.io.files import PathLike, PipeWatch, input_name, is_stream, open_input

_BOM_ENCODINGS = (  # UTF-32 first: its little-endian mark begins like that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_READ_BYTES = 1 << 16
_UNREADABLE = re.compile("[\0\r\ud800-\udfff]")


def _mark_bad_bytes(error: UnicodeError) -> tuple[str, int]:
    """Like `surrogateescape`, but for any encoding, so that the fault is found on its line."""
    assert isinstance(error, UnicodeDecodeError)
    bad = error.object[error.start : error.end]
    return "".join(chr(0xDC80 | byte) for byte in bad), error.end


codecs.register_error("bparse.mark", _mark_bad_bytes)


def check_encoding(encoding: str) -> None:
    try:
        b"\n\0\0\0".decode(encoding, "bparse.mark")
    except (LookupError, ValueError):
        raise ConfigError(
            f"unknown text encoding {quote(encoding)}; use a name such as utf-8, latin-1 or cp1252"
        ) from None


def read_text(path: PathLike, encoding: str, pauses: bool) -> Iterator[str]:
    """Yield whole lines, many at a time; with `pauses`, none whenever a pipe runs dry.

    Only LF ends a line, and each comes with a plain one. A BOM overrules `encoding`.
    """
    check_encoding(encoding)
    source, number, rest = input_name(path), 0, ""
    pauses &= is_stream(path)
    if pauses:
        yield ""  # before any wait for its first byte
    with open_input(path) as stream:
        watch = PipeWatch(stream) if pauses else None
        # A read of damaged gzip data loses all that it has unpacked.
        size = io.DEFAULT_BUFFER_SIZE if isinstance(stream.raw, gzip.GzipFile) else _READ_BYTES
        start = stream.peek(4)
        encoding = next((name for bom, name in _BOM_ENCODINGS if start.startswith(bom)), encoding)
        decoder = codecs.getincrementaldecoder(encoding)("bparse.mark")
        while True:
            data = stream.read1(size)
            try:
                text = rest + decoder.decode(data, final=not data)
            except UnicodeError as error:  # UTF-16 without a BOM: the codec itself gives up
                cause = f"{error}; name the byte order, as in utf-16-le"
                raise fault(source, number + 1, cause) from None
            # Only the first line can be longer than one read, since only it was begun before.
            _check_length(text.partition("\n")[0], source, number + 1)
            if text and not data and not text.endswith("\n"):
                text += "\n"
            end = text.rfind("\n") + 1
            text, rest = text[:end], text[end:]
            if "\r" in text or "\ufeff" in text:
                # A BOM may open any line, since `cat` joins files that each have one.
                text = "\n".join([line.rstrip("\r").lstrip("\ufeff") for line in text.split("\n")])
            number += text.count("\n")
            if text:
                yield text
            if not data:
                return
            if watch and watch.pauses_after(len(data)):
                yield ""


def line_problem(line: str) -> str | None:
    """Why this line is not text, if it is not."""
    try:
        line.encode()  # refuses what stands for bad bytes, far faster than a search finds it
        if "\0" not in line and "\r" not in line:
            return None
    except UnicodeEncodeError:
        pass
    found = _UNREADABLE.search(line)
    assert found
    if "\0" in line:
        return (
            "the line holds NUL bytes, so the file is binary, or UTF-16 without a byte-order "
            "mark; save it as UTF-8, or pass --encoding utf-16-le"
        )
    if found[0] == "\r":
        return "a carriage return (CR) stands inside the line; save the file with LF or CRLF ends"
    return (
        f"byte 0x{ord(found[0]) & 0xFF:02X} is not valid in the file's encoding (UTF-8 by "
        "default); name the right one with --encoding, such as --encoding latin-1"
    )


def _check_length(line: str, source: str, number: int) -> None:
    content = line.removesuffix("\r")
    if len(content.encode("utf-8", "replace")) > limits.LINE_BYTES:
        cause = f"the line is longer than the limit of {limits.LINE_BYTES:,} bytes"
        raise fault(source, number, f"{cause}; {line_problem(content) or 'split or remove it'}")
