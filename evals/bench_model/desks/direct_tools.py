"""A desk's tools for a caller that has its own loop."""

from unittest.mock import patch

from evals.bench_model.desks.session import Session
from graphs.service import thread_id
from nodes.model.outcomes import outcomes_of
from nodes.planner import Calls, Ending, Planner
from nodes.playbooks.registry import playbooks_started_by
from nodes.run.context import RunContext
from provider.messages import Json, ToolSpec
from state.actions import ActionStatus, Call
from state.runs import Request
from tools.gate import Proposal
from tools.policy.cel import values_of

WINDOW = 32_768


class DirectTools:
    """Runs each call through the desk's gate, so its policy, refusals and results are those that Deskhand gets."""

    def __init__(self, session: Session) -> None:
        self._session = session
        service, person = session.service, session.person
        idle = service.open(person, Request(goal="List the tools.", desk=session.fixture.desk), thread_id("", None))
        self._toolbox = service.services.toolbox(idle)
        self.instructions = self._toolbox.desk.instructions.strip()

    @property
    def specs(self) -> list[ToolSpec]:
        """The desk's own, without those of Deskhand's loop."""
        return [spec for spec in self._toolbox.specs if not self._toolbox.get(spec.name).tool.internal]

    @property
    def prefetch(self) -> list[Call]:
        toolbox = self._toolbox
        return [Call(tool=read.tool, args=values_of(read.args, toolbox.identity)) for read in toolbox.desk.prefetch]

    def call(self, call: Call, message: str) -> Json:
        """`message` is the user's, which policy may look at."""
        with patch.object(RunContext, "planner", property(lambda context: _OneCall(context, call))):
            report = self._session.send(message)
        ledger = self._session.service.ledger
        first = [action for action in ledger.actions.of_run(report.run) if action.step == 1]
        (outcome,) = outcomes_of(first, self._session.person.name)
        playbooks = playbooks_started_by(ledger, ledger.runs.get(report.run), [call.tool])
        is_done = outcome.action.status == ActionStatus.DONE
        return (playbooks[0].tool_result() if playbooks and is_done else None) or outcome.in_full(WINDOW)


class _OneCall(Planner):
    """Makes one call, and the calls of a playbook that it starts."""

    def __init__(self, context: RunContext, call: Call) -> None:
        self._run, self._ledger, self._call = context.run, context.toolbox.context.ledger, call

    def next_turn(self) -> Calls | Ending:
        proposals = self._follow_up() if self._run.step else [Proposal([self._call])]
        return Calls(proposals, ()) if proposals else Ending()

    def can_go_on(self) -> bool:
        return bool(self._follow_up())

    def _follow_up(self) -> list[Proposal]:
        playbooks = playbooks_started_by(self._ledger, self._run, [self._call.tool])
        return [proposal for playbook in playbooks for proposal in playbook.follow_up()]
