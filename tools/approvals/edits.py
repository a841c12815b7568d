"""Who changed which of an action's arguments, and from what."""

from itertools import pairwise
from typing import Any

from pydantic import BaseModel

from ledger.ledger import Ledger
from state.actions import Action, Arguments


class Edit(BaseModel):
    """One argument that a person changed."""

    by: str
    name: str
    before: Any
    after: Any


def edits_of(ledger: Ledger, action: Action) -> list[Edit]:
    """Those that led to the action, oldest first."""
    chain = [*reversed(ledger.actions.predecessors(action)), action]
    return [
        Edit(by=str(old.decided_by), name=name, before=before.get(name), after=value)
        for old, new in pairwise(chain)
        if old.edited_away and (before := _proposed(old, new.options[0].tool)) is not None
        for name, value in new.options[0].args.items()
        if before.get(name) != value
    ]


def _proposed(action: Action, tool: str) -> Arguments | None:
    return next((option.args for option in action.options if option.tool == tool), None)
