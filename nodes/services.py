"""The services that the nodes are bound to when the graph is built. None of them travels in state or context."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Semaphore

from ledger.ledger import Ledger
from nodes.planner import Planner
from nodes.run.context import RunContext
from state.config.settings import Settings
from state.errors import NotAllowedError
from state.i18n import msg
from state.runs import Run
from tools.approvals.after_restore import question_open_calls_if_restored
from tools.contract import Context
from tools.execution.waiter import WaitTerms, cancelling_on_interrupt
from tools.toolbox import StubFactory, Toolbox


class Services:
    """The settings, the ledger, and the context of the run on each thread that this process is advancing."""

    def __init__(self, settings: Settings, stub: StubFactory | None = None) -> None:
        self.settings = settings
        self._stub = stub
        self.ledger = Ledger(settings)
        question_open_calls_if_restored(self.ledger)
        self._contexts: dict[str, RunContext] = {}
        self._wait_terms: dict[str, WaitTerms] = {}
        self._places_to_wait = Semaphore(max(settings.config.turns.at_once // 2, 1))

    @contextmanager
    def allowing_waits(self, thread: str, places: Semaphore | None = None) -> Iterator[None]:
        """For the holder of the thread's lock. Leaving it ends any wait of the thread's run or its sub-agents."""
        terms = self._wait_terms[thread] = WaitTerms(places or self._places_to_wait)
        try:
            with cancelling_on_interrupt(terms):
                yield
        finally:
            terms.cancelled.set()

    def end_waits(self, thread: str) -> None:
        if terms := self._wait_terms.get(thread):
            terms.cancelled.set()

    def wait_terms(self, run: Run) -> WaitTerms:
        return self._wait_terms.get(self.ledger.runs.top(run).thread) or self._wait_terms[run.thread]

    def run_on(self, thread: str, run: str | None) -> Run:
        """State names the run, and state can be forged: it counts only on the run's own thread."""
        if context := self._kept(thread, run):
            return context.run
        found = self.ledger.runs.find(run) if run else None
        if found is None or found.thread != thread:
            raise NotAllowedError(
                msg("Thread {thread} has no run {run}. Send a message or a job to start one.", thread=thread, run=run)
            )
        return found

    def open_context(self, run: Run) -> RunContext:
        """For the holder of the thread's lock. The first node makes the context, and the rest share it."""
        context = self._contexts[run.thread] = self.context(run)
        return context

    def close_context(self, thread: str) -> None:
        """The thread's lock is about to be released, so what was read under it can no longer be trusted."""
        self._contexts.pop(thread, None)
        self._wait_terms.pop(thread, None)
        self.ledger.events.flush()

    def context(self, run: Run) -> RunContext:
        """A run that is not advancing gets one for this use only."""
        return self._kept(run.thread, run.id) or RunContext(
            run, Toolbox(Context(run.model_copy(), self.settings, self.ledger), self._stub)
        )

    def toolbox(self, run: Run) -> Toolbox:
        return self.context(run).toolbox

    def planner(self, run: Run) -> Planner:
        return self.context(run).planner

    def _kept(self, thread: str, run: str | None) -> RunContext | None:
        context = self._contexts.get(thread)
        return context if context and context.run.id == run else None
