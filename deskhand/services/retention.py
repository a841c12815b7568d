"""`deskhand prune`: old traces go, and the audit stays for at least 90 days."""

import shutil
import time

from pydantic import BaseModel

from graphs.service import RunService
from ledger.maintenance.erasure import drop_checkpoints
from ledger.maintenance.pruning import Pruning
from state.errors import UsageError
from state.i18n import msg
from state.playbooks import SCRATCH_FOLDER
from state.runs import OWNER, Event
from tools.gate import DAY
from tools.notes.changes.backups import prune_backups

AUDIT_DAYS = 90


class PruneResult(BaseModel):
    """How many traces and runs a prune deleted."""

    traces: int = 0  # Runs that lost their trace, conversation and checkpoints.
    runs: int = 0  # Runs that went altogether, with their audit rows.
    dry_run: bool


def prune(service: RunService, days: float, audit_days: float | None = None, dry_run: bool = False) -> PruneResult:
    if audit_days is not None and not audit_days >= AUDIT_DAYS:
        raise UsageError(
            msg(
                "The audit is kept for at least {least} days, so --audit-days cannot be {days:g}.",
                least=AUDIT_DAYS,
                days=audit_days,
            )
        )
    ledger, now, pruned = service.ledger, time.time(), PruneResult(dry_run=dry_run)
    pruning = Pruning(ledger)
    past_audit = pruning.quiet_threads(now - audit_days * DAY) if audit_days else []
    whole = {each.thread for each in past_audit if not pruning.holds_a_refusal(each.thread)}
    since = now - min(days, audit_days or days) * DAY
    parts: set[str] = set()
    if not dry_run:
        # First, so that SQLite never reuses the id of a deleted event: the overview counts events by their ids.
        ledger.events.add(Event(kind="admin", name="prune", user=OWNER, data={"days": days, "audit_days": audit_days}))
    for thread, count, has_trace in pruning.quiet_threads(since):
        if not (has_trace or thread in whole) or service.thread_locks.is_held(thread):
            continue
        if not dry_run:
            with service.thread_locks.hold(thread):
                if not pruning.quiet_threads(since, only=thread):
                    continue
                drop_checkpoints(service.settings, [thread])
                with ledger.transaction():
                    parts |= pruning.drop_trace(thread)
                    gone = pruning.drop_runs(thread) if thread in whole else []
                for run in gone:
                    shutil.rmtree(service.settings.home / SCRATCH_FOLDER / run, ignore_errors=True)
        pruned.traces += count if has_trace else 0
        pruned.runs += count if thread in whole else 0
    pruning.drop_unshared(parts)
    if not dry_run:
        prune_backups(service.settings, ledger, since)
    return pruned
