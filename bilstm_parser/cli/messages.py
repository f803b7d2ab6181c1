"""Log messages on standard error, and results on standard output."""

import json
import logging
import sys
from collections.abc import Iterable

from bilstm_parser.errors import printable
from bilstm_parser.io.files import STANDARD_STREAM
from bilstm_parser.io.output import write_file


def for_terminal(message: str) -> str:
    """Messages hold users' file names and words, which must not command the terminal."""
    return "\n".join(map(printable, message.split("\n")))


class _StandardErrorHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        try:
            # Looked up each time: a progress bar replaces the stream to stay below the messages.
            if sys.stderr:
                print(prefix + for_terminal(record.getMessage()), file=sys.stderr, flush=True)
        except OSError:
            pass  # a lost log must not end a run


_HANDLER = _StandardErrorHandler()


def show_messages(level: int) -> None:
    logger = logging.getLogger("bilstm_parser")
    logger.addHandler(_HANDLER)
    logger.setLevel(level)


def print_result(text: str) -> None:
    """In UTF-8, whatever the locale."""
    write_file(STANDARD_STREAM, f"{text}\n".encode("utf-8", "backslashreplace"))


def print_json(value: object) -> None:
    print_result(json.dumps(value, ensure_ascii=False))


def print_pairs(pairs: Iterable[tuple[str, object]]) -> None:
    rows = list(pairs)
    width = max(len(name) for name, _ in rows)
    print_result("\n".join(f"{name:<{width}}  {value}".rstrip() for name, value in rows))
