"""The interface that every tool implements. `prepare` has no effects; `run` applies exactly what it returned."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ledger.ledger import Ledger
from state.actions import Arguments, Kind, Result
from state.config.settings import Settings
from state.errors import DeskhandError
from state.i18n import Localizable, msg
from state.runs import Run
from state.text.validation_errors import explain


class TransientError(DeskhandError):
    """A failure after which a read or an idempotent call is tried again."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # Seconds for which the other side has asked to be left alone.


class OutcomeUnknownError(TransientError):
    """The call was cut off, so it may or may not have had its effect, or may yet have it."""


class UnclearAnswerError(OutcomeUnknownError):
    """The system answered, so the call is over, but the answer does not say whether it had its effect."""


class TryAgainError(TransientError):
    """The call had no effect, and may work in a moment."""


class InvalidCallError(DeskhandError):
    """There is no such tool, or the arguments do not fit it."""


class Args(BaseModel):
    """Base class of a tool's arguments. An unknown argument is refused."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


@dataclass(frozen=True)
class Context:
    """The run, settings and ledger that a run's tools are built with. None of it comes from a model or a client."""

    run: Run
    settings: Settings
    ledger: Ledger


@dataclass(frozen=True)
class Prepared:
    """A call's exact change and its preview, as `Tool.prepare` returns them."""

    change: Any  # JSON: the exact change and its preconditions.
    preview: str
    label: str = ""  # A few words, where it is one of several options.
    caution: str | None = None  # Why a person must look first, whatever the tool's level.
    subject: Path | None = None  # The file that it is about.
    content: str = ""  # A hash of what it is about, so that a series proposes it once.
    destination: str | None = None  # The URL that it reaches, if the arguments choose that: the call is outbound.
    staff_note: str = ""  # More for those who approve, which the person who asked never sees.


@dataclass(frozen=True)
class Attempt:
    """The idempotency key, approver's message and time-out with which a call is run."""

    key: str  # The action's id. It is the same on a retry, so it serves as an idempotency key.
    message: str  # What the person who approved it said.
    timeout: float  # Seconds after which nobody waits for the result.


A = TypeVar("A")


class Tool(Generic[A]):
    """Base class of every tool.

    The gate calls `validate` and `prepare`, which have no effects; once the call is allowed, the executor gives the
    prepared change to `run`.
    """

    name: str
    description: str
    idempotent = False  # Whether a second call under the same key does no harm.
    may_stop_midway = False  # Whether it may have done part of its work before it could not connect.
    internal = False  # One of the loop's own tools: on every desk, with no receipt.
    offered = True  # False keeps it from the model's list.
    asks: Kind = "approval"  # What a person is asked for when it waits.
    timed = True  # False for work on the user's own disk, which must not be left half done.
    is_stub = False  # An eval's stand-in with recorded results, which waiting cannot change.
    scope: str | None = None  # Calls with the same scope never overlap, in any process.

    def parameters(self) -> dict[str, Any]:
        """The arguments' JSON Schema."""
        raise NotImplementedError

    def validate(self, args: Arguments) -> A:
        """Raises InvalidCallError with what to change."""
        raise NotImplementedError

    def canonical(self, args: A) -> Any:
        """The arguments as JSON, equal for calls that mean the same."""
        return args

    def edited(self, args: Arguments, edit: Arguments) -> Arguments:
        """The arguments after a person's edit."""
        return args | edit

    def prepare(self, args: A) -> Prepared:
        change = self.canonical(args)
        return Prepared(change, f"{self.name} {json.dumps(change, ensure_ascii=False, indent=2)}")

    def invalidate_cache(self) -> None:
        """The scope's lock was just taken: what the tool has read may be out of date."""

    def is_as_agreed(self, agreed: Any, change: Any) -> bool:
        """Whether a change that was prepared afresh differs in nothing that the person decided on."""
        return False

    def conflict(self, change: Any) -> str | None:
        """Why the change no longer is what was previewed."""
        return None

    def run(self, change: Any, attempt: Attempt) -> Result:
        """Raises DeskhandError or TryAgainError if it failed, and OutcomeUnknownError if that cannot be known."""
        raise NotImplementedError

    def recover(self, change: Any) -> Result | None:
        """Recover a call that was cut off. None means that the tool cannot tell what happened."""
        return None

    def undo(self, change: Any) -> None:
        raise DeskhandError(msg("{name} cannot be taken back.", name=self.name))

    def undo_conflict(self, change: Any, restored: Collection[Path]) -> str | None:
        """Why `undo` would fail now, supposing that the `restored` files were as this change left them."""
        return msg("{name} cannot be taken back.", name=self.name) if type(self).undo is Tool.undo else None

    def paths(self, change: Any) -> list[Path]:
        """The files that the change touches."""
        return []


M = TypeVar("M", bound=BaseModel)


class TypedTool(Tool[M]):
    """A tool whose arguments are a Pydantic model."""

    args: type[M]

    def parameters(self) -> dict[str, Any]:
        schema = self.args.model_json_schema()
        schema.pop("description", None)  # The class's docstring, which is written for programmers.
        for name, field in self.args.model_fields.items():
            if isinstance(field.description, Localizable):  # Pydantic copies it without its code.
                schema["properties"][field.alias or name]["description"] = field.description
        return schema

    def validate(self, args: Arguments) -> M:
        try:
            return self.args.model_validate(args)
        except ValidationError as error:
            problems = explain(error, self.args.model_fields)
            raise InvalidCallError(
                msg("Bad arguments for {name}: {problems}", name=self.name, problems=problems)
            ) from error

    def canonical(self, args: M) -> Any:
        return args.model_dump(mode="json")
