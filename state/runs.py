"""Types for runs. A run lasts from a goal to its report, across any number of processes."""

import secrets
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from state.attachments import File
from state.i18n import LocalizableStr
from state.model import Usage
from state.playbooks import default_playbook, playbook_spec

OWNER = "owner"
NOTES_DESK = "notes"
MANAGER_DESK = "manager"
USER_NAME = r"\w[\w.@+-]{0,63}"
RUN_ID_LENGTH = 10
UNDONE, PARTLY_UNDONE = "undone", "partly_undone"  # The reasons with which an undo ends a run.
TAKE_OVER, HAND_BACK, SAY = "take_over", "hand_back", "say"  # The names of staff's events on a thread.

M = TypeVar("M", bound=BaseModel)


class Person(BaseModel):
    """A user's name and roles."""

    model_config = ConfigDict(frozen=True)

    name: str
    roles: frozenset[str] = frozenset()

    @property
    def is_owner(self) -> bool:
        return OWNER in self.roles

    def may_see(self, user: str) -> bool:
        return self.is_owner or self.name == user


class RunStatus(StrEnum):
    """Whether a run is working, waiting or ended, and how."""

    RUNNING = "running"
    INTERRUPTED = "interrupted"  # Never stored: it is `running` with no process behind it.
    WAITING = "waiting"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


class Job(BaseModel):
    """Work whose steps are known, so that a playbook plans it. Any further keys are that playbook's options."""

    model_config = ConfigDict(extra="allow")

    name: str = Field(default_factory=default_playbook)
    inbox: Path | None = None
    library: Path | None = None
    use_model: bool | None = None  # Answers, beforehand, whether notes may be sent to the model.
    dry_run: bool = False

    def options_as(self, model: type[M]) -> M:
        """A job that version 0.1.0 stored has the options of every playbook, so only the model's own are read."""
        return model.model_validate({key: value for key, value in self if key in model.model_fields})


class Request(BaseModel):
    """What a person asks for: a job, or an open goal. With `client`, the goal is one call that its model made."""

    goal: LocalizableStr = ""
    desk: str | None = None
    job: Job | None = None
    dry_run: bool = False
    client: str | None = None
    files: list[File] = []
    context: dict[str, Any] = {}  # Values for the variables that desks declare.


class Run(BaseModel):
    """One run's row in the ledger."""

    id: str
    thread: str
    user: str
    desk: str
    goal: LocalizableStr
    job: Job | None = None
    inbox: Path | None = None
    library: Path | None = None
    dry_run: bool = False
    client: str | None = None  # The MCP client whose model wrote the goal, which is then one call.
    parent_run: str | None = None
    top_run: str | None = None  # For a sub-agent at any depth, the run that a person started.
    status: RunStatus = RunStatus.RUNNING
    ending: RunStatus | None = None  # Set once planning is over; `summarise` makes it the status.
    reason: str | None = None
    answer: LocalizableStr = ""
    is_structured: bool = False  # The answer starts with JSON that fits its desk's schema.
    step: int = 0
    usage: Usage = Usage()
    started_at: float
    updated_at: float

    @classmethod
    def unrecorded(cls, user: str, desk: str) -> "Run":
        """Enough of a run to open a desk's tools. It never reaches the ledger."""
        return cls(id="", thread="", user=user, desk=desk, goal="", started_at=0, updated_at=0)

    @property
    def is_scratch(self) -> bool:
        """Whether it works on sample data."""
        return self.job is not None and playbook_spec(self.job.name).scratch

    @property
    def goal_source(self) -> Literal["user", "model", "system"]:
        """Only a goal that a person typed counts as their words."""
        return "system" if self.job else "model" if self.parent_run or self.client else "user"


class Event(BaseModel):
    """One row of the record behind the trace and the audit. Free text goes in `text`, never in `data`."""

    id: int | None = None
    at: float = 0
    kind: str
    name: str = ""
    run: str | None = None
    step: int | None = None
    action: str | None = None
    user: str | None = None
    ms: float | None = None
    data: dict[str, Any] = {}
    text: LocalizableStr = ""


def new_run_id() -> str:
    return secrets.token_hex(RUN_ID_LENGTH // 2)


def reply_id(run: str, call: int) -> str:
    """A stream sends a message once for each id, so the model's last reply and the answer must share theirs."""
    return f"reply-{run}-{call}"
