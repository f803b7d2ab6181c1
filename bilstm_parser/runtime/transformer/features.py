"""The features of sentences: computed by an encoder that loads when needed, or read from disk."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.errors import FileError, ModelError
from bilstm_parser.extras import require
from bilstm_parser.io.files import PathLike
from bilstm_parser.runtime.transformer.source import encoder_folder, weights_checksum

if TYPE_CHECKING:
    from bilstm_parser.runtime.transformer.encoder import Encoder

Features = NDArray[np.float16]  # [word, value]


class FeatureSource:
    def __init__(self, name: str, last_layer: int, mixed_layers: int) -> None:
        require("a transformer", "torch", "transformers", extra="transformer")
        self.name, self._layers = name, (last_layer, mixed_layers)
        self._folder = encoder_folder(name)
        self.checksum = weights_checksum(self._folder)
        self._lock = threading.Lock()
        self._store: sqlite3.Connection | None = None

    def require_checksum(self, recorded: str) -> None:
        if self.checksum != recorded:
            raise ModelError(
                f"the weights of {self.name} are not those that this model was trained with; "
                "restore them, or train the model anew"
            )

    def features(self, sentences: Sequence[Sequence[str]]) -> list[Features]:
        with self._lock:
            if self._store is None:
                return self._encoder.features(sentences)
            keys = list(map(self._key, sentences))
            found = {key: self._stored(self._store, key) for key in keys}
            new = {key: own for key, own in zip(keys, sentences, strict=True) if not found[key]}
            if new:
                computed = self._encoder.features(list(new.values()))
                rows = {key: own.tobytes() for key, own in zip(new, computed, strict=True)}
                with self._store:
                    self._store.executemany("INSERT INTO features VALUES (?, ?)", rows.items())
                found |= rows
        return [
            np.frombuffer(found[key], np.float16).reshape(len(forms), -1)
            for key, forms in zip(keys, sentences, strict=True)
        ]

    @contextmanager
    def kept_in(self, path: PathLike) -> Iterator[None]:
        """Meanwhile, no sentence is encoded twice. An empty path is a temporary file."""
        try:
            with closing(sqlite3.connect(path, check_same_thread=False)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS features (key PRIMARY KEY, vectors)")
                self._store = store
                yield
        except sqlite3.Error as error:
            raise FileError(
                f"cannot keep the transformer's features in {path or 'a temporary file'} "
                f"({error}); delete that file, or free some space"
            ) from None
        finally:
            self._store = None

    @cached_property
    def _encoder(self) -> "Encoder":
        from bilstm_parser.runtime.transformer.encoder import Encoder  # late: it imports PyTorch

        return Encoder(self._folder, *self._layers)

    def _key(self, forms: Sequence[str]) -> bytes:
        return hashlib.sha256(json.dumps([self.checksum, self._layers, forms]).encode()).digest()

    @staticmethod
    def _stored(store: sqlite3.Connection, key: bytes) -> bytes:
        row = store.execute("SELECT vectors FROM features WHERE key = ?", (key,)).fetchone()
        return row[0] if row else b""


feature_source = cache(FeatureSource)  # an encoder is large, so a process loads it once
