"""Saving a pipeline: its parts as bparse's own files, never as pickles, and with no local path."""

import tempfile
from abc import ABC, abstractmethod
from functools import partial
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from spacy.language import Language

from bilstm_parser.errors import ModelError
from bilstm_parser.io.files import PathLike

T = TypeVar("T")
NO_PATH = ""  # the setting `model` of a part that gets its content from a saved pipeline
_FILE = "model"


class Stored(ABC, Generic[T]):
    """A part of a pipeline, with the methods by which spaCy saves and loads it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._content: T | None = None

    @abstractmethod
    def _read(self, path: PathLike) -> T: ...

    @abstractmethod
    def _write(self, path: PathLike) -> None: ...

    @property
    def content(self) -> T:
        """Read at first use, since spaCy makes the parts before it loads their saved files."""
        if self._content is None:
            if self._path == NO_PATH:
                raise ModelError("this pipeline has no model yet; load it with spacy.load")
            self._content = self._read(self._path)
        return self._content

    @content.setter
    def content(self, content: T) -> None:
        self._content = content

    def to_disk(self, path: PathLike, **_: object) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._write(Path(path, _FILE))

    def from_disk(self, path: PathLike, **_: object) -> Self:
        self._content = self._read(Path(path, _FILE))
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
        return vars(self) | {"_content": self.to_bytes(), "_path": NO_PATH}

    def __setstate__(self, state: dict[str, bytes]) -> None:
        vars(self).update(state)
        self.from_bytes(state["_content"])


def save_without_paths(nlp: Language) -> None:
    """spaCy saves each part's settings, and ours name the file that the model came from."""
    nlp.to_disk = partial(_without_paths, nlp, "to_disk")
    nlp.to_bytes = partial(_without_paths, nlp, "to_bytes")


def _without_paths(nlp: Language, method: str, *arguments: Any, **options: Any) -> Any:
    ours = [nlp.get_pipe_config(name) for name, part in nlp.components if isinstance(part, Stored)]
    if isinstance(nlp.tokenizer, Stored):
        ours.append(nlp.config["nlp"]["tokenizer"])
    named = [(settings, settings["model"]) for settings in ours if "model" in settings]
    try:
        for settings, _ in named:
            settings["model"] = NO_PATH
        return getattr(type(nlp), method)(nlp, *arguments, **options)
    finally:
        for settings, path in named:
            settings["model"] = path
