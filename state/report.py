"""Types for the reports that users see. These shapes are the `--json` interface."""

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from state.actions import Action, ActionStatus, Arguments, Kind, Level
from state.i18n import LocalizableStr
from state.runs import Run, RunStatus


def moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(round(timestamp, 3), UTC)


def usage_of(run: Run) -> dict[str, int]:
    return {"steps": run.step, **run.usage.model_dump(), "total_tokens": run.usage.total_tokens}


class Receipt(BaseModel):
    """The ledger's record of what came of one call."""

    id: str
    tool: str
    args: Arguments
    outcome: ActionStatus
    summary: LocalizableStr

    @classmethod
    def of(cls, action: Action) -> "Receipt":
        summary = action.result.summary if action.result else action.remark
        return cls(id=action.id, tool=action.call.tool, args=action.call.args, outcome=action.status, summary=summary)


class Alternative(BaseModel):
    """One of the options that a waiting action offers."""

    label: LocalizableStr
    tool: str
    args: Arguments
    preview: LocalizableStr


class Approval(BaseModel):
    """A waiting action, as it is shown to the person who decides."""

    id: str
    run: str
    kind: Kind
    tool: str
    args: Arguments
    level: Level | None
    why: LocalizableStr
    preview: LocalizableStr
    options: list[Alternative]
    likely: bool  # The first option is recommended. Otherwise it is only a guess.
    approvers: list[str]
    rivals: list[str]  # What a yes withdraws, unless it keeps both.
    needs_words: bool
    expires: datetime | None

    @classmethod
    def of(cls, action: Action, for_staff: bool = False) -> "Approval":
        note = action.staff_note if for_staff else ""
        options = action.options if action.kind == "choice" else []
        return cls(
            id=action.id,
            run=action.run,
            kind=action.kind,
            tool=action.call.tool,
            args=action.call.args if for_staff or action.kind != "handover" else {},  # Its reason is for staff.
            level=action.level,
            why=action.why,
            preview=note + "\n\n" + action.call.preview if note else action.call.preview,
            options=[Alternative.model_validate(option, from_attributes=True) for option in options],
            likely=action.likely,
            approvers=action.approvers,
            rivals=action.rivals,
            needs_words=action.needs_words,
            expires=moment(action.expires_at) if action.expires_at else None,
        )


class Item(BaseModel):
    """What became of one inbox file. `source` is relative to the inbox, the other paths to the library."""

    id: str | None = None
    source: str
    action: Literal["filed", "duplicate", "merge", "merged", "unsure", "skipped"]
    topic: str | None = None
    path: str | None = None
    duplicate_of: str | None = None
    related: str | None = None  # A note that it repeats in part, and could link to.
    rule: LocalizableStr | None = None  # The owner's rule that files, labels or leaves it.
    subfolder: str | None = None  # The inbox subfolder that it moves with, under one action.
    reason: LocalizableStr
    # For one that counts as skipped: its turn has not come, its move was undone or failed, or it has left the inbox.
    state: Literal["pending", "undone", "failed", "gone"] | None = Field(default=None, exclude=True)


class ListedProposal(BaseModel):
    """A change that a playbook proposed, and what became of it."""

    id: str
    kind: str
    status: ActionStatus
    reason: LocalizableStr


class WeakSummary(BaseModel):
    """A note whose summary is poor, and why."""

    note: str
    why: LocalizableStr
    source: str | None = None


class RuleNotice(BaseModel):
    """What organising makes of a sentence about filing, or a rule that a person's corrections suggest."""

    status: Literal["followed", "pending", "not_followed", "offered"]
    text: LocalizableStr
    memory: str | None = None
    rules: list[LocalizableStr] = []  # The names of those that follow the sentence.
    command: str | None = None  # What takes an offer up.


class Report(BaseModel):
    """What a run did and what it waits for. The lists after `usage` are a playbook's, and it may add others."""

    model_config = ConfigDict(extra="allow")

    run: str
    thread: str
    status: RunStatus
    reason: str | None
    answer: LocalizableStr
    structured_response: dict[str, Any] | None = None  # The answer as data, if its desk has an `answer_schema`.
    dry_run: bool
    receipts: list[Receipt]
    approvals: list[Approval]
    previews: list[Approval]  # The writes that a dry run left undone.
    rule_notices: list[RuleNotice] = []
    usage: dict[str, int]
    items: list[Item] | None = None
    proposals: list[ListedProposal] | None = None
    weak_summaries: list[WeakSummary] | None = None


class RunSummary(BaseModel):
    """One line of a list of runs."""

    run: str
    thread: str
    status: RunStatus
    reason: str | None
    desk: str
    user: str
    goal: LocalizableStr
    client: str | None = None  # The MCP client, if the goal is a call that its model made.
    started: datetime
    usage: dict[str, int]

    @classmethod
    def of(cls, run: Run) -> "RunSummary":
        return cls.model_validate(
            dict(run) | {"run": run.id, "started": moment(run.started_at), "usage": usage_of(run)}
        )


class UndoReport(BaseModel):
    """What an undo took back, withdrew and had to leave."""

    run: str
    undone: list[Receipt] = []
    withdrawn: list[str] = []
    not_undone: list[Receipt] = []  # `summary` says why.
    rules: list[LocalizableStr] = []  # Those that the run had added to the library, in words.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def partial(self) -> bool:
        return bool(self.not_undone)
