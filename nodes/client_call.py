"""Plans the run of an MCP client's call: that one call, and whatever a playbook makes of it."""

import json

from ledger.ledger import Ledger
from nodes.planner import Calls, Ending, Planner
from nodes.playbooks.registry import playbooks_started_by
from state.actions import Action, ActionStatus, Call
from state.i18n import join, msg
from state.playbooks import survey_tools
from state.runs import Run, RunStatus
from state.status_names import status_sentence
from tools.execution.call_order import Chain, chains_of
from tools.gate import Proposal

FIRST_STEP = 1


def as_goal(call: Call) -> str:
    """The goal is the call's only record until the gate has judged it."""
    return f"{call.tool} {json.dumps(call.args, ensure_ascii=False)}"


def chain_of_call(ledger: Ledger, run: Run) -> Chain:
    """The call as it was made, and each action that took its place. Empty until it has been judged."""
    return next(iter(chains_of(ledger.actions.of_step(run.id, FIRST_STEP))), ())


class ClientCall(Planner):
    """The model that plans is the client's, so each of its calls is a run."""

    def __init__(self, ledger: Ledger, run: Run) -> None:
        self._ledger = ledger
        self._run = run

    def next_turn(self) -> Calls | Ending:
        if not (chain := chain_of_call(self._ledger, self._run)):
            return self._call()
        if proposals := self._follow_up(chain[-1]):
            return Calls(proposals, ())
        return Ending(answer=_in_a_line(chain[-1]))

    def can_go_on(self) -> bool:
        return any(self._follow_up(action) for action in chain_of_call(self._ledger, self._run)[-1:])

    def _call(self) -> Calls | Ending:
        tool, _, args = self._run.goal.partition(" {")
        try:
            return Calls([Proposal([Call(tool=tool, args=json.loads("{" + args))])], ())
        except ValueError:
            return Ending(RunStatus.STOPPED, "malformed", msg("The call's record was forgotten before it could run."))

    def _follow_up(self, action: Action) -> list[Proposal]:
        called = [action.call.tool] if action.status == ActionStatus.DONE else []
        return [each for book in playbooks_started_by(self._ledger, self._run, called) for each in book.follow_up()]


def _in_a_line(action: Action) -> str:
    if action.result is None:
        return join(" ", [status_sentence(action.status), action.remark or action.why])
    is_playbooks = action.status == ActionStatus.DONE and action.call.tool in survey_tools()
    return "" if is_playbooks else action.result.summary  # A playbook writes its own report.
