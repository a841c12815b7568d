"""Nearest neighbours from a Chroma server, which several machines can share. It too holds ids and vectors only."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ledger.locks import Locks
from memory.search.bm25 import Floats, Ints
from memory.search.chroma import BATCH, ChromaFailed
from memory.search.vectors import VectorStore
from state.config.secrets import redact
from state.config.service_urls import CHROMA
from state.config.settings import fingerprint
from state.i18n import msg
from state.progress import progress_listener

PAGE = 20_000


@cache
def _client(url: str) -> Any:
    import chromadb

    settings = chromadb.config.Settings(anonymized_telemetry=False)
    return chromadb.HttpClient(url, ssl=url.startswith("https:"), settings=settings)


class ChromaServer:
    """One index's vectors on a Chroma server."""

    def __init__(self, url: str, folder: Path, locks: Locks) -> None:
        """`folder` is the index's own, for one embedding model. It only names the collection."""
        self._url, self._locks = url, locks
        self._index = f"deskhand-{fingerprint(str(folder.parent))}"
        self._name = f"{self._index}-{fingerprint(folder.name)}"

    def keys(self) -> Ints:
        with self._reached() as client:
            return _keys_in(self._collection(client))

    def nearest(self, vector: Floats, count: int) -> tuple[Ints, Floats]:
        with self._reached() as client:
            collection = client.get_collection(self._name, embedding_function=None)
            found = collection.query(query_embeddings=vector[None], n_results=count, include=["distances"])
        return np.array(found["ids"][0], np.int64), 1 - np.array(found["distances"][0], np.float32)

    def sync(self, wanted: Ints, store: VectorStore) -> None:
        """Hold exactly these keys."""
        with self._locks.hold("chroma", self._index), self._reached() as client:
            collection = self._collection(client)
            held = _keys_in(collection)
            missing, extra = np.setdiff1d(wanted, held), np.setdiff1d(held, wanted)
            for start in range(0, len(extra), BATCH):
                collection.delete(ids=list(map(str, extra[start : start + BATCH])))
            for start in range(0, len(missing), BATCH):
                progress_listener().progress(
                    msg("Building the vector index"), len(wanted) - len(missing) + start, len(wanted)
                )
                added, vectors = store.get(missing[start : start + BATCH].tolist())
                if len(added):
                    collection.add(ids=list(map(str, added)), embeddings=vectors)

    def drop(self) -> None:
        """What earlier embedding models left goes too."""
        with self._locks.hold("chroma", self._index), self._reached() as client:
            for collection in client.list_collections():
                if collection.name.startswith(self._index):
                    client.delete_collection(collection.name)

    def _collection(self, client: Any) -> Any:
        return client.get_or_create_collection(
            self._name, configuration={"hnsw": {"space": "ip"}}, embedding_function=None
        )

    @contextmanager
    def _reached(self) -> Iterator[Any]:
        try:
            yield _client(self._url)
        except Exception as error:  # Its client raises errors of many kinds, and bare ones.
            raise ChromaFailed(
                msg("Cannot use the Chroma server in {variable}: {cause}", variable=CHROMA, cause=redact(str(error)))
            ) from error


def _keys_in(collection: Any) -> Ints:
    ids: list[str] = []
    for offset in count(0, PAGE):
        ids += collection.get(include=[], limit=PAGE, offset=offset)["ids"]
        if len(ids) < offset + PAGE:
            break
    return np.array(ids, np.int64)
