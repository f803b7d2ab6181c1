"""Characters to tidy lines: line ends, byte-order marks, and what no line may hold."""

import re
from collections.abc import Iterator

from bilstm_parser import limits, native
from bilstm_parser.errors import fault
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.io.text import BYTE_ORDER_MARK, read_characters

_UNREADABLE = re.compile("[\0\r\ud800-\udfff]")


def read_text(path: PathLike, encoding: str, pauses: bool) -> Iterator[str]:
    """Yield whole lines, many at a time; with `pauses`, none whenever a pipe runs dry.

    Only LF ends a line, and each comes with a plain one.
    """
    source, number, rest = input_name(path), 1, ""
    for chunk in read_characters(path, encoding, pauses):
        if not chunk:
            yield ""
            continue
        text = rest + chunk
        # Only the first line can be longer than one chunk, since only it was begun before.
        _check_length(text.partition("\n")[0], source, number)
        end = text.rfind("\n") + 1
        lines, rest = text[:end], text[end:]
        if lines:
            number += native.count_lines(lines)
            yield _tidied(lines)
    if rest:
        yield _tidied(rest + "\n")


def _tidied(lines: str) -> str:
    if "\r" not in lines and BYTE_ORDER_MARK not in lines:
        return lines
    # A mark may open any line, since `cat` joins files that each have one.
    return "\n".join([line.rstrip("\r").lstrip(BYTE_ORDER_MARK) for line in lines.split("\n")])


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
            "the line holds NUL bytes, as binary files such as Word, zip and tar do; unpack it, or "
            "save it as plain text in UTF-8. If it is UTF-16 without a byte-order mark, pass "
            "--encoding utf-16-le"
        )
    if found[0] == "\r":
        return "a carriage return (CR) stands inside the line; save the file with LF or CRLF ends"
    return (
        f"byte 0x{ord(found[0]) & 0xFF:02X} is not valid in the file's encoding (UTF-8 by "
        "default); name the right one with --encoding, such as --encoding cp1252 for Windows"
    )


def _check_length(line: str, source: str, number: int) -> None:
    content = line.removesuffix("\r")
    if len(content.encode("utf-8", "replace")) > limits.LINE_BYTES:
        cause = f"the line is longer than the limit of {limits.LINE_BYTES:,} bytes"
        raise fault(source, number, f"{cause}; {line_problem(content) or 'split or remove it'}")
