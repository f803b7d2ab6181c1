"""The features of sentences: computed by an encoder that loads when needed, or read from disk."""

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.errors import FileError
from bilstm_parser.extras import require
from bilstm_parser.io.files import PathLike
from bilstm_parser.runtime.transformer.files import EncoderFiles
from bilstm_parser.runtime.transformer.source import Record, named_encoder, recorded_encoder
from bilstm_parser.runtime.transformer.store import Store

if TYPE_CHECKING:
    from bilstm_parser.runtime.transformer.encoder import Encoder

Features = NDArray[np.float16]  # [word, value]
Sentences = Sequence[Sequence[str]]

_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child would wait for ever on a lock that a thread held
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


class FeatureSource:
    """A `record` is what a trained model says of its encoder. Without one, the name decides."""

    def __init__(self, name: str, last_layer: int, mixed_layers: int) -> None:
        require("a transformer", "torch", "transformers", extra="transformer")
        self.name, self._layers = name, (last_layer, mixed_layers)
        self._files: dict[str, EncoderFiles] = {}  # by the record's checksum
        self._encoders: dict[tuple[str, bool], Encoder] = {}
        self._store: Store | None = None

    def files(self, record: Record | None = None) -> EncoderFiles:
        key = record["checksum"] if record else ""
        with _LOCK:
            if key not in self._files:
                found = recorded_encoder(self.name, record) if record else named_encoder(self.name)
                self._files[key] = found
            return self._files[key]

    def new_record(self) -> dict[str, Any]:
        with _LOCK:
            files = self.files()
            self._files[files.checksum] = files
            return {
                "checksum": files.checksum,
                "files": files.digests,
                "revision": files.revision,
                "layer": self._encoder(None).last_layer,
            }

    def features(self, sentences: Sentences, record: Record | None = None) -> list[Features]:
        with _LOCK:
            if self._store is None:
                return self._encoder(record).features(sentences)
            rows = self._rows(self._store, sentences, record)
        return [
            np.frombuffer(row, np.float16).reshape(len(forms), -1)
            for row, forms in zip(rows, sentences, strict=True)
        ]

    @contextmanager
    def kept_in(self, path: PathLike) -> Iterator[None]:
        """Meanwhile, no sentence is encoded twice. An empty path is a temporary file."""
        try:
            with closing(Store(path)) as self._store:
                yield
        except sqlite3.Error as error:
            raise FileError(
                f"cannot keep the transformer's features in {path or 'a temporary file'} "
                f"({error}); delete that file, or free some space"
            ) from None
        finally:
            self._store = None

    def _encoder(self, record: Record | None) -> "Encoder":
        from bilstm_parser.runtime.transformer.encoder import Encoder  # late: it imports PyTorch

        files, as_running_text = self.files(record), not _is_format_3(record)
        if (key := (files.checksum, as_running_text)) not in self._encoders:
            self._encoders[key] = Encoder(files, *self._layers, as_running_text)
        return self._encoders[key]

    def _rows(self, store: Store, sentences: Sentences, record: Record | None) -> list[bytes]:
        checksum = self.files(record).checksum
        if record and _is_format_3(record):
            checksum = record["checksum"]
        keys = [self._key(checksum, forms) for forms in sentences]
        wanted = dict(zip(keys, sentences, strict=True))
        found = {key: store.get(key) for key in wanted}
        if new := [key for key in wanted if not found[key]]:
            computed = self._encoder(record).features([wanted[key] for key in new])
            rows = {key: own.tobytes() for key, own in zip(new, computed, strict=True)}
            store.add(rows)
            found |= rows
        return [found[key] for key in keys]

    def _key(self, checksum: str, forms: Sequence[str]) -> bytes:
        return hashlib.sha256(json.dumps([checksum, self._layers, forms]).encode()).digest()


def _is_format_3(record: Record | None) -> bool:
    return record is not None and "files" not in record


feature_source = cache(FeatureSource)  # an encoder is large, so a process loads it once
