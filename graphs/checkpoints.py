"""The checkpoints that the command line and the servers share: a file in the home, or beside a PostgreSQL ledger."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from ledger.database import BUSY_SECONDS, CHECKPOINTS, sqlite_url
from ledger.locks import Locks
from ledger.maintenance.storage_errors import damaged
from state.config.service_urls import DATABASE
from state.config.settings import Settings
from state.i18n import msg

# A checkpoint lost to a power cut is rebuilt from the ledger.
_MAY_LAG = "PRAGMA synchronous = NORMAL"


def _path(settings: Settings) -> Path:
    return Path(str(sqlite_url(settings.home / CHECKPOINTS).database))


class _Serializer(JsonPlusSerializer):
    def __init__(self, settings: Settings) -> None:
        # By default, loading a checkpoint would import and call whatever it names.
        super().__init__(allowed_msgpack_modules=None)
        self._store = Path(DATABASE) if settings.service_urls.database else settings.home / CHECKPOINTS

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        try:
            return super().loads_typed(data)
        except (ValueError, TypeError, NotImplementedError) as error:
            raise damaged(self._store, msg("a checkpoint cannot be read")) from error


def open_saver(settings: Settings, locks: Locks) -> BaseCheckpointSaver[str]:
    with locks.hold("migration"):  # Two processes cannot both make the tables, or turn on WAL.
        if url := settings.service_urls.database:
            from graphs.checkpoints_postgres import postgres_saver

            shared = postgres_saver(url, _Serializer(settings))
            shared.setup()
            return shared
        connection = sqlite3.connect(_path(settings), timeout=BUSY_SECONDS, check_same_thread=False)
        saver = SqliteSaver(connection, serde=_Serializer(settings))
        saver.setup()
        connection.execute(_MAY_LAG)
        return saver


@asynccontextmanager
async def open_async_saver(settings: Settings) -> AsyncIterator[BaseCheckpointSaver[str]]:
    """For a server, once `open_saver` has made the tables."""
    if url := settings.service_urls.database:
        from graphs.checkpoints_postgres import async_postgres_saver

        async with async_postgres_saver(url, _Serializer(settings)) as shared:
            yield shared
        return
    import aiosqlite
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    async with aiosqlite.connect(str(await asyncio.to_thread(_path, settings)), timeout=BUSY_SECONDS) as connection:
        await connection.execute(_MAY_LAG)
        yield AsyncSqliteSaver(connection, serde=_Serializer(settings))
