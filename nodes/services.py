"""What the nodes are bound to when the graph is built. None of it travels in state or context."""

from ledger.ledger import Ledger
from nodes.planner import Planner
from state.config.settings import Settings
from state.errors import NotAllowedError
from state.runs import Run
from tools.approvals.after_restore import question_open_calls_if_restored
from tools.contract import Context
from tools.toolbox import StubFactory, Toolbox


class Services:
    def __init__(self, settings: Settings, stand_in: StubFactory | None = None) -> None:
        self.settings = settings
        self._stand_in = stand_in
        self.ledger = Ledger(settings)
        question_open_calls_if_restored(self.ledger)
        self._toolboxes: dict[str, Toolbox] = {}

    def run_on(self, thread: str, run: str | None) -> Run:
        """State names the run, and state can be forged: it counts only on the run's own thread."""
        found = self.ledger.runs.find(run) if run else None
        if found is None or found.thread != thread:
            raise NotAllowedError(f"Thread {thread} has no run {run}. Send a message or a job to start one.")
        return found

    def toolbox(self, run: Run) -> Toolbox:
        return self._toolboxes.get(run.id) or Toolbox(Context(run, self.settings, self.ledger), self._stand_in)

    def keep_toolbox(self, run: Run) -> None:
        """While a run advances, its tools keep what they have read."""
        self._toolboxes[run.id] = self.toolbox(run)
        self.ledger.turns.keep(run.thread)

    def let_go(self, thread: str) -> None:
        """The thread's lock is about to be released, so what was read under it can no longer be trusted."""
        self.ledger.turns.let_go(thread)
        self.ledger.events.flush()
        for run, toolbox in list(self._toolboxes.items()):
            if toolbox.context.run.thread == thread:
                del self._toolboxes[run]

    def planner(self, run: Run) -> Planner:
        if run.job and run.job.name == "tidy":
            from nodes.playbooks.tidy.playbook import Tidy

            return Tidy(self.ledger, run)
        if run.job:
            from nodes.playbooks.organize.playbook import Organize

            return Organize(self.ledger, run)
        from nodes.model.handover import HandoverPlanner

        return HandoverPlanner(run, self.toolbox(run), self.settings.required_model(run.desk))
