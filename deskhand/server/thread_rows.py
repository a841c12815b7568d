"""The dev server keeps its list of threads in memory. These rebuild its rows from the ledger and the checkpoints."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from langgraph.types import StateSnapshot
from langgraph_runtime_inmem.database import GLOBAL_STORE, connect
from langgraph_runtime_inmem.ops import Threads
from starlette.concurrency import run_in_threadpool

from deskhand.server.requests.open_routes import MOST_LISTED
from deskhand.server.service import GRAPH, service
from ledger.queries.listings import Listings
from ledger.tables.people import ThreadSummary
from state.report import moment
from state.runs import Person
from tools.policy.desk_access import may_open


def keep_in_memory_only() -> None:
    """Its file would hold users' text in the working folder, and start a run that a crash cut off a second time."""
    GLOBAL_STORE.flag = "r"


async def restore(thread: str, for_run: bool) -> None:
    """A thread with no checkpoint, as after a client deleted it, comes back only to take a run."""
    await _refresh(await run_in_threadpool(service().ledger.threads.summaries, thread=thread), even_empty=for_run)


async def restore_listing(person: Person) -> None:
    user = None if person.is_owner else person.name
    await _refresh(await run_in_threadpool(service().ledger.threads.summaries, user=user, latest=MOST_LISTED))
    if not person.is_owner:
        idle = [row for row in GLOBAL_STORE["threads"] if row["status"] != "busy"]
        own = [str(row["thread_id"]) for row in idle if row["metadata"].get("owner") == person.name]
        closed = await run_in_threadpool(_closed_to, person, own)
        GLOBAL_STORE["threads"][:] = [row for row in GLOBAL_STORE["threads"] if str(row["thread_id"]) not in closed]


def _closed_to(person: Person, threads: list[str]) -> set[str]:
    """A row holds its thread's state. One that is dropped comes back when the owner asks for it."""
    return {each for each in threads if not may_open(service().settings.config, service().ledger, person, each)}


async def _refresh(threads: list[ThreadSummary], even_empty: bool = False) -> None:
    _drop_copies_before(await run_in_threadpool(Listings(service().ledger).last_erasure))
    rows = {str(row["thread_id"]): row for row in GLOBAL_STORE["threads"]}
    for thread in threads:
        row = rows.get(thread.id)
        if row and not _is_stale(row, thread):
            continue
        state, is_idle = await run_in_threadpool(_state_of, thread.id)
        if state.created_at or even_empty:
            await _put(thread, state if state.created_at and is_idle else None)


def _drop_copies_before(erasure: float) -> None:
    """Rows and finished runs hold copies of text, which may since have been forgotten or pruned."""
    for row in GLOBAL_STORE["threads"]:
        if row["status"] != "busy" and row.get("state_updated_at", row["updated_at"]).timestamp() < erasure:
            row.update(values=None, interrupts={}, error=None, status="idle", state_updated_at=datetime.now(UTC))
    GLOBAL_STORE["runs"][:] = [
        run
        for run in GLOBAL_STORE["runs"]
        if run["status"] in ("pending", "running") or run["created_at"].timestamp() > erasure
    ]


def _is_stale(row: dict[str, Any], thread: ThreadSummary) -> bool:
    if row["status"] == "busy":
        return False
    return not row["values"] or thread.updated_at > row.get("state_updated_at", row["updated_at"]).timestamp()


def _state_of(thread: str) -> tuple[StateSnapshot, bool]:
    is_idle = not service().thread_locks.is_held(thread)
    return service().graph.get_state({"configurable": {"thread_id": thread}}), is_idle


async def _put(thread: ThreadSummary, state: StateSnapshot | None) -> None:
    async with connect() as connection:
        metadata = {"owner": thread.owner, "graph_id": GRAPH}
        row = await anext(await Threads.put(connection, thread.id, metadata=metadata, if_exists="do_nothing"))
        if state:
            tasks = [{"id": task.id, "interrupts": task.interrupts} for task in state.tasks]
            checkpoint: Any = {"values": state.values, "next": state.next, "tasks": tasks}
            await Threads.set_status(connection, UUID(thread.id), checkpoint, None)
        row.update(created_at=moment(thread.created_at), updated_at=moment(thread.updated_at))
