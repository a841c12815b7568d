"""Opens the run that the input asks for, or takes up one that the ledger already holds."""

from langchain_core.messages import HumanMessage

from nodes.playbooks.registry import checked_job
from nodes.run.files import files_in, text_for_state
from nodes.run.spoken_rules import follow_spoken_rules
from nodes.run.start import open_run
from nodes.services import Services
from state.config.settings import fingerprint
from state.errors import NotAllowedError
from state.graph import State, Update
from state.i18n import msg
from state.messages import ASKED_IN
from state.runs import RUN_ID_LENGTH, Request, Run


def enter(state: State, services: Services, thread: str, task: str) -> Run:
    if state.resume:
        return services.run_on(thread, state.resume)
    # Whoever started this server run, only the ledger says whose thread it is.
    owner = services.ledger.threads.owner(thread)
    if owner is None:
        raise NotAllowedError(
            msg("Thread {thread} has no owner. Create it through Deskhand's server or command line.", thread=thread)
        )
    run_id = fingerprint(thread, task)[:RUN_ID_LENGTH]  # The same if this node runs again.
    return open_run(services, run_id, thread, services.ledger.people.named(owner), request_of(state))


def request_of(state: State) -> Request:
    last = state.messages[-1] if state.messages else None
    goal, files = (last.text, files_in(last)) if isinstance(last, HumanMessage) else ("", [])
    return Request(goal=goal, files=files, desk=state.desk, job=None if state.job is None else checked_job(state.job))


def recall(state: State, run: Run, services: Services) -> Update:
    follow_spoken_rules(services, run)
    services.planner(run).begin()
    fresh: Update = {"resume": None, "job": None, "desk": None, "result": None, "plan": [], "stop": None}
    activity = f"{'Took up' if run.step else 'Began'} run {run.id} at the {run.desk} desk."
    shown = {"goal": run.goal, "step": run.step, "messages": _question(state, run), "activity": activity}
    return fresh | shown | {"run": run.id}


def _question(state: State, run: Run) -> list[HumanMessage]:
    """The message that opened the run, marked so that a client can ask for its turn again."""
    last = state.messages[-1] if state.messages else None
    if run.step or run.ending or not isinstance(last, HumanMessage) or ASKED_IN in last.response_metadata:
        return []
    content = text_for_state(last.text, files_in(last))
    return [last.model_copy(update={"content": content, "response_metadata": {ASKED_IN: run.id}})]
