"""A job's folder. Its files are the whole state, so any process can tell how far the job is."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from bilstm_parser.errors import DataError
from bilstm_parser.io.files import open_input
from bilstm_parser.io.locks import is_locked, locked
from bilstm_parser.io.output import make_folder, write_file

FORMAT = 1  # of results and plans
_TAIL_BYTES = 4096


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.task = path / "task.json"
        self.log = path / "log"
        self.epochs = path / "epochs.jsonl"
        self.model = path / "model"
        self.tagger = path / "tagger"
        self.result = path / "result.json"  # written last
        self.failure = path / "failed"
        self._lock = path / "lock"

    def output(self, part: str) -> Path:
        return self.path / f"{part}.conllu.gz"

    def kept_model(self) -> Path:
        """Users may delete a finished run's model to save space."""
        if not self.model.exists():
            raise DataError(f"{self.model} is gone; repeat its run with `experiment run --redo`")
        return self.model

    def done(self) -> bool:
        """A job whose product other jobs read is not done once that has been deleted."""
        if not self.result.exists():
            return False
        product = read_record(self.result).get("product")
        return not product or (self.path / product).exists()

    def state(self) -> str:
        if self.done():
            return "done"
        if is_locked(self._lock):
            return "running"
        return "failed" if self.failure.exists() else "pending"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Waits for whoever runs the job now, such as a worker whose driver was killed."""
        make_folder(self.path)
        with locked(self._lock):
            yield

    def last_message(self) -> str:
        with suppress(OSError), open(self.log, "rb") as stream:
            stream.seek(max(0, self.log.stat().st_size - _TAIL_BYTES))
            return stream.read().decode(errors="replace").strip().rpartition("\n")[2]
        return ""


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, **record}, indent=1, default=str)
    write_file(path, f"{text}\n".encode())


def read_record(path: Path) -> dict[str, Any]:
    with open_input(path) as stream, reading_record(path):
        record: dict[str, Any] = json.load(stream)
        if record.pop("format") > FORMAT:
            raise DataError(f"{path} was written by a later bparse; upgrade")
        return record


@contextmanager
def reading_record(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DataError(f"{path} is damaged; delete it, and run the grid again") from None
