"""Inbox files that are not filed themselves but bring notes: exports and lists of links."""

from collections.abc import Iterable
from typing import Any

from librarian.survey.finding import Finding
from librarian.wording import first_line
from state.actions import Action, ActionStatus, Call
from state.i18n import join, msg
from tools.notes.changes.exports import ARRIVALS, UnpackExport
from tools.notes.changes.fetching import LEFT, FetchLinks

_TOOLS = {"export": UnpackExport.name, "links": FetchLinks.name}


def opening_call(finding: Finding) -> Call | None:
    return Call(tool=_TOOLS[finding.kind], args={"note": finding.note}) if finding.kind in _TOOLS else None


def brings_notes(action: Action) -> bool:
    return action.call.tool in _TOOLS.values()


def arrivals(actions: Iterable[Action]) -> list[str]:
    """The notes that these put in the inbox."""
    done = (action for action in actions if brings_notes(action) and action.status == ActionStatus.DONE)
    return [name for action in done for name in _outcome(action).get(ARRIVALS, [])]


def item_for(action: Action) -> dict[str, str | None]:
    """The file's own line in the report, once the call has run or been previewed. Its notes have theirs."""
    outcome = _outcome(action)
    reason = action.result.summary if action.result else first_line(action.call.preview)
    if outcome.get(LEFT):
        stays = msg("It stays in the inbox, with links that are left.")
        return {"action": "skipped", "reason": join(" ", [stays, outcome[LEFT]])}
    return {"action": "filed" if outcome.get(ARRIVALS) else "duplicate", "path": outcome.get("path"), "reason": reason}


def _outcome(action: Action) -> dict[str, Any]:
    if action.call.tool == UnpackExport.name:
        return dict(action.call.change)
    return dict(action.result.data or {}) if action.result else {}
