"""The graph and the checkpointer, as the LangGraph server loads them."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from functools import cache
from threading import Semaphore

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph_sdk.runtime import ServerRuntime

from deskhand.server.launch import JOBS
from deskhand.server.requests.http_errors import as_http_errors
from deskhand.server.service import service
from graphs.agent import Graph
from graphs.checkpoints import open_async_saver
from state.errors import NotAllowedError
from state.i18n import msg

NO_STATE_WRITES = msg("A thread's state cannot be written. Send a message, a job or a decision.")
_PLACES_TO_WAIT = Semaphore(JOBS - 1)  # A run that waits keeps its worker.


@asynccontextmanager
async def saver() -> AsyncIterator[BaseCheckpointSaver[str]]:
    async with open_async_saver(service().settings) as opened:
        yield opened


@asynccontextmanager
async def graph(config: RunnableConfig, runtime: ServerRuntime[None]) -> AsyncIterator[Graph]:
    """The server enters this around every use of the graph, and puts its checkpointer in place of ours."""
    with as_http_errors():
        if runtime.access_context == "threads.update":
            raise NotAllowedError(NO_STATE_WRITES)
        if runtime.access_context != "threads.create_run":
            yield service().graph
            return
        async with _holding_lock(str(config["configurable"]["thread_id"])):
            yield service().graph


@asynccontextmanager
async def _holding_lock(thread: str) -> AsyncIterator[None]:
    """The lock is waited for on a thread of its own, so that waiting never takes a worker from a node."""
    keeper, held = ThreadPoolExecutor(1, "lock"), ExitStack()

    @cache
    def release() -> Future[None]:
        released = keeper.submit(held.close)  # Queued behind the taking, so a run cancelled while it waits lets go too.
        keeper.shutdown(wait=False)
        return released

    if task := asyncio.current_task():
        task.add_done_callback(lambda _: release())  # A run cancelled before its first event never leaves the factory.
    try:
        lock = service().thread_locks.hold(thread, _PLACES_TO_WAIT)
        await asyncio.wrap_future(keeper.submit(held.enter_context, lock))
        yield
        await asyncio.shield(asyncio.wrap_future(release()))
    finally:
        release()
