"""The result of a survey of the inbox, and how it is stored."""

from typing import Any

from pydantic import BaseModel

from ledger.ledger import Ledger
from librarian.survey.finding import Finding
from state.actions import ActionStatus
from state.config.secrets import redact
from state.i18n import LocalizableStr
from state.runs import Run
from state.text.plain_json import map_strings
from tools.execution.result_filter import as_text, plain

ORGANIZE = "organize_inbox"  # The tool that makes a survey.
RULES = 2
"""Raise it when a note that was a copy or a version may no longer be one."""


class Offer(BaseModel):
    """What would be sent to the model, given a yes."""

    host: str
    model: str
    notes: int
    tokens: int


class Survey(BaseModel):
    """The findings for each inbox file, and the files that were left out."""

    findings: list[Finding]
    rules: int = 0  # The RULES that it was made by.
    held: dict[str, str] = {}  # For a note that waits or was rejected, that action's id.
    taken_back: list[str] = []  # Notes whose last move was undone by name.
    reopened: list[str] = []  # Notes whose proposal was rejected, and that are asked about again.
    left: list[str] = []  # The files that `leave` matched, less the private ones.
    all_filtered_out: bool = False
    withheld: list[str] | None = None  # The notes that no model may learn of. None if nothing is listed as private.
    offer: Offer | None = None
    drafts: dict[str, dict[str, str]] = {}
    unanswered: int = 0  # Notes that the model was to judge, and did not.
    failure: LocalizableStr | None = None

    def as_result(self, ledger: Ledger, run: Run) -> dict[str, Any]:
        """A model can page through any result, so findings that may name a private note are stored apart."""
        data = self.model_dump(exclude_defaults=True)
        if self.withheld is None:
            return data
        data = map_strings(redact, plain(data))
        return {"stored": ledger.contents.add(as_text(data), run.user, "tool", run.id, data)}

    @classmethod
    def from_result(cls, ledger: Ledger, data: dict[str, Any]) -> "Survey":
        if stored := data.get("stored"):
            return cls.model_validate(ledger.contents.data(stored))
        return cls.model_validate(data)


def surveys_of(ledger: Ledger, run: Run) -> list[Survey]:
    done = ledger.actions.of_run(run.id, ActionStatus.DONE)
    return [Survey.from_result(ledger, each.result.data) for each in done if each.call.tool == ORGANIZE and each.result]
