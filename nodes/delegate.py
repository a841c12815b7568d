"""Runs one sub-agent: this same graph on another desk, as the same user, on a thread of its own."""

import time
from collections.abc import Callable
from contextvars import Context
from uuid import UUID, uuid5

from nodes.services import Services
from state.actions import Action, ActionStatus, Result
from state.errors import DeskhandError
from state.graph import State, Update
from state.progress import Muted, progress_listener, reporting_to
from state.runs import Run, RunStatus
from tools.builtin.delegate import DelegateArgs, child_id
from tools.execution.call_order import cancel_dependants
from tools.execution.result_filter import digest

_THREADS = UUID("0b6f6a3e-2f0c-4a57-8f0d-6e1b7c9a4d22")


def delegate(state: State, run: Run, services: Services, advance: Callable[[str], None]) -> Update:
    ledger = services.ledger
    action = ledger.actions.get(str(state.delegation))
    if action.run != run.id or action.status != ActionStatus.DELEGATED:
        return {"activity": "The sub-agent had already ended."}
    task = DelegateArgs.model_validate(action.call.change)
    try:
        child = ledger.runs.find(child_id(action)) or _open(services, run, action, task)
    except DeskhandError as error:
        ledger.actions.move(run, action, ActionStatus.FAILED, result=Result.failure(str(error)))
        return {"activity": f"The {task.desk} desk could not start."}
    # Only an answer that goes straight to the user is streamed.
    listener = Muted(progress_listener()) if task.goal else progress_listener()

    def advance_child() -> None:
        with reporting_to(listener):
            advance(child.id)

    # In an empty context LangGraph does not take the child for a subgraph, whose checkpoints go by call order.
    Context().run(advance_child)
    child = ledger.runs.get(child.id)
    if child.status == RunStatus.FAILED:
        ledger.runs.conclude(run, RunStatus.FAILED, child.reason, child.answer)  # Resuming tries the child again.
    elif child.status in (RunStatus.DONE, RunStatus.STOPPED):
        data = {"desk": child.desk, "status": child.status, "reason": child.reason, "answer": child.answer}
        result = Result(data=data, summary=child.desk + ": " + digest(child.answer))
        with ledger.transaction():
            ledger.actions.move(run, action, ActionStatus.DONE, result=result)
            cancel_dependants(ledger, run, action.step)
    return {"activity": f"Ran the {child.desk} desk: {child.status}."}


def _open(services: Services, parent: Run, action: Action, task: DelegateArgs) -> Run:
    now = time.time()
    child = Run(
        id=child_id(action),
        thread=str(uuid5(_THREADS, f"{parent.thread} {task.desk}")),  # So that a desk keeps the conversation.
        desk=task.desk,
        goal=task.goal or parent.goal,
        parent_run=parent.id,
        top_run=parent.top_run or parent.id,
        started_at=now,
        updated_at=now,
        **parent.model_dump(include={"user", "inbox", "library", "dry_run"}),
    )
    services.settings.required_model(child.desk)
    services.toolbox(child)
    with services.ledger.transaction():
        services.ledger.threads.claim(child.thread, child.user)
        services.ledger.runs.add(child)
    return child
