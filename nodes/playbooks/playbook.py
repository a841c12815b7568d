"""The protocol of a playbook: all that the core asks of one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

from ledger.ledger import Ledger
from nodes.planner import Ending, Planner
from provider.messages import Json
from state.actions import Action
from state.config.settings import Settings
from state.memories import Memory
from state.runs import Job, Run, RunStatus
from tools.contract import Args
from tools.gate import Proposal


@dataclass(frozen=True)
class Setup:
    """What a job's run is opened with."""

    goal: str
    inbox: Path | None = None
    library: Path | None = None


@dataclass(frozen=True)
class JobReport:
    """A playbook's part of a run's report."""

    summary: str  # The answer, unless the run ended with one.
    lists: dict[str, list[Any]] = field(default_factory=dict)  # More keys for `--json`.
    still_waiting: Sequence[Action] = ()  # Earlier runs' proposals that this job would have made again.


class Playbook(Planner):
    """Plans one kind of job in plain code, and reports on it. Every answer is read afresh from the ledger."""

    options: ClassVar[type[BaseModel]] = Args  # The keys that its jobs take, besides those of every Job.

    def __init__(self, ledger: Ledger, run: Run) -> None:
        self.ledger = ledger
        self.run = run

    @classmethod
    def check(cls, settings: Settings, job: Job) -> None:
        """Raise UsageError for a job that cannot start, so that a server refuses it unqueued. It has no effects."""

    @classmethod
    def set_up(cls, settings: Settings, ledger: Ledger, job: Job, run_id: str) -> Setup:
        """Called once, before the run is recorded. It may raise UsageError."""
        raise NotImplementedError

    def report(self, actions: Sequence[Action]) -> JobReport | None:
        """`actions` are those of the run and its sub-agents. None leaves the report with its receipts alone."""
        return None

    def follow_up(self) -> list[Proposal]:
        """In a model's run: what follows from the model's call of the survey tool."""
        return []

    def tool_result(self) -> Json | None:
        """In a model's run: the result of that call, once all that followed is over. None gives the tool's own."""
        return None

    def memories(self, settings: Settings, actions: Sequence[Action]) -> list[Memory]:
        """What to remember of the run. It is asked at each pause, at the end and after an undo."""
        return []

    def consent_actions(self) -> list[Action]:
        """Those that exist only because it asked whether to use the model. An eval case leaves them out."""
        return []


def survey_failed(survey: Action) -> Ending:
    cause = survey.result.summary if survey.result else survey.remark or survey.why
    return Ending(RunStatus.FAILED, "survey_failed", cause)
