"""Shows the real gate's verdicts on a few calls, for the demo with no model. No write is made or recorded."""

import time

from deskhand.examples.shop.install import CUSTOMER, DESK_NAME
from graphs.service import RunService, thread_id
from state.actions import ActionStatus, Call
from state.i18n import join, msg
from state.runs import Run, new_run_id
from tools.execution.result_filter import as_text
from tools.gate import Gate, Proposal

GOAL = "Show what the policy allows on A10001, A10002 and A20001"
CALLS = [
    Call(tool="create_reminder", args={"order_id": "A10001", "note": "It has not moved"}),
    *(
        Call(tool="create_refund", args={"order_id": order, "amount": amount, "reason": "Faulty"})
        for order, amount in (("A10002", 200), ("A10002", 6000), ("A10002", 9000), ("A20001", 200))
    ),
]


def verdicts(service: RunService) -> list[tuple[str, str]]:
    ledger, now = service.ledger, time.time()
    place = {"id": new_run_id(), "thread": thread_id(CUSTOMER, None)}
    run = Run.model_validate(
        place | {"user": CUSTOMER, "desk": DESK_NAME, "goal": GOAL, "started_at": now, "updated_at": now}
    )
    ledger.threads.claim(run.thread, run.user)
    ledger.runs.add(run)  # The gate takes identifiers only from the user's words.
    gate, found = Gate(service.services.toolbox(run)), []
    for call in CALLS:
        (action,) = gate.judge_all(1, [Proposal([call])])
        is_denied = action.status == ActionStatus.DENIED
        verdict = msg("Denied: {why}", why=action.why) if is_denied else msg("Waits: {why}", why=action.why)
        found.append((f"{call.tool} {as_text(call.args)}", verdict))
    answer = join("\n", (line for pair in found for line in pair))
    ledger.runs.close(run.model_copy(update={"answer": answer}))
    return found
