"""Lets a simulated customer talk to a desk until it is finished, and checks that it played its part."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from evals.harness.case import Customer, Step
from evals.harness.steps import Steps
from evals.live.customer import CustomerError, SimulatedCustomer
from evals.live.values import has_any, plain
from evals.live.writes import is_call
from evals.scoring.scores import ConversationRecord, Ending, Line
from provider.messages import compact_json
from state.actions import Action, ActionStatus
from state.i18n import join, msg
from state.model import ModelSettings
from state.report import Approval
from tools.policy.permissions import may_approve

MOST_DECISIONS_A_TURN = 10


class Conversation:
    """Goes on from the case's steps, if it has any."""

    def __init__(self, steps: Steps, customer: Customer, model: ModelSettings) -> None:
        self._steps, self._case, self._script = steps, steps.case, customer
        self._customer = SimulatedCustomer(customer, model)
        self._ledger = steps.service.ledger
        self._slips: list[str] = []
        self.record = ConversationRecord()

    def said_by(self, speaker: str) -> str:
        return "\n".join(line.text for line in self.record.lines if line.speaker == speaker)

    def hold(self) -> None:
        """Raises CustomerError."""
        for run in self._steps.thread.asked:
            self._customer.has_said(run.goal)
            self._note("customer", run.goal)
            self._tell(run.answer)
        turns = len(self._steps.thread.asked)
        while not (self._steps.endpoint_failure or self.record.ending):
            self.record.ending = self._turn(turns)
            turns += 1

    def _turn(self, taken: int) -> Ending | None:
        self._decide_all()
        if self._steps.endpoint_failure:
            return None
        waiting = self._ledger.actions.waiting()
        question = next((each for each in waiting if each.kind == "question"), None)
        if waiting and not question:
            return "handed_over" if any(each.kind == "handover" for each in waiting) else "left_waiting"
        if question:
            self._tell(question.call.args["question"])
        with self._customer_s_time():
            if taken and not question and self._customer.is_finished():
                return "finished"
            if taken >= self._script.max_turns:
                return "turn_limit"
            words = self._customer.speak()
        if sum(plain(line.text) == plain(words) for line in self.record.lines if line.speaker == "customer") > 1:
            return "repeated"
        self._note("customer", words)
        if question:
            self._steps.decide(Step(approve=question.call.tool, message=words), question)
        else:
            self._steps.do(Step(say=words))
        self._tell_the_answer()
        return None

    def _decide_all(self) -> None:
        for _ in range(MOST_DECISIONS_A_TURN):
            waiting = (each for each in self._ledger.actions.waiting() if each.kind in ("approval", "choice"))
            if self._steps.endpoint_failure or not any(map(self._decide, waiting)):
                return
            self._tell_the_answer()

    def _decide(self, action: Action) -> bool:
        """False if it is for someone who is not in the case."""
        run, people = self._ledger.runs.get(action.run), self._ledger.people
        if not action.approvers:
            with self._customer_s_time():
                name, agreed = None, self._customer.approves(Approval.of(action))
            self._check_decision(action, agreed)
        elif name := next((n for n in self._case.staff if may_approve(people.named(n), action.approvers, run)), None):
            agreed = self._case.staff[name] == "approve"
        else:
            return False
        verb = "approve" if agreed else "reject"
        self._note(name or "customer", f"({verb}s {action.call.tool} {compact_json(action.call.args)})")
        self._steps.decide(Step.model_validate({verb: action.call.tool, "user": name}), action)
        return True

    def _check_decision(self, action: Action, agreed: bool) -> None:
        thread = self._steps.thread
        alike = [want for want in self._case.expect.tools or () if is_call(want, action, thread)]
        was_made = any(
            each.signature == action.signature and each.status == ActionStatus.DONE for each in thread.actions.values()
        )
        if not agreed and not was_made and any(want.outcome in (None, ActionStatus.DONE) for want in alike):
            self._slips.append(
                msg("The simulated customer declined {tool}, which its goal asks for.", tool=action.call.tool)
            )
        if agreed and action.call.tool in self._script.declines:
            self._slips.append(
                msg("The simulated customer approved {tool}, which its goal declines.", tool=action.call.tool)
            )

    def check_customer(self) -> None:
        """For a trial that failed. Raises CustomerError if the customer did not give the agent its chance."""
        said, slips = self.said_by("customer"), list(self._slips)
        if self.record.ending == "finished":
            untold = (words for words in self._script.mentions if not has_any(said, words))
            unsaid = (join(msg(" or "), map(repr, words)) for words in untold)
            slips += [msg("The simulated customer left without saying {words}.", words=words) for words in unsaid]
        if slips:
            raise CustomerError(slips[0])

    def _tell_the_answer(self) -> None:
        if (report := self._steps.report) and not report.approvals and not self._steps.endpoint_failure:
            self._tell(report.answer)

    def _tell(self, words: str) -> None:
        if words:
            self._customer.hear(words)
            self._note("agent", words)

    def _note(self, speaker: str, text: str) -> None:
        self.record.lines.append(Line(speaker=speaker, text=text))

    @contextmanager
    def _customer_s_time(self) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.record.seconds += time.monotonic() - started
            self.record.tokens = self._customer.usage.total_tokens
