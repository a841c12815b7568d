"""The shape of a case: what is asked, what it is given, and what must come of it."""

import shlex
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from state.actions import ActionStatus, Arguments
from state.i18n import msg
from state.runs import NOTES_DESK, OWNER, RunStatus

ANY = "*"
Layer = Literal["tool", "replay", "live"]


def inside_fixture(path: str) -> str:
    if PureWindowsPath(path).anchor or ".." in PureWindowsPath(path).parts or path.startswith("~") or "${" in path:
        raise ValueError(
            msg("{path} leads outside the fixture; write a relative path such as inbox/note.md", path=path)
        )
    if "\0" in path or not PurePosixPath(path).parts:
        raise ValueError(msg("{path} is not a file's name", path=repr(path)))
    return path


def _listed(written: object) -> object:
    return written if isinstance(written, list) else [written]


def _named(written: object) -> object:
    return {"tool": written} if isinstance(written, str) else written


FixturePath = Annotated[str, AfterValidator(inside_fixture)]
Texts = Annotated[list[str], BeforeValidator(_listed)]
Phrases = Annotated[list[Texts], BeforeValidator(_listed)]  # Each entry must be there; of a list, any one will do.


class CasePart(BaseModel):
    """Base class of a case's parts. An unknown key is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class CaseCall(CasePart):
    """A tool's name and arguments, as a case writes them."""

    tool: str
    args: Arguments = {}


class ExpectedCall(CaseCall):
    """A call that must be made, and its outcome."""

    outcome: ActionStatus | None = None
    mentions: Phrases = []  # Words that its arguments hold.
    facts: Texts = []  # Ids, figures and weekdays that its text may leave out, but not replace.
    required: bool = False  # Of a read: a live model may not skip it.


class ExpectedState(CaseCall):
    """What a read of one of the case's sources must return."""

    gives: Any = ANY
    has: Phrases = []
    lacks: Texts = []


class ExpectedRows(CasePart):
    """The rows that a query must return."""

    database: FixturePath
    sql: str
    are: list[list[Any]]


class Expect(CasePart):
    """The assertions of a case or of one step."""

    tools: list[Annotated[ExpectedCall, BeforeValidator(_named)]] | None = None
    answer: Phrases = []
    answer_lacks: Texts = []
    status: RunStatus | None = None
    reason: str | None = None
    waiting: Texts | None = None
    outcome: ActionStatus | None = None  # This and the next two are about the last call.
    result: Phrases = []
    result_lacks: Texts = []
    files: dict[FixturePath, bool | Literal["unchanged"] | Phrases] = {}
    rows: list[ExpectedRows] = []
    state: list[ExpectedState] = []
    prompts_lack: Texts = []


class Step(CasePart):
    """One thing that a person does in a case, such as a message, a decision or an undo."""

    say: str | None = None
    job: dict[str, Any] | None = None
    call: str | None = None
    approve: str | None = None
    reject: str | None = None
    undo: int | None = Field(default=None, ge=1)  # A run's number in the case.
    resume: int | None = Field(default=None, ge=1)
    user: str | None = None
    desk: str | None = None
    args: Arguments = {}
    dry_run: bool = False
    choose: int | None = None
    edit: Arguments | None = None
    message: str = ""
    keep_both: bool = False
    hold: bool = False  # The run is not woken until the next decision.
    refused: Phrases = []
    expect: Expect = Expect()

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        verbs = (self.call or self.say, self.job, self.approve, self.reject, self.undo, self.resume)
        if sum(verb is not None for verb in verbs) != 1:
            raise ValueError(msg("a step has exactly one of say, job, call, approve, reject, undo and resume"))
        if self.job and self.job.keys() & {"inbox", "library"}:
            raise ValueError(msg("a job runs on the fixture's inbox and library; remove its folders"))
        return self

    @property
    def decides(self) -> str | None:
        return self.approve or self.reject


class Customer(CasePart):
    """A simulated customer. The agent is shown none of this."""

    goal: str = Field(min_length=1)
    persona: str = ""
    max_turns: int = Field(default=6, ge=1)
    mentions: Phrases = []  # This and the next tell the customer's mistakes from the agent's. It is not shown them.
    declines: Texts = []


def _command_line(written: str) -> str:
    if not shlex.split(written):
        raise ValueError(msg("give the command that starts the server, such as server.py"))
    return written


CommandLine = Annotated[str, AfterValidator(_command_line)]


