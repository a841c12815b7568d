"""Types for what the rules commands show, which are the `--json` interface, and the names of their events."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from state.i18n import LocalizableStr
from state.report import RuleNotice

RULE = "rule"
"""The kind of the events that record what became of a fact about filing, and each offer of a rule."""
FACT, OFFER = "fact", "offer"  # Their names.


class RuleView(BaseModel):
    """One rule, with its place in the order."""

    number: int
    name: str
    description: LocalizableStr
    rule: dict[str, Any]  # As library.yaml has it.
    memory: str | None
    problem: LocalizableStr | None = None  # Why it files nothing.


class RuleListing(BaseModel):
    """All that library.yaml says."""

    file: Path
    rules: list[RuleView]
    ignore: list[str]
    never_file_into: list[str]
    hold_tags: list[str]
    quiet_seconds: float
    notices: list[RuleNotice]


class Trial(BaseModel):
    """What the rules would do with one file."""

    file: str
    action: Literal["file", "label", "leave", "none"]
    rules: list[LocalizableStr] = []
    folder: str | None = None
    tags: list[str] = []
    properties: dict[str, str | list[str]] = {}
    reason: LocalizableStr


class AddedRules(BaseModel):
    """The rules that a command added, and the inbox files that they match."""

    rules: list[RuleView]
    is_new: bool
    dry_run: bool
    remarks: list[LocalizableStr]
    matches: list[Trial]
