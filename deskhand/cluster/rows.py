"""Updates Aegra's list of threads with what the command line has started or carried on."""

from aegra_api.core.orm import Thread, get_session_maker
from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from starlette.concurrency import run_in_threadpool

from deskhand.server.requests.open_routes import MOST_LISTED
from deskhand.server.service import GRAPH, service
from ledger.tables.people import ThreadSummary
from state.report import moment
from state.runs import Person


async def restore(thread: str, for_run: bool) -> None:
    if not for_run:  # Aegra makes the row when it takes a run.
        await _refresh(await run_in_threadpool(service().ledger.threads.summaries, thread=thread))


async def restore_listing(person: Person) -> None:
    await _refresh(await run_in_threadpool(service().ledger.threads.summaries, user=person.name, latest=MOST_LISTED))


async def _refresh(threads: list[ThreadSummary]) -> None:
    async with get_session_maker()() as session:
        found = await session.scalars(select(Thread).where(Thread.thread_id.in_([each.id for each in threads])))
        rows = {row.thread_id: row for row in found}
    for thread in threads:
        row = rows.get(thread.id)
        is_current = row and (row.status == "busy" or row.updated_at.timestamp() + 0.001 >= thread.updated_at)
        if not is_current and (status := await run_in_threadpool(_status_of, thread.id)):
            await _put(thread, status)


def _status_of(thread: str) -> str | None:
    """None for a thread with no checkpoint, as after a client deleted it."""
    state = service().graph.get_state({"configurable": {"thread_id": thread}})
    return state.created_at and ("interrupted" if state.interrupts else "idle")


async def _put(thread: ThreadSummary, status: str) -> None:
    # While another process advances it, the row stays old, so that the next request looks again.
    is_held = await run_in_threadpool(service().thread_locks.is_held, thread.id)
    changes = {"status": status, "updated_at": moment(0 if is_held else thread.updated_at)}
    row = insert(Thread).values(
        thread_id=thread.id,
        user_id=thread.owner,
        metadata_json={"owner": thread.owner, "graph_id": GRAPH},
        created_at=moment(thread.created_at),
        **changes,
    )
    async with get_session_maker().begin() as session:
        await session.execute(
            row.on_conflict_do_update(index_elements=["thread_id"], set_=changes, where=Thread.status != "busy")
        )
