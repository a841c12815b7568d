"""Accepts a repeat of the same decision on an action that no longer waits, and refuses any other."""

import json

from ledger.ledger import Ledger
from ledger.tables.contents import storable
from state.actions import OPEN, RAN, Action, Call, Decision
from state.actions import ActionStatus as Status
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import join, msg, unless_changed
from state.status_names import status_name


def check_is_repeat(ledger: Ledger, action: Action, decision: Decision, edited: Call | None) -> None:
    """`edited` is the call that the decision's edit comes to."""
    if action.edited_away:
        saved = next(each for each in ledger.actions.of_step(action.run, action.step) if each.replaces == action.id)
        call = saved.options[0]
        if decision.approve and edited and (edited.tool, edited.args) == (call.tool, call.args):
            return
        args = json.dumps(call.args, ensure_ascii=False)
        instead = msg("{user} edited it to {args}, as {action}.", user=action.decided_by, args=args, action=saved.id)
    else:
        said = _said(ledger, action)
        if _is_same_verdict(action, decision) and _is_same_message(action, decision, said):
            return
        instead = _describe(action, said)
    raise DeskhandError(
        msg("Your decision was not recorded. {action} no longer waits: {instead}", action=action.id, instead=instead)
    )


def _was_approved(action: Action) -> bool:
    return action.decided_by is not None and action.status in (*OPEN, *RAN, Status.SUPERSEDED)


def _is_same_verdict(action: Action, decision: Decision) -> bool:
    if not decision.approve:
        return action.status in (Status.REJECTED, Status.WITHDRAWN)
    is_same_call = not decision.edit and action.chosen == decision.index
    return _was_approved(action) and is_same_call and action.status != Status.UNDONE


def _is_same_message(action: Action, decision: Decision, said: str) -> bool:
    """Where no answer is needed, leaving the note out adds nothing that could be lost."""
    message = storable(redact(decision.message)).strip()
    return message == said or not (message or (decision.approve and action.needs_words))


def _said(ledger: Ledger, action: Action) -> str:
    """The words that came with the decision. The action's own remark may since have been replaced."""
    return ledger.actions.remark_at(action, Status.APPROVED if _was_approved(action) else action.status).strip()


def _describe(action: Action, said: str) -> str:
    if _was_approved(action) and action.needs_words:
        return msg("{user} answered “{answer}”.", user=action.decided_by, answer=said)
    status = status_name(action.status)
    if action.decided_by:
        state = msg("it is {status} after a decision by {user}.", status=status, user=action.decided_by)
    else:
        state = msg("it is {status}.", status=status)
    has_chosen = _was_approved(action) and action.kind == "choice"
    chose = msg("They chose option {number}.", number=action.chosen + 1) if has_chosen else ""
    return join(" ", [state, chose, unless_changed(action.remark, action.remark.rstrip())])
