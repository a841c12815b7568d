"""Vectors by the content of their passage. Each costs model time, so they are kept apart from Chroma's index."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np

from ledger.database import BUSY_SECONDS
from memory.search.bm25 import Floats, Ints

T = TypeVar("T")
_LISTED = "(SELECT value FROM json_each(?))"


class VectorStore:
    """The vectors of one index on disk, by the hash of their passage."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def version(self) -> tuple[int, ...]:
        """Changes with every write, by any process."""
        try:
            with self._path.open("rb") as file:
                change_counter = file.read(28)[24:]
            return (self._path.stat().st_mtime_ns, *change_counter)
        except FileNotFoundError:
            return ()

    def keys(self) -> Ints:
        rows = self._use(lambda store: store.execute("SELECT key FROM vectors").fetchall())
        return np.array(rows, np.int64).reshape(-1)

    def get(self, keys: Sequence[int]) -> tuple[Ints, Floats]:
        """Those of the keys that have a vector, and the vectors."""
        query = f"SELECT key, vector FROM vectors WHERE key IN {_LISTED}"
        rows = self._use(lambda store: store.execute(query, [str(list(keys))]).fetchall())
        flat = np.frombuffer(b"".join(vector for _, vector in rows), np.float32)
        return np.array([key for key, _ in rows], np.int64), flat.reshape(len(rows), -1 if rows else 0)

    def add(self, keys: Sequence[int], vectors: Floats) -> None:
        rows = [(key, vector.tobytes()) for key, vector in zip(keys, vectors, strict=True)]
        self.drop_other_sizes(vectors.shape[1])
        self._use(lambda store: store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows))

    def remove(self, keys: Sequence[int]) -> None:
        self._use(lambda store: store.execute(f"DELETE FROM vectors WHERE key IN {_LISTED}", [str(list(keys))]))

    def drop_other_sizes(self, size: int) -> None:
        """A server may run another model under the same name."""
        query = "DELETE FROM vectors WHERE (SELECT length(vector) FROM vectors LIMIT 1) != ?"
        self._use(lambda store: store.execute(query, [size * np.float32().itemsize]))

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return self._transact(work)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self._path.unlink(missing_ok=True)
            return self._transact(work)

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=BUSY_SECONDS)) as store, store:
            store.execute("PRAGMA secure_delete = ON")
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL)")
            return work(store)
