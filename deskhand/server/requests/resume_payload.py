"""Reads LangChain's or Agent Inbox's answer to an interrupt as decisions that each name one action."""

import json
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, Literal, TypeVar

from langgraph.types import Interrupt
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ledger.ledger import Ledger
from ledger.tables.shown import Showing
from state.actions import Action, Arguments, Decision
from state.errors import DeskhandError, UsageError
from state.i18n import join, msg
from state.report import Approval
from state.text.validation_errors import explain

M = TypeVar("M", bound=BaseModel)
_MOST_DIGITS = 22  # From here on JavaScript writes an exponent.
_QUESTIONS = ("question", "handover")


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


class _InboxCall(_Strict):
    action: str
    args: Arguments


class _InboxAnswer(_Strict):
    type: Literal["accept", "edit", "response", "ignore"]
    args: _InboxCall | str | None = None


class _InboxAnswers(_Strict):
    resume: list[_InboxAnswer] = Field(min_length=1)


class Resume:
    """One client's answer. `seen` is what that client was last shown, or None if it named the latest checkpoint."""

    def __init__(self, sent: object, interrupts: Sequence[Interrupt], seen: Showing | None, ledger: Ledger) -> None:
        self._open = {each.id: [request["id"] for request in each.value["action_requests"]] for each in interrupts}
        self._seen = seen
        self._ledger = ledger
        self.by_position: list[str] = []  # The interrupt's actions, if the answer names neither them nor it.
        if not isinstance(sent, dict | list) or not sent:
            raise UsageError(msg("A resume must hold decisions. {what_to_send}", what_to_send=self._what_to_send()))
        keyed: dict[str | None, Any] = {None: sent} if isinstance(sent, list) or "decisions" in sent else sent
        named = [pair for key, answers in keyed.items() for pair in self._named(key, answers)]
        actions = ledger.actions.by_id({action for action, _ in named})
        self.decisions = [_decision(action, answer, actions.get(action)) for action, answer in named]

    def _named(self, key: str | None, sent: object) -> list[tuple[str, _Answer]]:
        if isinstance(sent, list):
            # Agent Inbox draws only an interrupt's first action, so the others go on waiting.
            replies, shown = self._read(_InboxAnswers, {"resume": sent}).resume, self._shown(key)
            self._check_count(len(replies), shown, may_be_fewer=True)
            pairs = zip(shown, replies, strict=False)
            return [(action, _from_inbox(reply, self._ledger.actions.get(action))) for action, reply in pairs]
        answers = self._read(_Answers, sent).decisions
        if all(answer.id for answer in answers):
            return [(str(answer.id), answer) for answer in answers]
        shown = self._shown(key)
        self._check_count(len(answers), shown)
        return [(answer.id or action, answer) for action, answer in zip(shown, answers, strict=True)]

    def _shown(self, key: str | None) -> list[str]:
        """The actions that the places in a list stand for."""
        if key is not None:
            if key not in self._open:
                raise DeskhandError(
                    msg(
                        "Interrupt {key} is not open, so nothing was decided. {what_to_send}",
                        key=key,
                        what_to_send=self._what_to_send(),
                    )
                )
            return self._open[key]
        if not (shown := next(iter(self._open.values()), [])):
            raise DeskhandError(msg("Nothing was decided. {what_to_send}", what_to_send=self._what_to_send()))
        if self._seen and self._seen.actions != shown:
            cause = (
                msg("Your last resume had no ids either, so this one may be a repeat of it")
                if self._seen.answered
                else msg("What waits now is not what you were last shown")
            )
            raise DeskhandError(
                msg(
                    "Nothing was decided. {cause}. Read the thread's state or history and send it again, or name the "
                    "latest checkpoint_id, or give ids. {what_to_send}",
                    cause=cause,
                    what_to_send=self._what_to_send(),
                )
            )
        self.by_position = shown
        return shown

    def _check_count(self, count: int, shown: list[str], may_be_fewer: bool = False) -> None:
        if count > len(shown) or (count < len(shown) and not may_be_fewer):
            counts = msg(
                "The interrupt shows {shown} actions and the resume has {count} decisions.",
                shown=len(shown),
                count=count,
            )
            advice = msg("Give each decision an id to settle only some.")
            raise UsageError(join(" ", [counts, advice, self._what_to_send()]))

    def _read(self, form: type[M], sent: object) -> M:
        try:
            return form.model_validate(sent)
        except ValidationError as error:
            wrong = explain(error, _Answer.model_fields)
            raise UsageError(
                msg("The resume is wrong: {wrong} {what_to_send}", wrong=wrong, what_to_send=self._what_to_send())
            ) from error

    def _what_to_send(self) -> str:
        ids = [action for actions in self._open.values() for action in actions]
        payload = {"resume": {"decisions": [{"type": "approve", "id": action} for action in ids or ["ACTION_ID"]]}}
        lead = msg("To approve all that is shown, send") if ids else msg("No interrupt is open. A decision is sent as")
        return lead + f" command={json.dumps(payload)}"


