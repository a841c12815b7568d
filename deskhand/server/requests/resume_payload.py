"""Reads LangChain's answer to an interrupt as decisions that each name one action."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from langgraph.types import Interrupt
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ledger.ledger import Ledger
from state.actions import Action, Arguments, Decision
from state.errors import DeskhandError, UsageError
from state.text.validation_errors import explain


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Edited(_Strict):
    name: str | None = None
    args: Arguments


class _Answer(_Strict):
    type: Literal["approve", "edit", "reject", "respond"]
    id: str | None = None
    choose: int | None = None
    edited_action: _Edited | None = None
    message: str | None = None
    keep_both: bool = False


class _Answers(_Strict):
    decisions: list[_Answer] = Field(min_length=1)


def decisions_in(resume: object, interrupts: Sequence[Interrupt], ledger: Ledger) -> list[Decision]:
    shown = {each.id: [request["id"] for request in each.value["action_requests"]] for each in interrupts}
    if not isinstance(resume, dict) or not resume:
        raise UsageError(f"A resume must name the actions that it decides. {_what_to_send(shown)}")
    keyed: dict[str | None, Any] = {None: resume} if "decisions" in resume else resume
    named = [pair for key, sent in keyed.items() for pair in _named(key, sent, shown)]
    actions = ledger.actions.by_id({action for action, _ in named})
    return [_decision(action, answer, actions.get(action)) for action, answer in named]


def _what_to_send(shown: dict[str, list[str]]) -> str:
    ids = [action for actions in shown.values() for action in actions]
    payload = {"resume": {"decisions": [{"type": "approve", "id": action} for action in ids or ["ACTION_ID"]]}}
    lead = "To approve all that is shown, send" if ids else "No interrupt is open. A decision is sent as"
    return f"{lead} command={json.dumps(payload)}"


def _named(key: str | None, sent: object, shown: dict[str, list[str]]) -> list[tuple[str, _Answer]]:
    """A place in the list names an action only together with the id of the interrupt that showed it."""
    try:
        answers = _Answers.model_validate(sent).decisions
    except ValidationError as error:
        raise UsageError(
            f"The resume is wrong: {explain(error, _Answer.model_fields)} {_what_to_send(shown)}"
        ) from error
    if all(answer.id for answer in answers):
        return [(str(answer.id), answer) for answer in answers]
    if key is None:
        raise UsageError(f"A decision needs an action's id, or a resume keyed by interrupt id. {_what_to_send(shown)}")
    if key not in shown:
        raise DeskhandError(f"Interrupt {key} is not open, so nothing was decided. {_what_to_send(shown)}")
    if len(answers) != len(shown[key]):
        counts = f"The interrupt shows {len(shown[key])} actions and the resume has {len(answers)} decisions."
        raise UsageError(f"{counts} Give each decision an id to settle only some. {_what_to_send(shown)}")
    return [(answer.id or action, answer) for action, answer in zip(shown[key], answers, strict=True)]


def _decision(action_id: str, answer: _Answer, action: Action | None) -> Decision:
    if (answer.type == "edit") != (answer.edited_action is not None):
        raise UsageError('An edit, and only an edit, has edited_action: {"name": ..., "args": {...}}.')
    if answer.type == "respond" and action and (action.kind not in ("question", "handover") or not answer.message):
        raise UsageError(f"respond answers a question, with a message. To turn down {action_id}, send reject.")
    decision = Decision(
        action=action_id,
        approve=answer.type != "reject",
        choose=answer.choose,
        message=answer.message or "",
        keep_both=answer.keep_both,
    )
    return _with_edit(decision, answer.edited_action, action) if answer.edited_action and action else decision


def _with_edit(decision: Decision, edited: _Edited, action: Action) -> Decision:
    for number, option in enumerate(action.options, 1):
        if decision.choose in (None, number) and edited.name in (None, option.tool):
            changed = option.args | edited.args != option.args
            return decision.model_copy(update={"choose": number, "edit": edited.args if changed else None})
    tools = ", ".join(f"{number} {option.tool}" for number, option in enumerate(action.options, 1))
    raise UsageError(f"An edit changes the arguments of one of {action.id}'s options: {tools}.")
