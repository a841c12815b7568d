"""The run service, which the command line and the servers call."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any
from uuid import UUID, uuid4, uuid5

from graphs.thread_lock import ThreadLocks
from nodes.run.report import report
from nodes.run.save_memories import save_memories
from nodes.run.spoken_rules import undo_spoken_rules
from nodes.run.start import open_run
from nodes.run.subagents import only_waits
from nodes.services import Services
from state import tracing
from state.actions import OPEN, Action, ActionStatus, Decision
from state.config.settings import Settings
from state.errors import DeskhandError, NotFoundError, UsageError
from state.i18n import join, msg
from state.memories import ERASED
from state.report import Approval, Report, UndoReport
from state.rules import RULE
from state.runs import UNDONE, Person, Request, Run, RunStatus, new_run_id
from state.status_names import status_name
from tools.approvals.cautions import with_cautions
from tools.approvals.decisions import DecisionRecorder
from tools.approvals.expiry import close_expired
from tools.approvals.rivals import Rivals
from tools.approvals.withdrawal import check_may_withdraw
from tools.contract import Context
from tools.execution.undo import Undo
from tools.policy.desk_access import check_may_open, check_may_undo, may_open
from tools.policy.permissions import may_approve, may_decide, sees_staff_notes
from tools.toolbox import StubFactory

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig
    from langgraph.types import Durability

    from graphs.agent import Graph

MOST_NAMED = 3
_THREAD_NAMES = UUID("5c1d0f0e-6a55-4b0b-9d3c-0d35c4a2d0e1")


def thread_id(user: str, name: str | None) -> str:
    """Servers need a UUID, so a name is turned into one. Each user's names are their own."""
    if name is None:
        return str(uuid4())
    try:
        return str(UUID(name))
    except ValueError:
        return str(uuid5(_THREAD_NAMES, f"{user}\0{name}"))


