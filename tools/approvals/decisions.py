"""Records what people decide. A decision names one action and counts once; waking the graph comes after."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ledger.ledger import Ledger
from state.actions import Action, Call, Decision, Level, action_id
from state.actions import ActionStatus as Status
from state.config.secrets import redact
from state.errors import UsageError
from state.i18n import msg
from state.runs import Person, Run
from state.text.plain_json import check_plain
from tools.approvals.choose_rival import choose_among_rivals
from tools.approvals.double_clicks import check_is_repeat
from tools.approvals.expiry import close_expired
from tools.approvals.handovers import after_decision, to_latest_message
from tools.gate import Gate, Proposal
from tools.policy.permissions import check_may_decide, may_decide
from tools.toolbox import Toolbox


class _Edit(NamedTuple):
    call: Call
    successor: Action | None  # None if the action no longer waits.


class DecisionRecorder:
    """Checks people's approvals, rejections and edits, and writes them to the ledger."""

    def __init__(self, ledger: Ledger, toolbox_for: Callable[[Run], Toolbox]) -> None:
        self._ledger = ledger
        self._toolbox_for = toolbox_for

    def record(self, person: Person, decisions: Sequence[Decision]) -> list[Action]:
        """All of them or, if one is refused, none. Returns the actions as they now stand."""
        close_expired(self._ledger)
        decisions = [to_latest_message(self._ledger, person, each) for each in decisions]
        # Preparing an edit reads files or calls a model, so it stays outside the transaction.
        checked = [(each, self._checked(person, each, alone=len(decisions) == 1)) for each in decisions]
        with self._ledger.transaction():
            actions, now = self._ledger.actions, time.time()
            before = actions.by_id([each.action for each in decisions]).values()
            waiting = {action.id for action in before if action.status == Status.WAITING}
            decided = [self._apply(person, each, edit, now) for each, edit in checked]
            pairs = zip(decisions, decided, strict=True)
            yeses = [(each, action) for each, action in pairs if each.approve and each.action in waiting]
            choose_among_rivals(self._ledger, person, yeses)
            return decided

    def _checked(self, person: Person, decision: Decision, alone: bool) -> _Edit | None:
        """Refuse a decision that cannot count. For an edit, returns what would replace the old action."""
        action = self._ledger.actions.get(decision.action)
        run = self._ledger.runs.get(action.run)
        check_may_decide(person, action, run, decision.approve)
        if not decision.approve:
            return None
        if action.needs_words and action.status == Status.WAITING and not decision.message.strip():
            raise UsageError(
                msg("{action} needs an answer. Give it with --answer TEXT, or reject it.", action=action.id)
            )
        if action.level == Level.IRREVERSIBLE and not alone:
            raise UsageError(msg("{action} is L4, so it must be approved by itself.", action=action.id))
        if decision.choose is not None and not 1 <= decision.choose <= len(action.options):
            raise UsageError(
                msg(
                    "{action} has no option {number}. It has {count}.",
                    action=action.id,
                    number=decision.choose,
                    count=len(action.options),
                )
            )
        if not decision.edit or not (action.status == Status.WAITING or action.edited_away):
            return None
        try:
            check_plain(decision.edit)
        except ValueError as error:
            raise UsageError(
                msg("The edit cannot be stored ({error}), and {action} still waits.", error=error, action=action.id)
            ) from error
        chosen, toolbox = action.options[decision.index], self._toolbox_for(run)
        edited = Call(tool=chosen.tool, args=toolbox.get(chosen.tool).tool.edited(chosen.args, decision.edit))
        if action.edited_away:
            return _Edit(edited, None)
        proposal = Proposal([edited], review=msg("A person edited it."), reviewers=action.approvers)
        # Earlier yeses were for other arguments, so those who gave them are asked again. The editor's own counts.
        passed = [action.approvers] if action.passed else []
        successor = Gate(toolbox).repropose(action, proposal, passed)
        if self._ledger.actions.get(action.id).status != Status.WAITING:
            return _Edit(edited, None)  # Someone decided meanwhile, and the gate may have counted their call too.
        if successor.status != Status.WAITING:
            raise UsageError(
                msg("The edit was refused, and {action} still waits. {why}", action=action.id, why=successor.why)
            )
        if not passed:
            check_may_decide(person, successor, run, approving=True)
        return _Edit(edited, successor)

    def _apply(self, person: Person, decision: Decision, edit: _Edit | None, now: float) -> Action:
        actions = self._ledger.actions
        action = actions.get(decision.action)
        run = self._ledger.runs.get(action.run)
        if action.status != Status.WAITING:
            return self._repeated(action, decision, edit)
        successor = edit.successor if edit else None
        signed: dict[str, Any] = {"by": person.name, "decided_by": person.name, "decided_at": now}
        if successor:
            position = actions.next_position(run.id, action.step)
            place = {"id": action_id(run.id, action.step, position), "position": position}
            successor = successor.model_copy(update=place)
            actions.move(
                run,
                action,
                Status.SUPERSEDED,
                remark=msg("Edited as {action}.", action=successor.id),
                edited_away=True,
                **signed,
            )
            actions.add(run, [successor])
            if not may_decide(person, successor, run):
                return successor
            action = successor
        refusal = Status.REJECTED if may_decide(person, action, run) else Status.WITHDRAWN
        to = Status.APPROVED if decision.approve else refusal
        chosen = decision.index if decision.approve and not successor else 0
        decided = actions.move(run, action, to, remark=redact(decision.message), chosen=chosen, **signed)
        if decided and decided.kind == "handover":
            after_decision(self._ledger, person, decided)
        return decided or self._repeated(actions.get(action.id), decision, None)

    def _repeated(self, action: Action, decision: Decision, edit: _Edit | None) -> Action:
        check_is_repeat(self._ledger, action, decision, edit.call if edit else None)
        return action
