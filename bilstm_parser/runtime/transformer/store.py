"""The file in which features are kept."""

import os
import sqlite3
from collections.abc import Mapping

from bilstm_parser.io.files import PathLike

_SECONDS_TO_WAIT = 600  # for another process that is writing


class Store:
    def __init__(self, path: PathLike) -> None:
        self._path = path
        self._connections: dict[int, sqlite3.Connection] = {}  # by process: none survives a fork
        self._connection()

    def get(self, key: bytes) -> bytes:
        """Empty if there is none."""
        query = "SELECT vectors FROM features WHERE key = ?"
        row = self._connection().execute(query, (key,)).fetchone()
        return row[0] if row else b""

    def add(self, rows: Mapping[bytes, bytes]) -> None:
        with self._connection() as connection:
            connection.executemany("INSERT OR IGNORE INTO features VALUES (?, ?)", rows.items())

    def close(self) -> None:
        self._connection().close()

    def _connection(self) -> sqlite3.Connection:
        if os.getpid() not in self._connections:
            opened = sqlite3.connect(self._path, _SECONDS_TO_WAIT, check_same_thread=False)
            opened.execute("CREATE TABLE IF NOT EXISTS features (key PRIMARY KEY, vectors)")
            self._connections[os.getpid()] = opened
        return self._connections[os.getpid()]
