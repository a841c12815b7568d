"""Takes in the results: digests and what waits go in state, and a loop or a spent budget stops the run."""

from nodes.approve import first_waiting
from nodes.run.report import for_state, report
from nodes.run.save_memories import remember
from nodes.services import Services
from state.actions import RAN
from state.graph import State, Update
from state.report import Receipt
from state.runs import Run, RunStatus

DIGEST_LENGTH = 200
MOST_DIGESTS = 3


def observe(state: State, run: Run, services: Services) -> Update:
    stop = run.reason if run.ending else services.planner(run).observe()
    if stop != run.reason:
        services.ledger.runs.update(run.id, reason=stop)
    receipts = map(Receipt.of, services.ledger.actions.latest(run.id, *RAN, limit=MOST_DIGESTS))
    done = [f"{each.id} {each.tool} {each.outcome}: {each.summary}"[:DIGEST_LENGTH] for each in receipts]
    waiting = [action.id for action in first_waiting(run, services)]
    if waiting:
        remember(services, run)  # It may never be taken up again.
    paused = report(services.ledger, run.model_copy(update={"status": RunStatus.WAITING})) if waiting else None
    return {"done": done, "stop": stop, "waiting": waiting, "result": paused and for_state(paused)}
