"""Types for actions. An action is one call that a planner proposed, from the gate's verdict to its receipt."""

from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from state.i18n import LocalizableStr

Arguments = dict[str, Any]
HAND_OVER = "hand_over"
WAIT = "wait"
WITHDRAW = "withdraw_call"


class Level(StrEnum):
    """A tool's risk level, from L1 (reads) to L4 (irreversible)."""

    READ = "L1"
    SMALL_WRITE = "L2"
    BUSINESS_WRITE = "L3"
    IRREVERSIBLE = "L4"


class ActionStatus(StrEnum):
    """The stage that an action has reached."""

    DENIED = "denied"
    PREVIEWED = "previewed"
    WAITING = "waiting"
    APPROVED = "approved"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"
    CANCELLED = "cancelled"  # An earlier call of its turn did not go as proposed.
    STARTED = "started"
    DELEGATED = "delegated"  # A sub-agent has it.
    DONE = "done"
    FAILED = "failed"
    UNKNOWN = "unknown"
    UNDONE = "undone"


RUNNABLE = (ActionStatus.APPROVED, ActionStatus.STARTED)
UNSTARTED = (ActionStatus.WAITING, ActionStatus.APPROVED)
OPEN = (ActionStatus.WAITING, ActionStatus.DELEGATED, *RUNNABLE)
RAN = (ActionStatus.DONE, ActionStatus.FAILED, ActionStatus.UNKNOWN, ActionStatus.UNDONE)

# What a waiting action asks of a person. "retry" follows a call whose outcome is unknown.
# "outage" follows one that was approved but could not run; its yeses stand.
# "invalid" never waits: it names no tool or has bad arguments.
Kind = Literal["approval", "choice", "question", "retry", "outage", "handover", "invalid"]

# Who must say yes: anyone with one of these roles or, if there are none, the person who asked.
Stage = list[str]


class Result(BaseModel):
    """What a tool returns: data, or an error that says what to do."""

    status: Literal["ok", "error"] = "ok"
    data: Any = None
    error: LocalizableStr | None = None
    hint: LocalizableStr | None = None
    summary: LocalizableStr = ""  # One line, for the receipt and the digest.
    unavailable: bool = False  # The system could not be reached, as opposed to refusing the call.

    @classmethod
    def failure(cls, error: str) -> "Result":
        return cls(status="error", error=error, summary=error)


class Call(BaseModel):
    """A tool's name and arguments."""

    tool: str
    args: Arguments = {}
    label: LocalizableStr = ""  # A few words for it as one of several options. Unset leaves them to the tool.


class Option(Call):
    """A call with the preview that a person sees and the exact change that a yes applies."""

    preview: LocalizableStr = ""
    change: Any = None
    values: Arguments = {}  # The arguments as validated and bound, where policy reads them.


class Decision(BaseModel):
    """A person's answer to one waiting action."""

    model_config = ConfigDict(extra="forbid")

    action: str
    approve: bool
    choose: int | None = None  # Counted from 1, as the options are shown.
    edit: Arguments | None = None
    message: LocalizableStr = ""  # The reason for a rejection, or the answer to a question.
    keep_both: bool = False  # A yes that leaves the action's rivals open.

    @property
    def index(self) -> int:
        """The chosen option, counted from 0."""
        return (self.choose or 1) - 1


class Action(BaseModel):
    """One proposed call, with its verdict, decision and result."""

    id: str
    run: str
    step: int
    position: int
    kind: Kind = "approval"
    status: ActionStatus
    level: Level | None = None  # None for a tool that the desk does not have.
    why: LocalizableStr = ""
    options: list[Option]  # One call, or a choice's alternatives with the best one first.
    likely: bool = True  # False if the first option is only a guess, which is then not recommended.
    chosen: int = 0
    approvers: Stage = []
    passed: list[Stage] = []  # The yeses that its predecessors were given.
    staff_note: LocalizableStr = ""  # Never shown to the person who asked.
    about: str | None = None
    internal: bool = False  # One of the loop's own tools, which leave no receipt.
    signature: str = ""  # Equal for equal calls.
    series: str | None = None  # Proposals of a series are made once, across runs.
    key: str | None = None  # Equal for proposals of one series about the same content.
    scope: str | None = None  # What is locked while it runs: a library.
    subject: str | None = None  # The file that it is about; it expires when that file goes.
    replaces: str | None = None
    edited_away: bool = False  # A person approved other arguments in its place.
    kept_with: list[str] = []  # Rivals that a person wants as well.
    rivals: list[str] = Field(default=[], exclude=True)  # Looked up for showing, and never stored.
    created_at: float
    expires_at: float | None = None
    decided_by: str | None = None
    decided_at: float | None = None
    started_at: float | None = None
    remark: LocalizableStr = ""  # What the person said, or why it closed without running.
    result: Result | None = None

    @property
    def call(self) -> Option:
        return self.options[self.chosen]

    @property
    def needs_words(self) -> bool:
        """A question that a bare yes does not answer."""
        return self.kind == "handover" or (self.kind == "question" and not self.call.args.get("yes_or_no"))

    @property
    def may_have_run(self) -> bool:
        """It is open, and its effect may exist already."""
        return self.kind == "retry" or self.status == ActionStatus.STARTED

    @property
    def writes(self) -> bool:
        return self.level != Level.READ


def action_id(run: str, step: int, position: int) -> str:
    return f"{run}-{step}-{position}"