def _from_inbox(reply: _InboxAnswer, action: Action) -> _Answer:
    match reply.type, reply.args:
        case "accept", _InboxCall(action=tool, args=args):
            shown = Approval.of(action).args
            if tool != action.call.tool or _as_they_were(shown, args) != shown:
                raise DeskhandError(
                    msg(
                        "Nothing was decided. The call that you accepted is not {action}, which waits.",
                        action=action.id,
                    )
                )
            return _Answer(type="approve")
        case "accept", None:
            return _Answer(type="approve")
        case "edit", _InboxCall(action=tool, args=args):
            return _Answer(type="edit", edited_action=_Edited(name=tool, args=args))
        case "response", str(words):  # Inbox offers this in place of reject.
            return _Answer(type="respond" if action.kind in _QUESTIONS else "reject", message=words)
        case "ignore", None:
            return _Answer(type="reject")
    raise UsageError(
        msg(
            'Wrong args for {type}. An edit has {{"action": ..., "args": {{...}}}}, and a response text.',
            type=reply.type,
        )
    )


def _decision(action_id: str, answer: _Answer, action: Action | None) -> Decision:
    if (answer.type == "edit") != (answer.edited_action is not None):
        raise UsageError(msg('An edit, and only an edit, has edited_action: {{"name": ..., "args": {{...}}}}.'))
    if answer.type == "respond" and action and (action.kind not in _QUESTIONS or not answer.message):
        raise UsageError(
            msg(
                "respond answers a question, with a message. To turn down {action_id}, send reject.",
                action_id=action_id,
            )
        )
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
            args = _as_they_were(option.args, edited.args)
            changed = option.args | args != option.args
            return decision.model_copy(update={"choose": number, "edit": args if changed else None})
    tools = ", ".join(f"{number} {option.tool}" for number, option in enumerate(action.options, 1))
    raise UsageError(
        msg("An edit changes the arguments of one of {action}'s options: {tools}.", action=action.id, tools=tools)
    )


def _as_they_were(old: Arguments, new: Arguments) -> Arguments:
    return {name: _as_it_was(old.get(name, ""), value) for name, value in new.items()}


def _as_it_was(old: Any, new: Any) -> Any:
    """The chat clients edit a number, list or object as JSON in a text box, and send the text."""
    if isinstance(new, str) and not isinstance(old, str):
        with suppress(ValueError, RecursionError):
            parsed = json.loads(new)
            if parsed == old or type(parsed) is type(old) or {type(parsed), type(old)} == {int, float}:
                new = parsed
    # JavaScript rounds a long id on its way through, which is no edit.
    return old if new != old and new == _through_javascript(old) else new


def _through_javascript(value: Any) -> Any:
    def rounded(digits: str) -> int:
        return int(Decimal(repr(float(digits)))) if len(digits) < _MOST_DIGITS else int(digits)

    return json.loads(json.dumps(value), parse_int=rounded)
