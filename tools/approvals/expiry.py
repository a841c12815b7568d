"""Closes waiting actions whose time is up or whose file is gone."""

import time
from pathlib import Path

from ledger.ledger import Ledger
from librarian.files.disk import as_path
from state.actions import ActionStatus as Status
from state.i18n import msg
from tools.execution.call_order import cancel_dependants

EXPIRED = msg("Nobody acted on it in time.")


def close_expired(ledger: Ledger) -> None:
    """Close what waits but has expired, or whose file the user has moved or deleted by hand."""
    now, expired = time.time(), {}
    for row in ledger.actions.waiting_terms():
        if row["expires_at"] and row["expires_at"] <= now:
            expired[row["id"]] = (Status.EXPIRED, EXPIRED)
        elif row["subject"] and _is_gone(as_path(row["subject"])):
            expired[row["id"]] = (Status.SUPERSEDED, msg("Its file was moved or deleted."))
    if not expired:
        return
    with ledger.transaction():
        actions = ledger.actions.by_id(expired).values()
        for action in actions:
            if action.status == Status.WAITING:
                status, remark = expired[action.id]
                ledger.actions.move(ledger.runs.get(action.run), action, status, remark=remark)
        for run, step in {(action.run, action.step) for action in actions if not action.series}:
            cancel_dependants(ledger, ledger.runs.get(run), step)


def _is_gone(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:
        return False  # Out of reach is not gone.
