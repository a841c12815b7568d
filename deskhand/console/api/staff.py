"""The console's API for hand-over: reading a conversation, taking it over, writing on it and handing it back."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from deskhand.console.api.threads import TurnCount
from deskhand.console.calls import ApiCall, Console, Form, QueuedResponse
from deskhand.console.views.timeline import Timeline
from deskhand.services.handover import HandoverService
from nodes.run.subagents import staff_holder
from state.actions import Action, ActionStatus
from state.errors import NotFoundError
from state.i18n import msg
from state.report import moment
from state.runs import Run, RunStatus
from state.text.clip import clip
from tools.policy.permissions import may_decide, sees_staff_notes

MOST_THREADS = 100
_BROKEN = (RunStatus.FAILED, RunStatus.INTERRUPTED)


class StaffMessage(Form):
    """The body of a message from staff."""

    text: str


def staffed_desks(console: Console, call: ApiCall) -> list[str]:
    desks = console.service.settings.config.desks
    return [name for name, desk in desks.items() if call.person.is_owner or desk.is_staff(call.person)]


def listing(console: Console, call: ApiCall) -> object:
    """Those that wait for this person, those that have failed, those that wait for others, and then the latest."""
    desks, ledger = staffed_desks(console, call), console.ledger
    console.service.sweep()
    waiting: dict[str, list[tuple[Action, Run]]] = defaultdict(list)
    shown: dict[str, Run] = {}

    def add(run: Run) -> str | None:
        top = ledger.runs.top(run)
        if not (top.job or top.client) and (top.desk in desks or (run.desk in desks and run.parent_run == top.id)):
            shown.setdefault(top.thread, top if top.desk in desks else run)
            return top.thread
        return None

    for run in console.listings.latest_of_threads(desks, MOST_THREADS):
        add(run)
    for run in console.listings.latest_of_threads(desks, MOST_THREADS, status=RunStatus.FAILED):
        add(run)
    for action in reversed(ledger.actions.unfinished() if desks else []):
        if action.status == ActionStatus.WAITING and (thread := add(run := ledger.runs.get(action.run))):
            waiting[thread].append((action, run))
    rows = [_row(console, run) | _waits(call, waiting[thread]) for thread, run in shown.items()]
    rows.sort(key=lambda row: (not row["waits_for_me"], row["status"] not in _BROKEN, not row["waits_for"]))
    return {"threads": rows}


def conversation(console: Console, call: ApiCall) -> object:
    _staff(console, call)
    ledger, turns = console.ledger, call.query(TurnCount).turns
    runs = _runs_at(console, call.path["thread"], staffed_desks(console, call))
    paused = (run for run in runs if not run.ending)
    waiting = [(action, run) for run in paused for action in ledger.actions.of_family(run, ActionStatus.WAITING)]
    briefings = [
        action.staff_note
        for action, run in waiting
        if action.kind == "handover" and sees_staff_notes(call.person, action, run)
    ]
    return _row(console, runs[0]) | {
        "entries": Timeline(console, call.person, call.language).of(runs[:turns][::-1]),
        "has_earlier": len(runs) > turns,
        "briefing": briefings[-1] if briefings else "",  # The first, which says why it came to staff.
    }


def take_over(console: Console, call: ApiCall) -> object:
    _staff(console, call).take_over()
    return conversation(console, call)


def say(console: Console, call: ApiCall) -> object:
    return _queued(console, call, partial(_staff(console, call).say, call.body(StaffMessage).text))


def hand_back(console: Console, call: ApiCall) -> object:
    return _queued(console, call, _staff(console, call).hand_back)


def _queued(console: Console, call: ApiCall, work: Callable[[], None]) -> QueuedResponse:
    """Queued apart from the customer's messages, so that a reply to a hand-over is recorded at once."""
    outcome = console.work.queue.submit(call.person.name, f"staff on {call.path['thread']}", work)
    return QueuedResponse(outcome, lambda _: conversation(console, call))


def _runs_at(console: Console, thread: str, desks: list[str]) -> list[Run]:
    """Newest first: a thread's runs at these desks, the parts routed to them, and what staff wrote unasked."""
    own = console.ledger.runs.latest(thread=thread)
    routed: dict[str | None, list[Run]] = defaultdict(list)
    for each in console.ledger.runs.sent_from(thread):
        routed[each.parent_run] += [each] if each.desk in desks else []
    shown: list[Run] = []
    for run in own:
        is_unasked = not run.goal and run.desk == own[0].desk
        shown += [run] if run.desk in desks or is_unasked else routed[run.id]
    if not shown:
        raise NotFoundError(msg("No message on thread {thread} was at your desk.", thread=thread))
    return shown


def _staff(console: Console, call: ApiCall) -> HandoverService:
    return HandoverService(console.service, call.person, call.path["thread"])


def _waits(call: ApiCall, waiting: list[tuple[Action, Run]]) -> dict[str, Any]:
    """Each list of roles once. An empty one stands for the user."""
    return {
        "waits_for": list(dict.fromkeys(tuple(action.approvers) for action, _ in waiting)),
        "waits_for_me": any(action.approvers and may_decide(call.person, action, run) for action, run in waiting),
    }


def _row(console: Console, run: Run) -> dict[str, Any]:
    thread = console.ledger.runs.top(run).thread
    return run.model_dump(include={"user", "desk"}) | {
        "thread": thread,
        "last": clip(run.goal or run.answer, 300),
        "status": console.work.status_of(run),
        "at": moment(run.updated_at),
        "holder": staff_holder(console.ledger, console.service.settings, thread),
    }
