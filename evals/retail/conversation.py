"""Replays one script: the model at the HTTP boundary, and the customer through the run service."""

import json
from collections import deque
from dataclasses import dataclass
from functools import reduce
from operator import add

from evals.retail.counter import ShopCounter
from evals.retail.data import Call, Json, Records
from evals.retail.scripts import Exchange
from evals.scripted import Turn, calls, says
from graphs.service import RunService
from state.actions import Decision
from state.report import Report
from state.runs import Person, Request, RunStatus

DESK = "retail"


@dataclass
class AttemptedWrite:
    """A write that a script attempts, whether the shop would take it, and what stopped it."""

    call: Call
    shop_accepts: bool  # Tried on a copy of the shop as it stood, with no gate.
    stopped_by: str | None = None  # What the model was told, if it never reached the shop.


@dataclass(frozen=True)
class ReplayResult:
    """The writes and changes of one replayed script."""

    whole: bool
    loops: int
    writes: list[AttemptedWrite]
    unapproved: int
    changes: dict[tuple[str, str], Json]


class Conversation:
    """Acts as both the customer and the model for one script."""

    def __init__(self, records: Records, customer: str) -> None:
        self.counter = ShopCounter(records, customer)
        self._writes: list[AttemptedWrite] = []
        self._loops = 0
        self._customer = Person(name=customer)
        self._writing = records.writing_tools
        self._turns: deque[list[Call]] = deque()
        self._answer = ""
        self._open: dict[int, AttemptedWrite] = {}  # The last turn's writes, by position.

    def replay(self, service: RunService, script: list[Exchange]) -> ReplayResult:
        whole = all(self._exchange(service, exchange) for exchange in script)
        return ReplayResult(whole, self._loops, self._writes, self.counter.unapproved, self.counter.shop.changes())

    def _exchange(self, service: RunService, exchange: Exchange) -> bool:
        """Whether every call was made. Where Deskhand stops a model that goes in circles, the customer asks again."""
        self._turns, self._answer = deque(exchange.turns), exchange.answer
        report = self._say(service, exchange.said)
        while report.reason == "loop":
            self._loops += 1
            report = self._say(service, "Please go on.")
        return report.status == RunStatus.DONE and not self._turns

    def _say(self, service: RunService, words: str) -> Report:
        """The customer says yes to all that they are shown."""
        report = service.start(self._customer, Request(goal=words, desk=DESK), thread=DESK)
        while report.approvals:
            for each in report.approvals:
                self.counter.record_consent(Call(name=each.tool, arguments=each.args))
            yeses = [Decision(action=each.id, approve=True) for each in report.approvals]
            (report,) = service.decide(self._customer, yeses)
        return report

    def reply(self, request: Json) -> Turn:
        self._read_outcomes(request["messages"])
        if not self._turns or "tools" not in request:
            return says(self._answer)
        turn, trial = self._turns.popleft(), self.counter.shop.copy()
        self._open = {
            at: AttemptedWrite(call, trial.accepts(call)) for at, call in enumerate(turn) if call.name in self._writing
        }
        self._writes += self._open.values()
        return reduce(add, (calls(call.name, **call.arguments) for call in turn))

    def _read_outcomes(self, messages: list[Json]) -> None:
        spoke = max((at for at, each in enumerate(messages) if each["role"] == "assistant"), default=0)
        results = [json.loads(each["content"]) for each in messages[spoke:] if each["role"] == "tool"]
        # A call that was cancelled behind a refused one is made again, so that policy judges each write.
        cancelled = {at: write for at, write in self._open.items() if results and results[at]["status"] == "not_run"}
        if cancelled:
            self._turns.appendleft([write.call for write in cancelled.values()])
            self._writes = [each for each in self._writes if all(each is not other for other in cancelled.values())]
        for at, write in self._open.items():
            if at not in cancelled and not self.counter.took(write.call):
                write.stopped_by = results[at]["error"] if results else messages[-1]["content"]
        self._open = {}
