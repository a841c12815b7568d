"""The console's API for hand-over: reading a conversation, taking it over, writing on it and handing it back."""

from collections.abc import Callable
from functools import partial
from typing import Any

from deskhand.console.calls import ApiCall, Console, Form, QueuedResponse
from deskhand.console.runs import MOST_TURNS, turn
from deskhand.services.handover import HandoverService
from nodes.run.subagents import staff_holder
from state.actions import ActionStatus
from state.errors import NotFoundError
from state.report import moment
from state.runs import Run
from tools.policy.permissions import sees_staff_notes

MOST_THREADS = 100


class StaffMessage(Form):
    """The body of a message from staff."""

    text: str


def staffed_desks(console: Console, call: ApiCall) -> list[str]:
    desks = console.service.settings.config.desks
    return [name for name, desk in desks.items() if call.person.is_owner or desk.is_staff(call.person)]


def listing(console: Console, call: ApiCall) -> object:
    """The latest, after every one that waits for this person."""
    desks, runs = staffed_desks(console, call), console.ledger.runs
    waiting = [run for action, run in console.service.waiting(call.person) if action.kind == "handover"]
    rows: dict[str, dict[str, Any]] = {}
    for found, marks in ((waiting, {"waits": True}), (console.listings.latest_of_threads(desks, MOST_THREADS), {})):
        for run in found:
            top = runs.top(run)
            if top.desk in desks or (run.desk in desks and run.parent_run == top.id):
                rows.setdefault(top.thread, _row(console, top if top.desk in desks else run) | marks)
    return {"threads": list(rows.values())}


def conversation(console: Console, call: ApiCall) -> object:
    _staff(console, call)
    ledger, desks = console.ledger, staffed_desks(console, call)
    runs = _runs_at(console, call.path["thread"], desks)
    waiting = [(action, run) for run in runs for action in ledger.actions.of_family(run, ActionStatus.WAITING)]
    briefings = [
        action.staff_note
        for action, run in waiting
        if action.kind == "handover" and sees_staff_notes(call.person, action, run)
    ]
    turns = [turn(console, console.service.as_it_stands(run)) for run in reversed(runs)]
    return _row(console, runs[0]) | {"turns": turns, "briefing": next(iter(briefings), "")}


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
    own, routed = console.ledger.runs.latest(thread=thread, limit=MOST_TURNS), console.ledger.runs.sent_from(thread)
    shown = []
    for run in own:
        is_unasked = not run.goal and run.desk == own[0].desk
        parts = [each for each in routed if each.parent_run == run.id and each.desk in desks]
        shown += [run] if run.desk in desks or is_unasked else parts
    if not shown:
        raise NotFoundError(f"None of the last {MOST_TURNS} messages on thread {thread} was at your desk.")
    return shown


def _staff(console: Console, call: ApiCall) -> HandoverService:
    return HandoverService(console.service, call.person, call.path["thread"])


def _row(console: Console, run: Run) -> dict[str, Any]:
    thread = console.ledger.runs.top(run).thread
    return run.model_dump(include={"user", "desk"}) | {
        "thread": thread,
        "last": (run.goal or run.answer)[:300],
        "at": moment(run.updated_at),
        "holder": staff_holder(console.ledger, console.service.settings, thread),
    }
