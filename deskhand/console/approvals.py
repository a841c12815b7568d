"""The console's API for listing and deciding waiting actions."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form
from graphs.service import concerns
from librarian.note import parse_note
from state.actions import Action, Decision
from state.errors import DeskhandError, NotFoundError
from state.report import Approval, moment
from state.runs import Run
from state.text.clip import clip
from tools.approvals.cautions import with_cautions
from tools.policy.desk_access import missing_roles
from tools.policy.permissions import may_approve, may_withdraw, sees_staff_notes
from tools.policy.provenance import ArgumentSources

MOST_LISTED = 1000
LARGEST_NOTE = 1_000_000
EXCERPT = 4000
_WITHOUT_PREVIEWS: Any = {"preview": True, "options": {"__all__": {"preview"}}}


class DecisionsForm(Form):
    """The body that carries one or more decisions."""

    decisions: list[Decision] = Field(min_length=1, max_length=MOST_LISTED)


def waiting_count(console: Console, call: ApiCall) -> int:
    person = call.person
    counts = console.listings.waiting_counts()
    return sum(n for user, roles, n in counts if person.may_see(user) or not person.roles.isdisjoint(roles))


def listing(console: Console, call: ApiCall) -> object:
    waiting = console.service.waiting(call.person)
    return {"count": len(waiting), "approvals": [_in_brief(call, *each) for each in waiting[:MOST_LISTED]]}


def detail(console: Console, call: ApiCall) -> object:
    action, run = _visible(console, call, call.path["action"])
    action = with_cautions(console.ledger, run, action)
    origins, entries = ArgumentSources(console.ledger, run, action), console.service.services.toolbox(run).entries
    hidden = None if call.person.may_see(run.user) else {"quote", "action"}
    options = [
        option.model_dump(include={"tool", "args", "label", "preview"})
        | {
            "origins": {name: each.model_dump(exclude=hidden) for name, each in origins.of(option.args).items()},
            "schema": entries[option.tool].tool.parameters() if option.tool in entries else None,
        }
        for option in action.options
    ]
    if action.kind == "handover":  # Its arguments are for staff, who get them in the note.
        options = [options[0] | {"args": {}, "origins": {}, "schema": None}]
    more = {
        "staff_note": action.staff_note if sees_staff_notes(call.person, action, run) else "",
        "options": options,
        "goal": run.goal,
        "step": action.step,
        "excerpt": _excerpt(action.subject) if _may_read_note(console, call, action, run) else "",
    }
    return _in_brief(call, action, run) | more | {"may_see_run": not hidden}


def decide(console: Console, call: ApiCall) -> object:
    decisions = call.body(DecisionsForm).decisions
    for decision in decisions:
        _visible(console, call, decision.action)
    decided = console.service.decisions.record(call.person, decisions)
    for run in dict.fromkeys(action.run for action in decided):
        console.work.wake(run)
    return [{"id": action.id, "run": action.run, "status": action.status} for action in decided]


def _visible(console: Console, call: ApiCall, action_id: str) -> tuple[Action, Run]:
    for action in console.ledger.actions.by_id([action_id]).values():
        run = console.ledger.runs.get(action.run)
        if concerns(call.person, action, run) and console.service.is_open_to(call.person, run):
            return action, run
    raise NotFoundError(f"There is no action {action_id} for {call.person.name} to decide.")


def _in_brief(call: ApiCall, action: Action, run: Run) -> dict[str, Any]:
    return Approval.of(action, sees_staff_notes(call.person, action, run)).model_dump(exclude=_WITHOUT_PREVIEWS) | {
        "user": run.user,
        "desk": run.desk,
        "created": moment(action.created_at),
        "may_approve": may_approve(call.person, action.approvers, run),
        "may_withdraw": may_withdraw(call.person, action, run),
    }


def _may_read_note(console: Console, call: ApiCall, action: Action, run: Run) -> bool:
    """An approver may. The user who asked may have lost the right since."""
    config = console.service.settings.config
    return call.person.name != run.user or not missing_roles(config, call.person, run.desk, run.job, action.call.tool)


def _excerpt(subject: str | None) -> str:
    """The start of the note that a proposal is about, so that it can be placed without opening it."""
    with suppress(OSError, DeskhandError):
        if subject and (path := Path(subject)).is_file() and path.stat().st_size <= LARGEST_NOTE:
            body = parse_note(path.name, path.read_bytes()).body.strip()
            return clip(body, EXCERPT)
    return ""
