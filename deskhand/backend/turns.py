"""A run as a customer may see it. Only listed fields go in, so nothing that is added elsewhere can leak."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from deskhand.services.apologies import apology
from ledger.ledger import Ledger
from state.actions import RAN, Action, ActionStatus, Arguments, Kind
from state.i18n import Language, localized
from state.report import moment
from state.runs import Run, RunStatus
from state.text.chinese import has_chinese
from tools.approvals.cautions import with_cautions

Status = ActionStatus
_CLOSED = (Status.REJECTED, Status.WITHDRAWN, Status.EXPIRED, Status.CANCELLED)


class WaitingRequest(BaseModel):
    """A waiting action, as the customer sees it."""

    id: str
    kind: Kind
    waits_for: Literal["customer", "staff"]
    tool: str
    args: Arguments
    text: str  # A question, or what to tell the customer while staff are fetched.
    rivals: list[str]  # What confirming it withdraws, unless both are kept.
    expires: datetime | None


class Outcome(BaseModel):
    """A receipt, as the customer sees it."""

    id: str
    tool: str
    outcome: Status
    summary: str


class Turn(BaseModel):
    """A customer's message with its answer, requests and receipts."""

    id: str
    status: RunStatus
    reason: str | None
    message: str
    answer: str
    apology: str  # What to tell the customer, if the turn failed.
    requests: list[WaitingRequest]
    receipts: list[Outcome]
    updated: datetime


def turn_of(ledger: Ledger, run: Run) -> Turn:
    actions = ledger.actions.of_family(run, Status.WAITING, *RAN, *_CLOSED)
    ended = [each for each in actions if each.status == Status.EXPIRED or (each.writes and not each.internal)]
    return Turn(
        id=run.id,
        status=run.status,
        reason=run.reason,
        message=run.goal,
        answer="" if run.ending == RunStatus.FAILED else run.answer,  # A failure's text names the company's systems.
        apology=_apology(ledger, run),
        requests=[
            _waiting(with_cautions(ledger, ledger.runs.get(each.run), each))
            for each in actions
            if each.status == Status.WAITING
        ],
        receipts=[_outcome(each) for each in ended if each.status != Status.WAITING],
        updated=moment(run.updated_at),
    )


def _apology(ledger: Ledger, run: Run) -> str:
    language: Language = "zh" if has_chinese(run.goal) else "en"
    return str(localized(apology(ledger, run), language)) if run.ending == RunStatus.FAILED else ""


def _waiting(action: Action) -> WaitingRequest:
    return WaitingRequest(
        id=action.id,
        kind=action.kind,
        waits_for="staff" if action.approvers else "customer",
        tool=action.call.tool,
        args={} if action.kind == "handover" else action.call.args,
        text=action.call.preview if action.kind in ("question", "handover") else "",
        rivals=action.rivals,
        expires=moment(action.expires_at) if action.expires_at else None,
    )


def _outcome(action: Action) -> Outcome:
    summary = action.result.summary if action.result and action.status == Status.DONE else ""
    return Outcome(id=action.id, tool=action.call.tool, outcome=action.status, summary=summary)
