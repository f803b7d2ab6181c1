"""Bytes to lines: encodings, byte-order marks and line ends."""

import codecs
import io
import re
from collections.abc import Iterator

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, fault, quote
from bilstm_parser.files import PathLike, input_name, open_input

_BOM_ENCODINGS = (  # UTF-32 first: its little-endian mark begins like that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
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


def read_lines(path: PathLike, encoding: str = "utf-8") -> Iterator[str]:
    """Yield lines without their ends. Only LF ends a line; a BOM overrules `encoding`."""
    check_encoding(encoding)
    with open_input(path) as stream:
        start = stream.peek(4)
        encoding = next((name for bom, name in _BOM_ENCODINGS if start.startswith(bom)), encoding)
        text = io.TextIOWrapper(stream, encoding, "bparse.mark", newline="\n")
        number = 0
        try:
            while line := text.readline(limits.LINE_BYTES + 2):
                number += 1
                if len(line) > limits.LINE_BYTES // 4:
                    _check_length(line, input_name(path), number)
                # A BOM may open any line, since `cat` joins files that each have one.
                yield line.rstrip("\r\n").lstrip("\ufeff")
        except UnicodeError as error:  # UTF-16 without a BOM: the codec itself gives up
            raise fault(
                input_name(path), number + 1, f"{error}; name the byte order, as in utf-16-le"
            ) from None
        finally:
            if not stream.closed:
                text.detach()  # or it would close standard input


def line_problem(line: str) -> str | None:
    """Why this line is not text, if it is not."""
    found = _UNREADABLE.search(line)
    if found is None:
        return None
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
    content = line.removesuffix("\n").removesuffix("\r")
    if len(content.encode("utf-8", "replace")) > limits.LINE_BYTES:
        cause = f"the line is longer than the limit of {limits.LINE_BYTES:,} bytes"
        raise fault(source, number, f"{cause}; {line_problem(content) or 'split or remove it'}")
