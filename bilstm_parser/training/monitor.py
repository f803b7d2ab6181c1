"""How a run reports its progress."""

import json
import logging
from collections.abc import Iterable
from typing import Any

from bilstm_parser.io.files import PathLike, check_writable, is_stream, write_file

Record = dict[str, Any]
log = logging.getLogger(__name__)


def place_name(record: Record, epochs: int | None = None) -> str:
    """Such as `epoch 2`, `epoch 2/20`, or `epoch 2/20, round 3/8`."""
    name = f"epoch {record['epoch']}" + (f"/{epochs}" if epochs else "")
    return f"{name}, round {record['round']}/{record['rounds']}" if "round" in record else name


class Monitor:
    """Keeps the JSON Lines log, a line for each finished round, if a path is given."""

    def __init__(self, path: PathLike | None = None) -> None:
        self.log = path
        self.epochs = 0
        self.records: list[Record] = []
        if path is not None:
            check_writable(path)

    def start(self, history: Iterable[Record], epochs: int) -> None:
        """A resumed run gets its earlier epochs from the checkpoint, so none is lost or doubled."""
        self.records, self.epochs = list(history), epochs
        if self.records:
            self._write(self.records)

    def progress(self, epoch: int, words: int, all_words: int, loss: float) -> None:
        """Called after each update, with the epoch's mean loss per word so far."""

    def round_done(self, record: Record) -> None:
        self.records.append(record)
        self._write([record] if self.log and is_stream(self.log) else self.records)
        mark = " (best)" if record["best"] else ""
        log.info(
            f"{place_name(record, self.epochs)}: loss {record['loss']:.3f}, "
            f"{record['words_per_second']:,.0f} words/s, dev UAS {record['dev_uas']:.2f}, "
            f"LAS {record['dev_las_full']:.2f}{mark}"
        )

    def _write(self, records: Iterable[Record]) -> None:
        if self.log is not None:
            write_file(self.log, "".join(json.dumps(record) + "\n" for record in records).encode())