class RunService:
    """Starts runs, records decisions, and resumes, undoes and reports on runs.

    It owns the ledger and the compiled graph of one home.
    """

    def __init__(self, settings: Settings, stub: StubFactory | None = None, durability: "Durability" = "sync") -> None:
        """With `exit`, checkpoints are written at the start, a pause and the end. A crash resumes from the ledger."""
        self._durability = durability
        self.settings = settings
        if settings.config.notes.private and tracing.is_on():
            tracing.withhold_content()
        self.services = Services(settings, stub)
        self.ledger = self.services.ledger
        self.thread_locks = ThreadLocks(self.services)
        self.decisions = DecisionRecorder(self.ledger, self.services.toolbox)

    @cached_property
    def graph(self) -> "Graph":
        """Built on first use: listings do without LangGraph, which is slow to import."""
        from graphs.agent import build_graph
        from graphs.checkpoints import open_saver

        return build_graph(
            self.services, self.thread_locks, self._advance, open_saver(self.settings, self.ledger.locks)
        )

    def close(self) -> None:
        """For a caller that opens many homes, such as an eval."""
        if "graph" in self.__dict__:
            self.graph.checkpointer.conn.close()  # type: ignore[union-attr]
        self.ledger.database.engine.dispose()

    def start(
        self,
        person: Person,
        request: Request,
        thread: str | None = None,
        opened: Callable[[Run], None] | None = None,
        run_id: str | None = None,
    ) -> Report:
        thread = thread_id(person.name, thread)
        with self.thread_locks.hold(thread):
            run = self.open(person, request, thread, run_id)
            if opened:
                opened(run)
            said = [] if run.client else [{"role": "user", "content": run.goal, "id": f"goal-{run.id}"}]
            first = {"resume": run.id, "messages": said}
            if said and self._durability == "exit":  # Or a crash would leave a server's view without the message.
                with tracing.untraced():
                    self.graph.update_state(_config(run), first, as_node="__start__")
            self._invoke(run, first)
        return self._report(run.id)

    def open(self, person: Person, request: Request, thread: str, run_id: str | None = None) -> Run:
        """Only record the request. Until it is carried on, it shows as interrupted."""
        return open_run(self.services, run_id or new_run_id(), thread, person, request)

    def decide(self, person: Person, decisions: Sequence[Decision]) -> list[Report]:
        """Record the decisions, then carry on each run that they belong to."""
        decided = self.decisions.record(person, decisions)
        tops = (self._top(run).id for run in dict.fromkeys(action.run for action in decided))
        reports, faults = [], []
        for run in dict.fromkeys(tops):
            try:
                reports.append(self.carry_on(run))
            except DeskhandError as error:  # Such as a desk or model that is gone. The other runs still go on.
                faults.append(_cannot_go_on(self._report(run), error))
        if faults:
            raise DeskhandError(join("\n", faults))
        return reports

    def resume(self, person: Person, run_id: str) -> Report:
        self.reopen(person, run_id)
        return self.carry_on(run_id)

    def reopen(self, person: Person, run_id: str) -> None:
        """Let a run that failed be tried again, and an approved call that could not run."""
        close_expired(self.ledger)
        top = self._top(self.run(person, run_id).id)
        with self.ledger.transaction():
            for run in self.ledger.runs.family(self.ledger.runs.get(top.id)):
                if run.status == RunStatus.FAILED and not run.job:
                    self.ledger.runs.update(run.id, status=RunStatus.RUNNING, ending=None, reason=None, answer_ref=None)
                for action in self.ledger.actions.of_run(run.id, ActionStatus.WAITING):
                    if action.kind == "outage":
                        self.ledger.actions.move(run, action, ActionStatus.APPROVED, by=person.name)

    def carry_on(self, run_id: str) -> Report:
        """Take a run as far as the ledger allows. It acts as its requester, whoever wakes it."""
        top = self._top(run_id)
        self._advance(top.id)
        return self._report(top.id)

    def renew_checkpoint(self, thread: str) -> None:
        """After erasure dropped a thread's: a server then drops its own copy, and what waits is an interrupt again."""
        with self.thread_locks.hold(thread):
            for run in self.ledger.runs.latest(thread=thread, limit=1):
                self.ledger.runs.update(run.id)
                self.graph.update_state(_config(run), {"run": run.id}, as_node="summarise")
                if run.status == RunStatus.WAITING and not self._is_unfinished(run):
                    with suppress(DeskhandError):  # Its desk may have gone. A decision wakes it from the ledger.
                        self._invoke(run, {"resume": run.id})

    def undo(self, person: Person, run_id: str, only: Sequence[str] | Callable[[], Sequence[str]] = ()) -> UndoReport:
        """If `only` is a function, it chooses while no action of the run can start."""
        top = self._to_undo(person, run_id)
        with self.thread_locks.hold(top.thread):
            only = only() if callable(only) else only
            if top.reason == ERASED:
                raise UsageError(
                    msg("Run {run} cannot be undone: its record was erased with its user's memory.", run=run_id)
                )
            undo = self._undo_of(self.ledger.runs.get(top.id), person)
            undone = undo.only(only) if only else undo.whole()
            if not only:
                undo_spoken_rules(self.ledger, top, undone)
            save_memories(self.services, self.ledger.runs.get(run_id))
        self.sweep()
        return undone

    def undo_preview(self, person: Person, run_id: str, only: Sequence[str] = ()) -> UndoReport:
        top = self._to_undo(person, run_id)
        preview = self._undo_of(top, person).preview(only)
        if not only:
            undo_spoken_rules(self.ledger, top, preview, is_preview=True)
        return preview

    def has_anything_to_undo(self, run: Run) -> bool:
        """A change that stands, a proposal to withdraw, or a rule that it made."""
        if run.reason in (UNDONE, ERASED):
            return False
        return self.ledger.actions.has_effects_or_open(run) or bool(self.ledger.events.latest(run.id, RULE, 1))

    def _undo_of(self, top: Run, person: Person) -> Undo:
        check_may_withdraw(self.ledger, self.settings.config, person, self.ledger.actions.of_family(top, *OPEN))
        return Undo(top, person, self.ledger, self.services.toolbox)

    def _to_undo(self, person: Person, run_id: str) -> Run:
        top = self._top(self.run(person, run_id).id)
        check_may_undo(Context(top, self.settings, self.ledger), person)
        return top

    def run(self, person: Person, run_id: str) -> Run:
        run = self.ledger.runs.get(run_id)
        if not person.may_see(run.user):
            raise NotFoundError(msg("There is no run {run} of {name}'s.", run=run_id, name=person.name))
        check_may_open(self.settings.config, self.ledger, person, self.ledger.runs.top(run).thread)
        return self.as_it_stands(run)

    def report(self, person: Person, run_id: str) -> Report:
        self.sweep()
        return report(self.ledger, self.run(person, run_id))

    def runs(self, person: Person, limit: int | None = None) -> list[Run]:
        self.sweep()
        latest = self.ledger.runs.latest(user=None if person.is_owner else person.name, limit=limit)
        return [self.as_it_stands(run) for run in latest]

    def approvals(self, person: Person, run_id: str | None = None, to_decide: bool = False) -> list[Approval]:
        """What waits, of the person's own runs and of those that their role lets them decide."""
        return [
            Approval.of(action, sees_staff_notes(person, action, run))
            for action, run in self.waiting(person, run_id)
            if not to_decide or may_decide(person, action, run)
        ]

    def waiting(self, person: Person, run_id: str | None = None) -> list[tuple[Action, Run]]:
        self.sweep()
        waiting = self.ledger.actions.waiting()
        runs = {run: self.ledger.runs.get(run) for run in {action.run for action in waiting}}
        runs = {run.id: run for run in runs.values() if self.is_open_to(person, run)}
        rivals = Rivals(self.ledger, self.ledger.actions.unfinished())
        pairs = ((action, runs[action.run]) for action in waiting if action.run in runs)
        return [
            (with_cautions(self.ledger, run, action, rivals), run)
            for action, run in pairs
            if run_id in (None, run.id, run.top_run or run.id) and concerns(person, action, run)
        ]

    def is_open_to(self, person: Person, run: Run) -> bool:
        """False for the user who asked, once they have lost the right to the notes on its thread."""
        config, ledger = self.settings.config, self.ledger
        return person.name != run.user or may_open(config, ledger, person, ledger.runs.top(run).thread)

    def sweep(self) -> None:
        """Close what has expired, and the jobs and clients' calls that this leaves with nothing to do."""
        close_expired(self.ledger)
        for run in self.ledger.runs.waiting_on_nothing():
            with self.ledger.transaction():
                unchanged = self.ledger.runs.get(run.id) == run
                if (run.job or run.client) and unchanged and not self.thread_locks.is_held(run.thread):
                    self.ledger.runs.close(run)
        self.thread_locks.start_notifier()

    def _report(self, run_id: str) -> Report:
        return report(self.ledger, self.as_it_stands(self.ledger.runs.get(run_id)))

    def as_it_stands(self, run: Run) -> Run:
        if self._is_unfinished(run) and not self.thread_locks.is_held(run.thread):
            return run.model_copy(update={"status": RunStatus.INTERRUPTED})
        return run

    def _is_unfinished(self, run: Run) -> bool:
        if run.status != RunStatus.WAITING:
            return run.status == RunStatus.RUNNING
        return not only_waits(self.ledger, run)

    def _top(self, run_id: str) -> Run:
        return self.ledger.runs.top(self.ledger.runs.get(run_id))

    def _advance(self, run_id: str) -> None:
        with self.thread_locks.hold(self.ledger.runs.get(run_id).thread):
            run = self.ledger.runs.get(run_id)
            if run.status in (RunStatus.RUNNING, RunStatus.WAITING):
                self._wake(run)

    def _wake(self, run: Run) -> None:
        """Go on from the thread's checkpoint if that is this run's. Otherwise the ledger has all that is needed."""
        checkpoint = self.graph.get_state(_config(run))
        if checkpoint.values.get("run") == run.id and not {"__start__", "recall"}.intersection(checkpoint.next):
            self._invoke(run, None)
            if not self._is_unfinished(self.ledger.runs.get(run.id)):
                return
        self._invoke(run, {"resume": run.id})

    def _invoke(self, run: Run, graph_input: Any) -> None:
        self.graph.invoke(graph_input, _config(run), durability=self._durability)


def _cannot_go_on(stuck: Report, error: DeskhandError) -> str:
    receipts = stuck.receipts[-MOST_NAMED:]
    ran = (msg("{tool}: {status}.", tool=each.tool, status=status_name(each.outcome)) for each in receipts)
    cause = join(" ", [msg("The decision is recorded, but run {run} cannot go on.", run=stuck.run), *ran, str(error)])
    advice = msg("Mend that and run `deskhand resume {run}`, or close it with `deskhand undo {run}`.", run=stuck.run)
    return join("\n", [cause, advice])


def _config(run: Run) -> "RunnableConfig":
    return {"configurable": {"thread_id": run.thread}, "metadata": {"desk": run.desk, "user": run.user, "run": run.id}}


def concerns(person: Person, action: Action, run: Run) -> bool:
    return person.may_see(run.user) or may_approve(person, action.approvers, run)