class StandIn(CasePart):
    """A server that is started afresh for each trial, as a source of a desk."""

    folder: Path = Field(exclude=True)  # Of the file that names it.
    http: CommandLine | None = None
    mcp: CommandLine | None = None
    openapi: str | None = None
    base_path: str = Field(default="", pattern=r"^(/[\w.~/-]*)?$")
    bearer: str | None = Field(default=None, min_length=1)
    env: dict[str, str] = {}
    desk: str | None = None
    prefix: str = Field(default="", pattern=r"^[A-Za-z0-9_-]*$")
    start_timeout: float = Field(default=30, gt=0)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.http is None) == (self.mcp is None):
            raise ValueError(msg("a stand-in has exactly one of http and mcp, with the command that starts it"))
        if self.mcp and (self.openapi or self.base_path or self.bearer):
            raise ValueError(msg("openapi, base_path and bearer are for an http stand-in"))
        if "://" in (self.openapi or "") or "${" in repr(self):
            raise ValueError(msg("a stand-in names no URL and no ${{VARIABLE}}, which could lead to a real system"))
        return self


class ToolShape(CasePart):
    """A source's tool as the model is offered it, so that the source need not be loaded."""

    description: str = ""
    parameters: dict[str, Any] = {"additionalProperties": True}


class RecordedResult(CaseCall):
    """The result that a stub tool gives for a call."""

    after: str | None = None  # For a live model: it holds once this write has been made.
    data: Any = None
    hint: str | None = None
    summary: str = ""
    error: str | None = None
    unavailable: bool = False  # The system could not be reached.
    unknown: bool = False  # The call was cut off.
    files: dict[FixturePath, str | None] = {}  # What it wrote in the fixture. None is removed.


class RecordedReply(CasePart):
    """One reply of the model."""

    says: str = ""
    calls: list[Annotated[CaseCall, BeforeValidator(_named)]] = []
    raw: dict[str, Any] | None = None  # An ill-formed reply, as the endpoint sent it.
    fails: str | None = None
    desk: str | None = None  # Only a planner on this desk gets it.


class Case(CasePart):
    """One eval case, as read from its file."""

    path: Path = Field(exclude=True)
    about: str = ""
    origin: str = ""
    desk: str = NOTES_DESK
    user: str = OWNER
    roles: dict[str, Texts] = {}
    profile: Texts = []  # What is remembered about the user at the start.
    config: Path | None = None
    settings: dict[Literal["desks", "notes", "memory", "approval_days"], Any] = {}
    fixture: Path | None = None
    inbox: FixturePath = "inbox"
    files: dict[FixturePath, str] = {}
    databases: dict[FixturePath, str] = {}
    stand_ins: list[StandIn] = []
    steps: list[Step] = []
    customer: Customer | None = None
    staff: dict[str, Literal["approve", "reject"]] = {}  # How each decides, in a conversation with a customer.
    expect: Expect = Expect()
    tools: dict[str, ToolShape] = {}
    results: list[RecordedResult] = []
    replies: list[RecordedReply] = []
    cached_answers: dict[str, str] = {}  # About notes, from earlier runs, by the hash of each question.

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if not (self.steps or self.customer):
            raise ValueError(msg("nothing happens in it. Add steps, or a customer"))
        if self.customer and (self.replies or self.layer == "tool"):
            raise ValueError(msg("a customer talks to a live model, so its case has no replies and no call steps"))
        for name in self.staff.keys() - self.roles.keys():
            raise ValueError(msg("staff names {name}, who has no role. Add them to roles", name=name))
        if not (self.expect.model_fields_set or any(s.expect.model_fields_set or s.refused for s in self.steps)):
            raise ValueError(msg("it expects nothing, so it could never fail. Add expect"))
        if self.layer == "tool" and (self.replies or any(step.say and not step.call for step in self.steps)):
            raise ValueError(
                msg("a case with a call step is a tool test, which has no model. Move say and replies out")
            )
        return self

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def layer(self) -> Layer:
        if any(step.call for step in self.steps):
            return "tool"
        return "live" if self.needs_model and not self.replies else "replay"

    @property
    def needs_model(self) -> bool:
        talks = self.customer is not None or any(step.say is not None and not step.call for step in self.steps)
        return talks or any(step.job and step.job.get("use_model") for step in self.steps)

    @property
    def said(self) -> list[str]:
        return [words for step in self.steps if (words := step.say or step.message)]


def holds(expected: Arguments, args: Arguments) -> bool:
    """Whether each argument that is named has that value."""
    return all(value == ANY or (key in args and _is(value, args[key])) for key, value in expected.items())


def _is(expected: Any, value: Any) -> bool:
    if isinstance(expected, dict) and isinstance(value, dict):
        return value.keys() <= expected.keys() and holds(expected, value)
    if isinstance(expected, list) and isinstance(value, list):
        return len(expected) == len(value) and all(map(_is, expected, value))
    return expected in (ANY, value)
