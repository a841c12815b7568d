"""What was said on a thread, in the order in which it was sent, and by whom."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from ledger.ledger import Ledger
from state.actions import HAND_OVER, ActionStatus
from state.i18n import LocalizableStr
from state.report import moment
from state.runs import PARTLY_UNDONE, SAY, UNDONE, Event, Run, RunStatus


class ThreadMessage(BaseModel):
    """A run's goal or its answer."""

    turn: str
    speaker: Literal["user", "model", "staff"]
    name: str | None
    text: LocalizableStr
    at: datetime


def messages_of(ledger: Ledger, runs: Sequence[Run]) -> list[ThreadMessage]:
    """`runs` are oldest first. An answer that waited for a decision stands where it was given, after later messages."""
    events = ledger.events.of_families([run.id for run in runs], "end", "decision")
    messages = []
    for run in runs:
        if run.goal:
            sent = moment(run.started_at)
            messages.append(ThreadMessage(turn=run.id, speaker="user", name=run.user, text=run.goal, at=sent))
        if run.answer and run.ending != RunStatus.FAILED:
            messages.append(_answer(run, events.get(run.id, [])))
    return sorted(messages, key=lambda message: message.at)


def _answer(run: Run, events: list[Event]) -> ThreadMessage:
    if staff := next((each for each in events if _is_from_staff(each, run)), None):
        return ThreadMessage(turn=run.id, speaker="staff", name=staff.user, text=run.answer, at=moment(staff.at))
    ends = (each for each in events if each.kind == "end" and each.run == run.id)
    at = max((each.at for each in ends if each.data["reason"] not in (UNDONE, PARTLY_UNDONE)), default=run.updated_at)
    return ThreadMessage(turn=run.id, speaker="model", name=None, text=run.answer, at=moment(at))


def _is_from_staff(event: Event, run: Run) -> bool:
    is_reply = event.name == HAND_OVER and event.data.get("status") == ActionStatus.APPROVED
    return event.kind == "decision" and (event.name == SAY or (is_reply and run.answer.startswith(event.text)))
