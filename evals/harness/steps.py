"""Does what the people in a case do: they send messages, start jobs, decide, undo and resume."""

from collections.abc import Callable, Sequence

from evals.harness.case import Case, CaseCall, Expect, RecordedReply, Step, holds
from evals.harness.replies import Playback
from evals.harness.thread import ThreadRecord
from graphs.service import RunService
from nodes.playbooks.registry import checked_job
from provider.messages import compact_json
from state.actions import Action, Decision
from state.errors import DeskhandError
from state.i18n import msg
from state.report import Report
from state.runs import Request

THREAD = "eval"


class Steps:
    """Takes a case's steps exactly as they are written."""

    def __init__(self, case: Case, service: RunService, playback: Playback) -> None:
        self.case, self.service, self._playback = case, service, playback
        self.report: Report | None = None  # Of the run that was last advanced.
        self._held: list[str] = []

    @property
    def thread(self) -> ThreadRecord:
        return ThreadRecord.whole(self.service.ledger)

    @property
    def endpoint_failure(self) -> str | None:
        return next((run.answer for run in self.service.ledger.runs.latest() if run.reason == "endpoint_error"), None)

    @property
    def answer(self) -> str:
        return self.report.answer if self.report else ""

    def adapted(self, expect: Expect, is_last: bool) -> Expect:
        """What must hold at this point."""
        return expect

    def take_all(self, take: Callable[[int, Step], bool]) -> None:
        """`take` is given each step with its number, and returns False if the later ones make no sense."""
        all(take(number, step) for number, step in enumerate(self.case.steps, 1))

    def do(self, step: Step) -> None:
        service = self.service
        person = service.ledger.people.named(step.user or self.case.user)
        if step.decides:
            self.decide(step, self._waiting_for(step))
        elif step.undo:
            service.undo(person, self._run(step.undo))
            self.report = service.report(person, self._run(step.undo))
        elif step.resume:
            self.report = service.resume(person, self._run(step.resume))
        else:
            self.report = service.start(person, self._request(step), THREAD)

    def decide(self, step: Step, action: Action) -> None:
        person = self.service.ledger.people.named(step.user or self.case.user)
        details = step.model_dump(include={"choose", "edit", "message", "keep_both"})
        decision = Decision(action=action.id, approve=bool(step.approve), **details)
        self._held += [each.run for each in self.service.decisions.record(person, [decision])]
        if not step.hold:
            self.wake()

    def wake(self) -> None:
        """Carry on the runs whose decisions were held."""
        held, self._held = self._held, []
        for run in dict.fromkeys(held):
            self.report = self.service.carry_on(run)

    def fitting(self, step: Step, waiting: Sequence[Action]) -> Action | None:
        args = self.thread.filled(step.args)
        return next((each for each in waiting if each.call.tool == step.decides and holds(args, each.call.args)), None)

    def _waiting_for(self, step: Step) -> Action:
        waiting = self.service.ledger.actions.waiting()
        if action := self.fitting(step, waiting):
            return action
        others = ", ".join(action.call.tool for action in waiting) or msg("nothing")
        args = compact_json(self.thread.filled(step.args))
        raise DeskhandError(
            msg(
                "No {tool} {args} waits for a decision. What waits: {others}.",
                tool=step.decides,
                args=args,
                others=others,
            )
        )

    def _request(self, step: Step) -> Request:
        desk, goal = step.desk or self.case.desk, step.say or ""
        if step.job is not None:
            return Request(desk=desk, job=checked_job(step.job), dry_run=step.dry_run)
        if step.call:
            self._playback.left.append(RecordedReply(calls=[CaseCall(tool=step.call, args=step.args)]))
            self._playback.afterwards = RecordedReply(says="That is all.")
            goal = goal or f"Call {step.call} with {compact_json(step.args)}"
        return Request(desk=desk, goal=self.thread.filled(goal), dry_run=step.dry_run)

    def _run(self, number: int) -> str:
        runs = self.thread.asked
        if number > len(runs):
            raise DeskhandError(
                msg("There is no run {number}. So far there are {count}.", number=number, count=len(runs))
            )
        return runs[number - 1].id
