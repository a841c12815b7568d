"""Streams a turn as server-sent events."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress

from pydantic_core import to_json

from deskhand.backend.turns import Turn
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import msg
from state.progress import ProgressListener, reporting_to
from state.report import Receipt

KEEP_ALIVE_SECONDS = 15


class _Relay(ProgressListener):
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.queue: asyncio.Queue[tuple[str, object]] = asyncio.Queue()
        self.on_text = lambda text: self.tell("text", {"text": text})

    def tell(self, event: str, data: object) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self.queue.put_nowait, (event, data))

    def called(self, receipt: Receipt) -> None:
        self.retract()  # What came before a call was the model's plan.

    def retract(self) -> None:
        self.tell("reset", {})

    def follow(self, work: Callable[[], Turn]) -> Turn:
        with reporting_to(self):
            return work()

    def end(self, outcome: Future[Turn]) -> None:
        if not (error := outcome.exception()):
            self.tell("turn", outcome.result())
        elif isinstance(error, DeskhandError):
            self.tell("error", {"detail": redact(str(error))})
        else:
            logging.getLogger(__name__).error("A backend's turn broke off.", exc_info=error)
            self.tell("error", {"detail": msg("It broke off. The server's log has the cause.")})


def streamed(work: Callable[[], Turn], submit: Callable[[Callable[[], Turn]], Future[Turn]]) -> AsyncIterator[bytes]:
    """The work is submitted now, and goes on if the caller hangs up."""
    relay = _Relay()
    submit(lambda: relay.follow(work)).add_done_callback(relay.end)

    async def events() -> AsyncIterator[bytes]:
        event = ""
        while event not in ("turn", "error"):
            try:
                event, data = await asyncio.wait_for(relay.queue.get(), KEEP_ALIVE_SECONDS)
            except TimeoutError:
                yield b": working\n\n"
            else:
                yield b"event: %b\ndata: %b\n\n" % (event.encode(), to_json(data))

    return events()
