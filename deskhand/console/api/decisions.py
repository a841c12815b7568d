"""The console's API for deciding actions, and for learning what came of a decision."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field

from deskhand.console.api.approvals import MOST_LISTED, visible_action
from deskhand.console.calls import ApiCall, Console, Form
from deskhand.console.views.actions import ActionViews
from state.actions import Action, Decision
from state.report import moment

MOST_RECENT = 20


class DecisionsForm(Form):
    """The body that carries one or more decisions."""

    decisions: list[Decision] = Field(min_length=1, max_length=MOST_LISTED)


class ActionIds(Form):
    """The body that names the actions whose outcomes are wanted."""

    actions: list[str] = Field(max_length=MOST_LISTED)


def decide(console: Console, call: ApiCall) -> object:
    decisions = call.body(DecisionsForm).decisions
    for decision in decisions:
        visible_action(console, call, decision.action)
    decided = console.service.decisions.record(call.person, decisions)
    for run in dict.fromkeys(action.run for action in decided):
        console.work.wake(run)
    # `outcome_of` is the id to follow. An edit may make an action for others' eyes, and a reply may go to a later one.
    return [
        action.model_dump(include={"id", "run", "status"})
        | {"outcome_of": action.id if action.kind == "handover" else decision.action}
        for decision, action in zip(decisions, decided, strict=True)
    ]


def outcomes(console: Console, call: ApiCall) -> object:
    return _outcomes(console, call, [visible_action(console, call, each)[0] for each in call.body(ActionIds).actions])


def recent(console: Console, call: ApiCall) -> object:
    """The person's latest decisions, each as it stands now. One that led to another is listed once."""
    decided = console.listings.decided_by(call.person.name, MOST_RECENT)
    runs = {run: console.ledger.runs.get(run) for run in {action.run for action in decided}}
    shown = [each for each in decided if not each.internal and console.service.is_open_to(call.person, runs[each.run])]
    return list({row["id"]: row for row in reversed(_outcomes(console, call, shown))}.values())[::-1]


def _outcomes(console: Console, call: ApiCall, decided: Iterable[Action]) -> list[dict[str, Any]]:
    views, decided = ActionViews(console, call.person), list(decided)
    latest = console.ledger.actions.followed(decided)
    return [
        views.of(latest[each.id]) | {"decided": each.id, "at": moment(each.decided_at or each.created_at)}
        for each in decided
    ]
