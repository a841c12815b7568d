"""Runs all the calls that the ledger allows, in one graph step. No other node runs a tool."""

from contextlib import closing
from functools import partial

from nodes.model.stop_conditions import seconds_left
from nodes.services import Services
from state.graph import State, Update
from state.report import Receipt
from state.runs import Run
from tools.execution.executor import Executor
from tools.execution.waiter import Waiter

DIGEST_LENGTH = 200
MOST_DIGESTS = 3


def act(state: State, run: Run, services: Services) -> Update:
    ledger = services.ledger
    waiter = Waiter(services.wait_terms(run), partial(seconds_left, ledger, run, services.settings))
    with closing(waiter):
        finished = Executor(run, ledger, services.toolbox, waiter).run_allowed()
    receipts = map(Receipt.of, finished[-MOST_DIGESTS:])
    digests = [f"{each.id} {each.tool} {each.outcome}: {each.summary}"[:DIGEST_LENGTH] for each in receipts]
    return {"done": [*state.done, *digests][-MOST_DIGESTS:]}
