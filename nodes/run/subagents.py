"""Tells which of a run's sub-agents need the graph, and which only wait for a person."""

from ledger.ledger import Ledger
from state.actions import Action, ActionStatus
from state.config.settings import Settings
from state.runs import Person, Run, RunStatus
from tools.builtin.delegate import child_id
from tools.execution.call_order import has_work


def only_waits(ledger: Ledger, run: Run) -> bool:
    """Whether something waits, here or below, and nothing can move until a person decides."""
    counts = ledger.actions.counts(run.id)
    if has_work(ledger, run, counts):
        return False
    if ActionStatus.DELEGATED in counts:
        return not delegations_to_push(ledger, run)
    return ActionStatus.WAITING in counts


def delegations_to_push(ledger: Ledger, run: Run) -> list[Action]:
    """Those whose sub-agent has not begun, has work to do, or has ended."""

    def is_paused(child: Run | None) -> bool:
        return child is not None and child.status == RunStatus.WAITING and only_waits(ledger, child)

    delegations = ledger.actions.of_run(run.id, ActionStatus.DELEGATED)
    return [action for action in delegations if not is_paused(ledger.runs.find(child_id(action)))]


def routed_to_staff(ledger: Ledger, settings: Settings, run: Run, person: Person) -> Run | None:
    """The latest sub-agent of the run's thread at a desk where the person is on the staff."""
    desks = settings.config.desks
    team = desks[run.desk].team if run.desk in desks else []
    sent = ledger.runs.sent_from(run.thread)
    return next((each for each in sent if each.desk in team and desks[each.desk].is_staff(person)), None)


def staff_holder(ledger: Ledger, settings: Settings, thread: str) -> str | None:
    """Who has taken the thread over, as long as they are on the staff of a desk that it has been at."""
    if (holder := ledger.threads.holder(thread)) is None:
        return None
    person, desks = ledger.people.named(holder), settings.config.desks
    visited = {run.desk for run in (*ledger.runs.latest(thread=thread), *ledger.runs.sent_from(thread))}
    return holder if person.is_owner or any(desks[each].is_staff(person) for each in visited & desks.keys()) else None
