"""Stops repeated proposals, so that nobody is asked the same thing twice or again after a refusal."""

import time
from collections.abc import Sequence

from ledger.ledger import Ledger
from state.actions import Action
from state.actions import ActionStatus as Status
from state.config.settings import fingerprint
from state.i18n import msg
from state.runs import Run

STANDING = (Status.WAITING, Status.REJECTED)
CLIENT_BAR_MINUTES = 10  # What a user says to an MCP client is not seen here, so time stands in for their asking again.


def proposal_key(series: str, scope: str | None, content: str) -> str:
    return fingerprint(series, scope or "", content)


def twin_key(key: str, subject: str) -> str:
    """For a proposal about a file whose bytes another file has too, as two people's unfilled pages do."""
    return fingerprint(key, subject)


def without_repeats(ledger: Ledger, run: Run, judged: Sequence[Action]) -> list[Action]:
    """Deny a write that already waits on the thread, or that the user turned down in this run."""
    checked = {each.id: each.signature for each in judged if each.writes and not each.series and not each.replaces}
    earlier = ledger.actions.with_signatures(run.thread, set(checked.values()))
    result = []
    for action in judged:
        if action.id in checked:
            bars = (_bar(ledger, twin, run) for twin in earlier if twin.signature == action.signature)
            if why := next(filter(None, bars), None):
                action = action.model_copy(update={"status": Status.DENIED, "why": why})
            earlier.append(action)
        result.append(action)
    return result


def _bar(ledger: Ledger, twin: Action, run: Run) -> str | None:
    if twin.status == Status.WAITING:
        return msg("The same call already waits for a decision as {action}. Do not propose it again.", action=twin.id)
    if twin.status == Status.APPROVED and twin.run != run.id:
        return msg("The same call is already due to run as {action}. Do not propose it again.", action=twin.id)
    # A new message from the user starts a new run, which lifts this bar.
    refused = twin.status in (Status.REJECTED, Status.WITHDRAWN) or twin.edited_away
    if refused and (twin.run == run.id or (run.top_run and ledger.runs.get(twin.run).top_run == run.top_run)):
        return (
            msg("The user turned this call down ({action}). Do not repeat it unless they ask again.", action=twin.id)
            if twin.decided_by == run.user
            else msg(
                "This call was turned down ({action}). Do not repeat it unless the user asks again.", action=twin.id
            )
        )
    if refused and run.client and time.time() - (twin.decided_at or 0) < CLIENT_BAR_MINUTES * 60:
        return msg(
            "This call was turned down ({action}), and cannot be made again for {minutes} minutes.",
            action=twin.id,
            minutes=CLIENT_BAR_MINUTES,
        )
    if twin.kind == "retry" and twin.status == Status.EXPIRED and twin.run == run.id:
        return msg(
            "This call may have taken effect already, and nobody agreed to run it again ({action}). Say so.",
            action=twin.id,
        )
    return None


def once_a_series(ledger: Ledger, judged: list[Action]) -> list[Action]:
    """Drop a proposal that another run has made, and close older ones about the same file."""
    keys = {each.key for each in judged if each.key}
    if not keys:
        return judged
    twins = {each.id: twin_key(each.key, each.subject) for each in judged if each.key and each.subject}
    standing = ledger.actions.with_keys(keys.union(twins.values()), *STANDING)
    result = []
    for action in judged:
        twin, first = twins.get(action.id), standing.get(action.key or "")
        if twin and (twin in standing or (first and first.subject != action.subject)):
            action = action.model_copy(update={"key": twin})
        if action.status == Status.WAITING and action.key and standing.setdefault(action.key, action) is not action:
            why = msg("It was already proposed as {action}.", action=standing[action.key].id)
            action = action.model_copy(update={"status": Status.SUPERSEDED, "why": why, "key": None})
        result.append(action)
    renewed = {(each.series, each.subject) for each in result if each.key and each.subject}
    outdated = [row["id"] for row in ledger.actions.waiting_terms() if (row["series"], row["subject"]) in renewed]
    for old in ledger.actions.by_id(outdated).values():
        remark = msg("Run {run} judged the file anew.", run=judged[0].run)
        ledger.actions.move(ledger.runs.get(old.run), old, Status.SUPERSEDED, remark=remark)
    return result
