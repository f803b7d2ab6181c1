"""Saving a pipeline: its parts as bparse's own files, never as pickles, and with no local path."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, cast

from spacy.language import Language

from bilstm_parser.errors import ModelError
from bilstm_parser.io.files import PathLike
from bilstm_parser.tagging.inflections import Inflection, read_inflections

T = TypeVar("T")
NO_PATH = ""  # the setting `model` of a part that gets its content from a saved pipeline
_FILE = "model"


class Stored(ABC, Generic[T]):
    """A part of a pipeline, with the methods by which spaCy saves and loads it."""

    def __init__(self, path: str, lexicon: str) -> None:
        self._path, self._lexicon = path, lexicon
        self._content: T | None = None

    @abstractmethod
    def _read(self, path: PathLike) -> T: ...

    @abstractmethod
    def _write(self, path: PathLike) -> None: ...

    @abstractmethod
    def _overruled(self, content: T, lexicon: Sequence[Inflection]) -> T:
        """The result is saved with all that it needs of the lexicon."""

    @property
    def content(self) -> T:
        """Read at first use, since spaCy makes the parts before it loads their saved files."""
        if self._content is None:
            if self._path == NO_PATH:
                raise ModelError("this pipeline has no model yet; load it with spacy.load")
            self.content = self._read(self._path)
        return cast(T, self._content)

    @content.setter
    def content(self, content: T) -> None:
        if self._lexicon != NO_PATH:
            content = self._overruled(content, read_inflections(self._lexicon))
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
    keys = "model", "lexicon"
    named = [(own, key, own[key]) for own in ours for key in keys if key in own]
    try:
        for settings, key, _ in named:
            settings[key] = NO_PATH
        return getattr(type(nlp), method)(nlp, *arguments, **options)
    finally:
        for settings, key, path in named:
            settings[key] = path
