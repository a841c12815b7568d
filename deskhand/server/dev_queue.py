"""Keeps the dev server's own queue of runs moving when one thread has many."""

import sys
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from langgraph_runtime_inmem.ops import Runs


def skip_busy_threads() -> None:
    """It looks only at as many of the oldest runs as it has free workers, and those may all wait for one thread."""
    oldest_ready = Runs.next

    async def next_runs(wait: bool, limit: int = 1) -> AsyncIterator[Any]:
        async with aclosing(oldest_ready(wait, sys.maxsize if limit else 0)) as ready:
            async for run in ready:
                yield run
                if not (limit := limit - 1):
                    return

    Runs.next = staticmethod(next_runs)
