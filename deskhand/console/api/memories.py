"""The console's API for a person's own memories, or for the owner any user's."""

from functools import partial

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form, QueuedResponse
from graphs.memory import MemoryService
from state.memories import Kind

MOST_FOUND = 30


class MemoryFilter(Form):
    """The query that filters a list of memories."""

    text: str = ""
    kind: Kind | None = None
    everything: bool = False
    limit: int = Field(default=30, ge=1, le=5000)


class MemoryId(Form):
    """A request that names one memory."""

    id: str = Field(min_length=1)


class MemoryText(Form):
    """A request that carries a memory's text."""

    text: str


class Correction(MemoryId, MemoryText):
    """A request that replaces a memory's text."""


class ForgetForm(MemoryId):
    """A request to forget a memory."""

    every_reply: bool = False


def _memory(console: Console, call: ApiCall) -> MemoryService:
    return MemoryService(console.service.settings, console.ledger, call.person, call.user)


def listing(console: Console, call: ApiCall) -> object:
    memory, wanted = _memory(console, call), call.query(MemoryFilter)
    if wanted.text:
        hits = memory.search(wanted.text, MOST_FOUND)
        hits += memory.search(wanted.text, MOST_FOUND, archived=True) if wanted.everything else []
        found, more = [each for each in hits if wanted.kind in (None, each.kind)], False
        return {"profile": memory.listing(profile=True), "memories": found, "more": more}
    latest = memory.listing(wanted.kind, everything=wanted.everything, limit=wanted.limit + 1)
    others = [each for each in latest[: wanted.limit] if not (each.profile and each.status == "active")]
    return {"profile": memory.listing(profile=True), "memories": others, "more": len(latest) > wanted.limit}


def why(console: Console, call: ApiCall) -> object:
    return _memory(console, call).why(call.query(MemoryId).id)


def add(console: Console, call: ApiCall) -> object:
    return _memory(console, call).add(call.body(MemoryText).text)


def confirm(console: Console, call: ApiCall) -> object:
    return _memory(console, call).confirm(call.body(MemoryId).id)


def correct(console: Console, call: ApiCall) -> object:
    correction = call.body(Correction)
    return _memory(console, call).correct(correction.id, correction.text)


def forget_preview(console: Console, call: ApiCall) -> object:
    asked = call.body(ForgetForm)
    return _memory(console, call).preview(asked.id, asked.every_reply)


def forget(console: Console, call: ApiCall) -> object:
    asked = call.body(ForgetForm)
    # It waits for the threads that hold the text.
    work = partial(_memory(console, call).forget, asked.id, asked.every_reply)
    return QueuedResponse(console.work.queue.submit(call.person.name, f"memory of {call.user}", work))
