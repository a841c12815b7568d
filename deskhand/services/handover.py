"""Hand-over: staff take a thread over, answer on it, and hand it back to the model."""

import time

from graphs.service import RunService
from ledger.tables.contents import storable
from nodes.model.conversation import Conversation
from nodes.run.subagents import routed_to_staff
from provider.messages import Message
from state.actions import Action, ActionStatus, Decision
from state.config.secrets import redact
from state.errors import NotAllowedError, NotFoundError, UsageError
from state.i18n import msg
from state.runs import SAY, Event, Person, Run, RunStatus, new_run_id
from tools.approvals.handovers import set_holder
from tools.policy.permissions import may_decide

_INHERITED = {"thread", "user", "desk"}


class HandoverService:
    """What one member of staff can do on one thread."""

    def __init__(self, service: RunService, person: Person, thread: str) -> None:
        """Refuses anyone but the owner and the hand-over roles of the thread's desk, or of one it was routed to."""
        self._service = service
        self._ledger = service.ledger
        self._person = person
        if not (runs := self._ledger.runs.latest(thread=thread, limit=1)):
            raise NotFoundError(
                msg("There is no thread {thread}. `deskhand runs --json` names each run's thread.", thread=thread)
            )
        self._thread = self._ledger.runs.top(runs[0]).thread
        self._latest = self._ledger.runs.latest(thread=self._thread, limit=1)[0]
        self._routed = routed_to_staff(self._ledger, service.settings, self._latest, person)
        desk = service.settings.config.desks.get(self._latest.desk)
        if not (person.is_owner or self._routed or (desk and desk.is_staff(person))):
            raise NotAllowedError(
                msg("{name} is not on the staff of the {desk} desk.", name=person.name, desk=self._latest.desk)
            )

    def take_over(self) -> None:
        """From now on the model is not asked on this thread: each message waits for staff."""
        self._hold(True)

    def hand_back(self) -> None:
        """The model carries on with whatever waited for staff."""
        self._hold(False)
        back = msg("Staff handed the conversation back to you.")
        self._decide([Decision(action=action.id, approve=False, message=back) for action in self._handovers()])

    def say(self, text: str) -> None:
        """Answer all that waits for staff, or else write to the user unasked. Either takes the thread over."""
        if not text.strip():
            raise UsageError(msg("The message is empty."))
        text = redact(storable(text))
        if waiting := self._handovers():
            self._decide([Decision(action=waiting[-1].id, approve=True, message=text)])
            return
        self._hold(True)  # At once, so that a run under way asks the model no more.
        with self._service.thread_locks.hold(self._thread):
            if not self._handovers():
                self._write(text)
                return
        self.say(text)  # That run now waits for staff.

    def _write(self, text: str) -> None:
        now, run_id = time.time(), new_run_id()
        run = Run(id=run_id, goal="", started_at=now, updated_at=now, **self._latest.model_dump(include=_INHERITED))
        with self._ledger.transaction():
            self._ledger.runs.add(run)
            self._ledger.events.add(Event(kind="decision", name=SAY, run=run.id, user=self._person.name))
            for thread in (self._thread, *([self._routed.thread] if self._routed else [])):
                conversation = Conversation(self._ledger, run.model_copy(update={"thread": thread}), context_window=0)
                conversation.add("answer", [Message(role="assistant", content=text)])
            self._ledger.runs.close(run.model_copy(update={"answer": text}), "handed_over")

    def _hold(self, holds: bool) -> None:
        set_holder(self._ledger, self._thread, self._latest.id, self._person, holds)

    def _handovers(self) -> list[Action]:
        paused = [run for run in self._ledger.runs.latest(thread=self._thread) if run.status == RunStatus.WAITING]
        waiting = (
            each for run in reversed(paused) for each in self._ledger.actions.of_family(run, ActionStatus.WAITING)
        )
        return [each for each in waiting if each.kind == "handover" and may_decide(self._person, each, self._latest)]

    def _decide(self, decisions: list[Decision]) -> None:
        self._service.decide(self._person, decisions)
