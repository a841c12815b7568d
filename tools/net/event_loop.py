"""Background event loops, through which synchronous nodes call async tools."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from threading import Lock, Thread

from anyio.from_thread import BlockingPortal

_starting = Lock()


def event_loop(name: str = "tools") -> BlockingPortal:
    """Each name has a loop of its own."""
    with _starting:
        return _start(name)


@cache
def _start(name: str) -> BlockingPortal:
    """On a daemon thread that is never joined, so that a tool that blocks the loop cannot hang the exit."""
    started: Future[BlockingPortal] = Future()

    async def serve() -> None:
        async with BlockingPortal() as opened:
            started.set_result(opened)
            await opened.sleep_until_stopped()

    def run() -> None:
        loop = asyncio.new_event_loop()
        serving = loop.create_task(serve())
        while not serving.done():
            # asyncio stops its loop when any task exits. Whoever awaits that task still gets the exception.
            with suppress(SystemExit, KeyboardInterrupt):
                loop.run_until_complete(serving)

    Thread(target=run, name=f"deskhand-{name}", daemon=True).start()
    return started.result()
