"""How a run reports its progress."""

import json
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from bilstm_parser.errors import FileError
from bilstm_parser.io.files import PathLike, is_stream, open_input
from bilstm_parser.io.output import write_file, writing

Record = dict[str, Any]
TAGS_USED = {
    "gold": "with gold tags",
    "partly gold": "with partly gold tags",
    "predicted": "from word forms alone",
    "none": "from word forms alone",
}
_LOG_START = b'{"epoch": '
log = logging.getLogger(__name__)


def place_name(record: Record, epochs: int | None = None) -> str:
    """Such as `epoch 2`, `epoch 2/20`, or `epoch 2/20, round 3/8`."""
    name = f"epoch {record['epoch']}" + (f"/{epochs}" if epochs else "")
    return f"{name}, round {record['round']}/{record['rounds']}" if "round" in record else name


def merit(record: Record) -> float:
    """What decides between the rounds of a run. Only fine-tuning counts the errors of tags."""
    return float(record["dev_las_full"] - record.get("dev_tag_errors", 0))


def describe_scores(record: Record) -> str:
    scores = f"dev UAS {record['dev_uas']:.2f}, LAS {record['dev_las_full']:.2f}"
    return f"{scores} {TAGS_USED[record['dev_tags']]}"


class Monitor:
    """Keeps the JSON Lines log, a line for each finished round, if a path is given."""

    def __init__(self, path: PathLike | None = None) -> None:
        self.log = path
        self.epochs = 0
        self.records: list[Record] = []
        self._pipe: BinaryIO | None = None

    def check_log(self) -> None:
        """Only an earlier log may be replaced."""
        if self.log is not None and not is_stream(self.log) and os.path.isfile(self.log):
            with open_input(self.log) as stream:
                start = stream.read(len(_LOG_START))
            if start not in (b"", _LOG_START):
                raise FileError(
                    f"{os.fspath(self.log)} exists and is no training log; give --log another file"
                )

    @contextmanager
    def watching(self, history: Iterable[Record], epochs: int) -> Iterator[None]:
        """A resumed run gets its earlier rounds from the checkpoint, so none is lost or doubled."""
        self.records, self.epochs = list(history), epochs
        with ExitStack() as stack:
            if self.log is not None and Path(self.log).is_fifo():
                self._pipe = stack.enter_context(_open_pipe(self.log))
            if self.records:
                self._write(self.records)
            yield

    def progress(self, epoch: int, words: int, all_words: int, loss: float) -> None:
        """Called after each update, with the round's mean loss per word so far."""

    def round_done(self, record: Record) -> None:
        self.records.append(record)
        self._write([record] if self.log and is_stream(self.log) else self.records)
        log.info(
            f"{place_name(record, self.epochs)}: loss {record['loss']:.3f}, "
            f"{record['words_per_second']:,.0f} words/s, {describe_scores(record)}"
            + (" (best)" if record["best"] else "")
        )

    def _write(self, records: Iterable[Record]) -> None:
        if self.log is None:
            return
        lines = "".join(json.dumps(record) + "\n" for record in records).encode()
        if self._pipe is None:
            write_file(self.log, lines)
        else:
            with writing(self.log):
                self._pipe.write(lines)


def _open_pipe(path: PathLike) -> BinaryIO:
    """Once for the whole run, since closing it ends its reader. Waiting for one could hang."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
    except OSError as error:
        raise FileError(
            f"cannot write to the pipe {os.fspath(path)} ({error.strerror}); start the program "
            "that reads it first, or give --log a file"
        ) from None
    os.set_blocking(descriptor, True)
    return open(descriptor, "wb", buffering=0)
