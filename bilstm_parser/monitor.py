"""How a run reports its progress."""

import json
from collections.abc import Iterable
from typing import Any

from bilstm_parser.files import PathLike, atomic_output, check_writable, is_stream

Record = dict[str, Any]


class Monitor:
    """Keeps the JSON Lines log, a line for each finished epoch, if a path is given."""

    def __init__(self, log: PathLike | None = None) -> None:
        self._log = log
        self._records: list[Record] = []
        if log is not None:
            check_writable(log)

    def start(self, history: Iterable[Record]) -> None:
        """A resumed run gets its earlier epochs from the checkpoint, so none is lost or doubled."""
        self._records = list(history)
        if self._records:
            self._write(self._records)

    def progress(self, epoch: int, words: int, all_words: int, loss: float) -> None:
        """Called after each update, with the epoch's mean loss per word so far."""

    def epoch_done(self, record: Record) -> None:
        self._records.append(record)
        self._write([record] if self._log and is_stream(self._log) else self._records)

    def _write(self, records: Iterable[Record]) -> None:
        if self._log is not None:
            with atomic_output(self._log) as stream:
                stream.write("".join(json.dumps(record) + "\n" for record in records).encode())
