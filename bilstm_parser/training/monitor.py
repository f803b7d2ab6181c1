"""How a run reports its progress."""

import json
from collections.abc import Iterable
from typing import Any

from bilstm_parser.io.files import PathLike, check_writable, is_stream, write_file

Record = dict[str, Any]


class Monitor:
    """Keeps the JSON Lines log, a line for each finished epoch, if a path is given."""

    def __init__(self, log: PathLike | None = None) -> None:
        self._log = log
        self.records: list[Record] = []
        if log is not None:
            check_writable(log)

    def start(self, history: Iterable[Record]) -> None:
        """A resumed run gets its earlier epochs from the checkpoint, so none is lost or doubled."""
        self.records = list(history)
        if self.records:
            self._write(self.records)

    def progress(self, epoch: int, words: int, all_words: int, loss: float) -> None:
        """Called after each update, with the epoch's mean loss per word so far."""

    def epoch_done(self, record: Record) -> None:
        self.records.append(record)
        self._write([record] if self._log and is_stream(self._log) else self.records)

    def _write(self, records: Iterable[Record]) -> None:
        if self._log is not None:
            write_file(self._log, "".join(json.dumps(record) + "\n" for record in records).encode())
