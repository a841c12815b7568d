"""Checkpoints in PostgreSQL, in the tables that Aegra uses too."""

import atexit
import weakref
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from psycopg_pool import AsyncConnectionPool, ConnectionPool

from ledger.postgres.engine import CLIENT

# A saver makes one call at a time. The pool is there to replace a connection that has died.
_POOL: dict[str, Any] = {"min_size": 0, "max_size": 1, "num_workers": 1, "kwargs": CLIENT}


def postgres_saver(url: str, serde: SerializerProtocol) -> PostgresSaver:
    pool: Any = ConnectionPool(url, open=True, check=ConnectionPool.check_connection, **_POOL)
    atexit.register(_close, weakref.ref(pool))  # Left to the last moment, it would wait for threads that are gone.
    return PostgresSaver(pool, serde=serde)


def _close(reference: "weakref.ref[ConnectionPool]") -> None:
    if pool := reference():
        pool.close()


@asynccontextmanager
async def async_postgres_saver(url: str, serde: SerializerProtocol) -> AsyncIterator[AsyncPostgresSaver]:
    pool: Any = AsyncConnectionPool(url, open=False, check=AsyncConnectionPool.check_connection, **_POOL)
    async with pool:
        yield AsyncPostgresSaver(pool, serde=serde)
