"""Chooses a run's next node. The ledger decides, since a client can forge state."""

from typing import Literal

from nodes.run.subagents import delegations_to_push
from nodes.services import Services
from state.actions import ActionStatus
from state.runs import Run
from tools.execution.call_order import has_work


def next_move(run: Run, services: Services) -> Literal["act", "approve", "delegate", "plan", "summarise"]:
    counts = services.context(run).counts
    if has_work(services.ledger, run, counts):
        return "act"
    if run.ending:
        return "summarise"
    if ActionStatus.DELEGATED in counts:
        return "delegate" if delegations_to_push(services.ledger, run) else "approve"
    planner = services.planner(run)
    if ActionStatus.WAITING in counts and not planner.can_go_on():
        return "approve"
    return "summarise" if planner.context_is_full() else "plan"
