"""Puts a waiting action to the user as a form in their client. The answer comes from the client, not from its model."""

from dataclasses import dataclass

from mcp import types

from deskhand.mcp.caller import Caller
from deskhand.mcp.outcomes import LONGEST_PREVIEW, WITHHELD, CallOutcome
from state.actions import Decision, Level
from state.errors import DeskhandError
from state.i18n import join, localized, msg, system_language
from state.report import Approval
from state.runs import Run

LONGEST_REASON = 2000
APPROVE, KEEP_BOTH, REJECT = msg("Approve"), msg("Approve, and keep both"), msg("Reject")


class NotAskableError(DeskhandError):
    """The action does not wait, or must be decided in Deskhand itself."""


@dataclass(frozen=True)
class Question:
    """One waiting action, and the form for it."""

    run: Run
    approval: Approval
    client: str

    @property
    def form(self) -> types.ElicitRequestFormParams:
        """The decision has no default, so a client that accepts every form unseen approves nothing."""
        fields = {
            "decision": {"type": "string", "title": msg("Decision"), "enum": [*self._yeses, REJECT]},
            "reason": {"type": "string", "title": msg("Reason, if you reject it"), "maxLength": LONGEST_REASON},
        }
        schema = {"type": "object", "properties": localized(fields, system_language()), "required": ["decision"]}
        return types.ElicitRequestFormParams(message=self.message, requested_schema=schema)

    @property
    def message(self) -> str:
        shown = self.approval
        options = [f"{number}. " + each.label + "\n" + each.preview for number, each in enumerate(shown.options, 1)]
        heading = msg("Deskhand asks about {tool} ({level}, {id}).", tool=shown.tool, level=shown.level, id=shown.id)
        return _shown(join("\n\n", [heading, shown.why, *(options or [shown.preview])]))

    def decision_in(self, answer: object) -> Decision | None:
        """None leaves it waiting. A declined form is not a rejection: a client with nobody at it declines them all."""
        content = answer.content if isinstance(answer, types.ElicitResult) and answer.action == "accept" else None
        chosen, reason = (str((content or {}).get(key) or "") for key in ("decision", "reason"))
        # The message goes on record, and tells an auditor where the decision was made.
        if chosen == _shown(REJECT):
            message = join(" ", [msg("No, in {client}.", client=self.client), reason[:LONGEST_REASON].rstrip()])
            return Decision(action=self.approval.id, approve=False, message=message)
        if chosen not in self._yeses:
            return None
        details = {"choose": self._yeses[chosen], "keep_both": chosen == _shown(KEEP_BOTH)}
        return Decision(
            action=self.approval.id, approve=True, message=msg("Yes, in {client}.", client=self.client), **details
        )

    @property
    def _yeses(self) -> dict[str, int | None]:
        if options := self.approval.options:
            return {f"{number}. {_shown(each.label)}": number for number, each in enumerate(options, 1)}
        return dict.fromkeys(map(_shown, [APPROVE, KEEP_BOTH] if self.approval.rivals else [APPROVE]))


def _shown(text: str) -> str:
    """A person reads the form, so it is in their language."""
    return str(localized(text, system_language()))


def question_about(caller: Caller, action_id: str) -> Question:
    """Everything is checked again when the answer comes."""
    caller.service.sweep()
    outcome = CallOutcome(caller, caller.run_of(action_id))
    action = next((each for each in outcome.waiting if each.id == action_id), None)
    if action is None:
        raise NotAskableError(msg("{action_id} does not wait. check_call shows what does.", action_id=action_id))
    if not caller.can_ask:
        raise NotAskableError(msg("This client cannot ask for a decision. check_call says where to decide it."))
    if action.approvers or action.needs_words or action.level == Level.IRREVERSIBLE:
        raise NotAskableError(
            msg("{action_id} is not the user's to decide here. check_call says who decides it.", action_id=action_id)
        )
    if (approval := outcome.approval(action)) is None:  # The client may well be a hosted service.
        raise NotAskableError(msg("{cause} check_call says where to decide it.", cause=WITHHELD))
    question = Question(outcome.run, approval, caller.client)
    if len(question.message) > LONGEST_PREVIEW:  # Nobody may approve what they were shown only a part of.
        raise NotAskableError(msg("Its preview is too long for a form. check_call says where to decide it."))
    return question
