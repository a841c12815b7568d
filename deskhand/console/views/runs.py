"""A run as the list, its own page and a conversation show it."""

from typing import Any

from deskhand.console.calls import Console
from deskhand.services.apologies import apology
from state.report import RunSummary
from state.runs import Person, Run
from tools.policy.permissions import sees_failures


def run_summary(console: Console, person: Person, run: Run) -> dict[str, Any]:
    live = console.work.live_status(run.id)
    if live["error"] and not sees_failures(person, run):
        live["error"] = apology(console.ledger, run)
    about = {
        "parent": run.parent_run,
        "job": run.job and run.job.name,
        "dry_run": run.dry_run,
        "inbox": run.job and run.inbox,  # Every run has the configured folders, also one whose user may not know them.
        "library": run.job and run.library,
    }
    return dict(RunSummary.of(run)) | about | {"status": console.work.status_of(run), "live": live}
