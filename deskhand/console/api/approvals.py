"""The console's API for the actions that wait, and for one action with all that a person needs to decide it."""

from contextlib import suppress
from typing import Any

from deskhand.console.calls import ApiCall, Console
from deskhand.console.views.actions import ActionViews
from deskhand.console.views.notes import note_view, subject_of, title_of
from deskhand.console.views.runs import run_summary
from deskhand.services.apologies import without_cause
from graphs.service import concerns
from state.actions import Action
from state.errors import DeskhandError, NotFoundError
from state.i18n import msg
from state.report import Approval, moment
from state.runs import Run, RunStatus
from tools.approvals.cautions import with_cautions
from tools.notes.changes.filing import FileNote
from tools.notes.search import collection_at
from tools.policy.argument_sources import ArgumentSources
from tools.policy.desk_access import missing_roles
from tools.policy.permissions import may_decide, may_withdraw, sees_staff_notes

MOST_LISTED = 1000
_WITHOUT_PREVIEWS: Any = {"preview": True, "options": {"__all__": {"preview"}}}


def waiting_count(console: Console, call: ApiCall) -> int:
    person = call.person
    counts = console.listings.waiting_counts()
    return sum(n for user, roles, n in counts if person.may_see(user) or not person.roles.isdisjoint(roles))


def listing(console: Console, call: ApiCall) -> object:
    waiting = console.service.waiting(call.person)
    return {
        "count": len(waiting),
        "approvals": [_in_brief(console, call, *each) for each in waiting[:MOST_LISTED]],
        "unfinished": _unfinished(console, call),
    }


def detail(console: Console, call: ApiCall) -> object:
    action, run = visible_action(console, call, call.path["action"])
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
    note = subject_of(console.service.settings, action, run) if _may_read_note(console, call, action, run) else None
    views = ActionViews(console, call.person)
    more = {
        "staff_note": action.staff_note if sees_staff_notes(call.person, action, run) else "",
        "options": options,
        "chosen": action.chosen,
        "goal": run.goal,
        "thread": console.ledger.runs.top(run).thread,
        "note": note and note_view(note),
        "asks_again": [stage for stage in action.passed if stage != action.approvers],  # After an edit.
        "now": views.of(console.ledger.actions.followed([action])[action.id]),
        "may_see_run": not hidden,
    }
    return _in_brief(console, call, action, run) | more


def folders(console: Console, call: ApiCall) -> object:
    """Where a note could be filed instead."""
    action, run = visible_action(console, call, call.path["action"])
    files_a_note = any(option.tool == FileNote.name for option in action.options)
    if files_a_note and run.library and _may_read_note(console, call, action, run):
        with suppress(OSError, DeskhandError):
            return sorted(collection_at(console.service.settings, run.library, run.inbox).topics)
    return []


def visible_action(console: Console, call: ApiCall, action_id: str) -> tuple[Action, Run]:
    for action in console.ledger.actions.by_id([action_id]).values():
        run = console.ledger.runs.get(action.run)
        if concerns(call.person, action, run) and console.service.is_open_to(call.person, run):
            return action, run
    raise NotFoundError(
        msg("There is no action {action} for {name} to decide.", action=action_id, name=call.person.name)
    )


def _unfinished(console: Console, call: ApiCall) -> list[dict[str, Any]]:
    """Jobs that are cut off or still working, and other runs with writes that are allowed and not done."""
    rows = []
    for run, count in console.listings.unfinished(call.user):
        is_shown = console.work.status_of(run) in (RunStatus.RUNNING, RunStatus.INTERRUPTED)
        if is_shown and console.service.is_open_to(call.person, run):
            rows.append(run_summary(console, call.person, run) | {"approved": count})
    return rows


def _in_brief(console: Console, call: ApiCall, action: Action, run: Run) -> dict[str, Any]:
    may_read, action = _may_read_note(console, call, action, run), without_cause(call.person, run, action)
    return Approval.of(action, sees_staff_notes(call.person, action, run)).model_dump(exclude=_WITHOUT_PREVIEWS) | {
        "title": title_of(console.service.settings, action, run) if may_read else None,
        "user": run.user,
        "desk": run.desk,
        "created": moment(action.created_at),
        "may_approve": may_decide(call.person, action, run),
        "may_withdraw": may_withdraw(call.person, action, run),
    }


def _may_read_note(console: Console, call: ApiCall, action: Action, run: Run) -> bool:
    """An approver may. The user who asked may have lost the right since."""
    config = console.service.settings.config
    return call.person.name != run.user or not missing_roles(config, call.person, run.desk, run.job, action.call.tool)
