"""Nearest neighbours from Chroma, which holds ids and vectors only and can always be rebuilt.

Embedded Chroma corrupts under two writers and can crash on damaged files. So each use takes a lock, and ends by
sealing the folder with its files' sizes and times. A folder that does not match its seal is never opened.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ledger.locks import Locks
from memory.search.bm25 import Floats, Ints
from memory.search.chroma_files import clear_unused_bytes
from memory.search.vectors import VectorStore
from state.errors import DeskhandError
from state.i18n import msg
from state.progress import progress_listener

FOLDER = "chroma"
BATCH = 2000
# Chroma shares one system among a process's clients of a folder, so a stale one is closed for all of them.
_open: dict[Path, tuple[str, Any, Any]] = {}
_MOST_OPEN = 8


class ChromaFailed(DeskhandError):
    """Chroma could not use its folder. The folder was dropped, and the next sync builds it again."""


class Chroma:
    """One index's vectors in embedded Chroma."""

    def __init__(self, parent: Path, locks: Locks) -> None:
        self._folder = parent / FOLDER
        self._seal = parent / "seal"
        self._listing = self._folder / "keys.npy"
        self._locks = locks

    def keys(self) -> Ints:
        """What it holds, without opening it."""
        with self._locked():
            return self._keys()

    def nearest(self, vector: Floats, count: int) -> tuple[Ints, Floats]:
        with self._locked():
            if not self._is_sealed():
                raise ChromaFailed(msg("The vector index in {folder} is missing or damaged.", folder=self._folder))
            with self._collection() as collection:
                found = collection.query(query_embeddings=vector[None], n_results=count, include=["distances"])
        return np.array(found["ids"][0], np.int64), 1 - np.array(found["distances"][0], np.float32)

    def sync(self, wanted: Ints, store: VectorStore) -> None:
        """Hold exactly these keys. It works in batches, so searches go on and a crash loses little."""
        while True:
            with self._locked():
                held = self._keys()
                missing, extra = np.setdiff1d(wanted, held), np.setdiff1d(held, wanted)[:BATCH]
                added, vectors = store.get(missing[:BATCH].tolist())
                if not len(added) and not len(extra):
                    return
                progress_listener().progress(msg("Building the vector index"), len(wanted) - len(missing), len(wanted))
                with self._collection() as collection:
                    if len(extra):
                        collection.delete(ids=list(map(str, extra)))
                    if len(added):
                        collection.add(ids=list(map(str, added)), embeddings=vectors)
                    np.save(self._listing, np.concatenate([np.setdiff1d(held, extra), added]))

    def drop(self) -> None:
        with self._locked():
            self._drop()

    def _locked(self) -> AbstractContextManager[None]:
        return self._locks.hold("chroma", str(self._folder))

    def _keys(self) -> Ints:
        return np.load(self._listing) if self._is_sealed() else np.zeros(0, np.int64)

    def _drop(self) -> None:
        self._close()
        self._seal.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _close(self) -> None:
        if opened := _open.pop(self._folder, None):
            opened[1].close()

    def _state(self) -> str:
        paths = sorted(Path(folder, name) for folder, _, names in os.walk(self._folder) for name in names)
        return str([(path.name, (status := path.stat()).st_size, status.st_mtime_ns) for path in paths])

    def _is_sealed(self) -> bool:
        return self._seal.exists() and self._seal.read_bytes() == self._state().encode()

    @contextmanager
    def _collection(self) -> Iterator[Any]:
        if not self._is_sealed():
            self._drop()
        try:
            if self._folder not in _open or _open[self._folder][0] != self._state():
                self._seal.unlink(missing_ok=True)  # If opening it kills the process, the next one rebuilds.
                self._connect()
            _, client, collection = _open[self._folder]
            yield collection
            if _open[self._folder][0] != self._state():
                clear_unused_bytes(self._folder)
        except Exception as error:  # Chroma reports damage with errors of many kinds.
            self._drop()
            raise ChromaFailed(
                msg("Cannot use the vector index in {folder}: {error}", folder=self._folder, error=error)
            ) from error
        _open[self._folder] = (state := self._state(), client, collection)
        if not self._seal.exists() or self._seal.read_text() != state:
            self._seal.write_text(state)

    def _connect(self) -> None:
        import chromadb

        self._close()
        for folder in list(_open)[:-_MOST_OPEN]:
            if not self._locks.is_held("chroma", str(folder)):
                Chroma(folder.parent, self._locks)._close()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        client = chromadb.PersistentClient(self._folder, chromadb.config.Settings(anonymized_telemetry=False))
        _open[self._folder] = ("", client, None)
        collection = client.get_or_create_collection(
            "passages", configuration={"hnsw": {"space": "ip", "num_threads": 1}}, embedding_function=None
        )
        _open[self._folder] = ("", client, collection)
