"""The parts of a desk's policy that look at data. Conditions and values are CEL expressions."""

from typing import Self

from pydantic import Field, model_validator

from state.actions import Level
from state.config.base import Section
from state.i18n import LocalizableStr, msg

A_DAY = 86_400


class ReadCall(Section):
    """A call that the desk makes itself."""

    tool: str
    args: dict[str, str] = {}  # Each value is an expression.


class Rule(Section):
    """A condition that denies a call or raises what it needs."""

    when: str
    deny: str | None = None  # Told to the model, and so to the user.
    level: Level | None = None
    confirm: bool = False
    approvers: list[str] = []
    why: str = ""  # Shown only to those who approve.

    @model_validator(mode="after")
    def _has_an_effect(self) -> Self:
        if not (self.deny or self.level or self.confirm or self.approvers):
            raise ValueError(msg("say what follows, with deny, level, confirm or approvers"))
        if self.level == Level.IRREVERSIBLE and not self.approvers:
            raise ValueError(msg("L4 needs approvers"))
        return self


class Settle(ReadCall):
    """A read that tells whether a call that was cut off took effect."""

    done_when: str


class Poll(Section):
    """How a read waits when the model repeats it."""

    until: str | None = None  # Unset waits for any change.
    every: float = Field(default=10, gt=0, le=A_DAY)  # Seconds between reads.
    limit: float = Field(default=600, gt=0, le=A_DAY)  # Seconds from the first read.


class Fallback(Section):
    """What to call or say when a tool's system is down."""

    tool: str | None = None
    args: dict[str, str] | None = None  # Unset passes the same arguments on.
    message: str | None = None


class Handover(Section):
    """A desk's `handover` key: the roles of its staff, and what the user is told."""

    roles: list[str] = Field(min_length=1)
    message: LocalizableStr = msg("A person will answer you here.")
