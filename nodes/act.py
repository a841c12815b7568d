"""The only place where a tool runs: all that the ledger allows, in one graph step."""

from nodes.services import Services
from state.graph import State, Update
from state.runs import Run
from tools.execution.executor import Executor


def act(state: State, run: Run, services: Services) -> Update:
    Executor(run, services.ledger, services.toolbox).run_allowed()
    return {}
