"""The operations that a backend may use: one conversation, as one customer."""

import re

from deskhand.backend.turns import Turn, turn_of
from deskhand.services.thread_messages import messages_of
from graphs.service import RunService, thread_id
from graphs.threads import check_not_overtaken
from ledger.tables.contents import storable
from state.actions import ActionStatus, Decision
from state.config.secrets import redact
from state.config.settings import fingerprint
from state.errors import DeskhandError, NotAllowedError, NotFoundError, UsageError
from state.i18n import msg
from state.runs import RUN_ID_LENGTH, USER_NAME, Person, Request, Run, RunStatus

MOST_TURNS = 50


class Conversation:
    """One customer's thread, on which a backend sends messages and decisions."""

    def __init__(self, service: RunService, backend: str, customer: str, name: str) -> None:
        for given in (customer, name):
            if not re.fullmatch(USER_NAME, given):
                raise UsageError(msg("A customer or a thread is named with up to 64 letters, digits and . @ + - _"))
        if service.ledger.people.is_registered(customer):
            raise NotAllowedError(
                msg(
                    "{customer} is one of Deskhand's own users, and a backend acts only for customers.",
                    customer=customer,
                )
            )
        if service.ledger.people.left_memories(customer):
            raise NotAllowedError(
                msg(
                    "{customer} was one of Deskhand's own users, and their memory is still there. Free the name "
                    "with: deskhand memory forget --all --user {customer}",
                    customer=customer,
                )
            )
        self._service = service
        self._ledger = service.ledger
        self._desks = service.settings.config.backends[backend].desks
        self.customer = Person(name=customer)
        # Never an id that the caller chose, so no thread but this backend's own can be named.
        self.thread = thread_id(customer, f"\0{backend}\0{name}")

    def request(self, text: str, desk: str | None) -> Request:
        latest = self._runs(limit=1)
        desk = desk or (latest[0].desk if latest else self._desks[0])
        if desk not in self._desks:
            raise NotAllowedError(
                msg("This token is for the desks {desks}, and not for {desk}.", desks=", ".join(self._desks), desk=desk)
            )
        return Request(goal=text, desk=desk)

    def send(self, request: Request, key: str | None) -> Turn:
        """A message that is sent again under its idempotency key gets the turn that it started."""
        run = self._run_id(key)
        if run and self._was_sent(request, run):
            return self.carry_on(run)
        return self._turn(self._service.start(self.customer, request, self.thread, run_id=run).run)

    def keep_for_later(self, request: Request, key: str | None) -> None:
        run = self._run_id(key)
        if not (run and self._was_sent(request, run)):
            self._service.open(self.customer, request, self.thread, run)

    def record(self, decision: Decision) -> str:
        """Returns the run to carry on."""
        action = self._ledger.actions.by_id([decision.action]).get(decision.action)
        top = action and self._ledger.runs.top(self._ledger.runs.get(action.run))
        if not action or not top or top.thread != self.thread or top.desk not in self._desks:
            raise NotFoundError(msg("This thread has no request {action}.", action=decision.action))
        try:
            self._service.decisions.record(self.customer, [decision])
        except (NotAllowedError, UsageError):
            raise
        except DeskhandError:  # It would say who on the staff decided, and why.
            status = self._ledger.actions.get(action.id).status
            shown = status if status == ActionStatus.EXPIRED else "settled"
            raise DeskhandError(
                msg(
                    "Your decision was not recorded. {action} no longer waits: it is {shown}. Fetch the thread.",
                    action=action.id,
                    shown=shown,
                )
            ) from None
        return top.id

    def carry_on(self, run: str) -> Turn:
        self._service.carry_on(run)
        return self._turn(run)

    def own_turn(self, run: str) -> str:
        if all(each.id != run for each in self._runs()):
            raise NotFoundError(msg("This thread has no turn {run}.", run=run))
        return run

    def resume(self, run: str) -> Turn:
        """Only a turn that failed is reopened. A call that could not run is for staff to try again."""
        if (found := self._ledger.runs.get(run)).status == RunStatus.FAILED:
            check_not_overtaken(self._ledger, found)
            self._service.reopen(self.customer, run)
        return self.carry_on(run)

    def page(self, before: str | None) -> dict[str, object]:
        """The latest turns, or those before one, with their messages in the order in which they were sent."""
        self._service.sweep()
        runs = self._runs()
        start = [run.id for run in runs].index(self.own_turn(before)) + 1 if before else 0
        shown = runs[start : start + MOST_TURNS][::-1]
        return {
            "turns": [self._turn(run.id) for run in shown],
            "messages": [each.model_dump(exclude={"name"}) for each in messages_of(self._ledger, shown)],
            "has_earlier": len(runs) > start + MOST_TURNS,
        }

    def _run_id(self, key: str | None) -> str | None:
        return key and fingerprint(self.thread, key)[:RUN_ID_LENGTH]

    def _was_sent(self, request: Request, run_id: str) -> bool:
        run = self._ledger.runs.find(run_id)
        if run and (run.thread, run.goal) != (self.thread, redact(storable(request.goal))):
            raise DeskhandError(msg("This key was used for another message. Give each message a key of its own."))
        return run is not None

    def _runs(self, limit: int | None = None) -> list[Run]:
        return [run for run in self._ledger.runs.latest(thread=self.thread, limit=limit) if run.desk in self._desks]

    def _turn(self, run: str) -> Turn:
        return turn_of(self._ledger, self._service.run(self.customer, run))
