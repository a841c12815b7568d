"""What a chat client does to a whole thread: mark it as resolved, or take back its latest turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphs.service import RunService
from ledger.ledger import Ledger
from memory.store import MemoryStore
from state.actions import RAN, ActionStatus
from state.errors import DeskhandError, NotAllowedError
from state.i18n import msg
from state.rules import RULE
from state.runs import Person, Run, RunStatus
from tools.approvals.withdrawal import WITHDRAWN, check_may_withdraw, withdraw

_UNDER_WAY = (ActionStatus.STARTED, ActionStatus.APPROVED)


@contextmanager
def idle_thread(service: RunService, thread: str) -> Iterator[None]:
    """Holds the thread's lock, and does not wait for a run to end."""
    if service.thread_locks.is_held(thread):
        raise DeskhandError(
            msg("Thread {thread} is running. Cancel its run, or wait, and then try again.", thread=thread)
        )
    with service.thread_locks.hold(thread):
        yield


def is_overtaken(ledger: Ledger, run: Run) -> bool:
    """Whether it failed and its user has written since, perhaps to ask for the same again."""
    top = ledger.runs.top(run)
    runs = ledger.runs.latest(thread=top.thread) if top.status == RunStatus.FAILED else []
    return any(each.goal and each.started_at > top.started_at for each in runs)


def check_not_overtaken(ledger: Ledger, run: Run) -> None:
    if is_overtaken(ledger, run):
        raise DeskhandError(msg("The conversation has moved on, so this is not tried again. Send a new message."))


def resolve_thread(service: RunService, person: Person, thread: str) -> None:
    """Withdraws all that waits on the thread. Nothing runs, and the model is not asked."""
    config = {"thread_id": thread}
    with idle_thread(service, thread):
        _withdraw_all(
            service, person, service.ledger.runs.latest(thread=thread), msg("The thread was marked as resolved.")
        )
        state = service.graph.get_state({"configurable": config})
        if state.interrupts and service.ledger.runs.get(state.values["run"]).ending:
            service.graph.invoke(None, {"configurable": config})  # Only to close the interrupt.


def replaceable_turns(service: RunService, person: Person, first: Run) -> list[Run]:
    """The run and the later ones of its thread. Refused if any of them has changed something, or may have."""
    ledger = service.ledger
    runs = [run for run in ledger.runs.latest(thread=first.thread) if run.started_at >= first.started_at]
    for run in runs:
        actions = ledger.actions.of_family(run, *RAN, *_UNDER_WAY)
        # A call that is approved with no decision is only held behind one that waits.
        tools = [
            each.call.tool
            for each in actions
            if each.writes and (each.status != ActionStatus.APPROVED or each.decided_by)
        ]
        if run.job or tools or ledger.events.latest(run.id, RULE, 1):
            wrote = msg("called {tool}", tool=tools[0]) if tools else msg("stated a filing rule")
            did = msg("is a job") if run.job else wrote
            raise NotAllowedError(
                msg(
                    "Only turns that wrote nothing can be edited or regenerated, and run {run} {did}. Read the "
                    "thread's state again, and send a new message.",
                    run=run.id,
                    did=did,
                )
            )
        waiting = ledger.actions.of_family(run, ActionStatus.WAITING)
        check_may_withdraw(ledger, service.settings.config, person, waiting)
    return runs


def replace_turns(service: RunService, person: Person, runs: list[Run]) -> None:
    """They stay in the trace and the audit, but the model neither sees nor recalls them. Hold the thread's lock."""
    ledger = service.ledger
    with ledger.transaction():
        _withdraw_all(service, person, runs, msg("Its turn was edited or regenerated."))
        for run in runs:
            store = MemoryStore(ledger, run.user)
            store.delete(store.where(kind="episode", run=run.id))
            for member in ledger.runs.family(run):
                ledger.turns.replace(member.thread, member.id)
                if member.status != RunStatus.DONE:  # Or `resume` could take it up again.
                    ledger.runs.close(ledger.runs.get(member.id), WITHDRAWN)


def _withdraw_all(service: RunService, person: Person, runs: list[Run], remark: str) -> None:
    ledger = service.ledger
    with ledger.transaction():
        paused = [run for run in runs if not run.ending]
        waiting = [action for run in paused for action in ledger.actions.of_family(run, ActionStatus.WAITING)]
        check_may_withdraw(ledger, service.settings.config, person, waiting)
        for action in waiting:
            withdraw(ledger, action, remark, by=person.name)
