"""A part of a spaCy pipeline that is saved as a bparse model file, and never as a pickle."""

import tempfile
from pathlib import Path
from typing import Self

from bilstm_parser.io.files import PathLike
from bilstm_parser.pipeline.model import Model

_FILE = "model"


class StoredModel:
    def __init__(self, path: str) -> None:
        self._path = path
        self._model: Model | None = None

    @property
    def model(self) -> Model:
        """Read at first use: a saved pipeline names the old path, but brings its own copy."""
        if self._model is None:
            self._model = Model.load(self._path)
        return self._model

    def to_disk(self, path: PathLike, **_: object) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.model.save(Path(path, _FILE))

    def from_disk(self, path: PathLike, **_: object) -> Self:
        self._model = Model.load(Path(path, _FILE))
        return self

    def to_bytes(self, **_: object) -> bytes:
        with tempfile.TemporaryDirectory(prefix="bparse-") as folder:
            self.to_disk(folder)
            return Path(folder, _FILE).read_bytes()

    def from_bytes(self, data: bytes, **_: object) -> Self:
        with tempfile.TemporaryDirectory(prefix="bparse-") as folder:
            Path(folder, _FILE).write_bytes(data)
            return self.from_disk(folder)

    def __getstate__(self) -> dict[str, object]:
        """For the workers of `n_process`. A model's caches cannot be pickled."""
        return vars(self) | {"_model": self.to_bytes()}

    def __setstate__(self, state: dict[str, bytes]) -> None:
        vars(self).update(state)
        self.from_bytes(state["_model"])
