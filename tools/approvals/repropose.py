"""Replaces an action that cannot run as it is with a new one, which passes the gate again."""

from collections.abc import Sequence

from state.actions import Action, Call, Stage
from state.actions import ActionStatus as Status
from state.i18n import join, msg
from tools.approvals.cautions import CHECK_FIRST
from tools.gate import Gate, Proposal
from tools.policy.cel import ExpressionError, values_of
from tools.policy.permissions import checkers_of
from tools.toolbox import Toolbox


class Reproposer:
    """Makes the action that follows another after a change, an approval stage, an outage or an unknown outcome."""

    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self._run = toolbox.context.run
        self._ledger = toolbox.context.ledger

    def carried_over(self, action: Action, conflict: str) -> Action | None:
        """A yes passes to the call prepared afresh, if only its bookkeeping differs, such as the links to repair."""
        if action.decided_by is None:
            return None
        proposal = Proposal([action.call], action.why or conflict, reviewers=action.approvers)
        successor = Gate(self._toolbox).repropose(action, proposal, action.passed)
        if (successor.status, successor.approvers) != (Status.WAITING, action.approvers):
            return None
        if not self._toolbox.get(action.call.tool).tool.is_as_agreed(action.call.change, successor.call.change):
            return None
        actions, signed = self._ledger.actions, action.model_dump(include={"decided_by", "decided_at"})
        with self._ledger.transaction():
            remark = msg("Carried out as {action}, since {conflict}.", action=successor.id, conflict=conflict)
            if not actions.move(self._run, action, Status.SUPERSEDED, remark=remark):
                return None
            actions.add(self._run, [successor])
            remark = join(" ", [msg("As decided for {action}.", action=action.id), action.remark.rstrip()])
            return actions.move(self._run, successor, Status.APPROVED, by=action.decided_by, remark=remark, **signed)

    def after_change(self, action: Action, conflict: str) -> Action | None:
        """What was seen no longer holds, so no yes does. A person who decided it decides again."""
        review = msg("It changed after you decided: {conflict}.", conflict=conflict) if action.decided_by else None
        others = [option for option in action.options if option is not action.call]
        successor = Gate(self._toolbox).repropose(action, Proposal([action.call, *others], review))
        if action.series and not action.decided_by and successor.status == Status.WAITING:
            # Its playbook was sure of it, and so offered no other choice. It must judge the file anew.
            self._ledger.actions.move(self._run, action, Status.SUPERSEDED, remark=conflict)
            return None
        return self._replace(action, Status.SUPERSEDED, conflict, successor)

    def with_better_guess(self, action: Action, proposal: Proposal) -> Action | None:
        """Other options for an action that still waits. It has a new id, so no decision on the old one can reach it."""
        successor = Gate(self._toolbox).repropose(action, proposal)
        if successor.status != Status.WAITING:
            return None
        return self._replace(action, Status.SUPERSEDED, msg("It goes on as {action}.", action=successor.id), successor)

    def next_stage(self, action: Action, given: Sequence[Stage]) -> None:
        """It needs another yes: the user's came first, or the data or the policy has changed."""
        successor = Gate(self._toolbox).repropose(action, Proposal([action.call]), given)
        if successor.kind == "outage":
            self.after_outage(action, successor.why, given)
        elif successor.status == Status.DENIED:
            self._ledger.actions.move(self._run, action, Status.DENIED, remark=successor.why)
        else:
            self._replace(action, Status.SUPERSEDED, msg("It goes on as {action}.", action=successor.id), successor)

    def after_unknown(self, action: Action, cause: str, given: Sequence[Stage]) -> None:
        cause = join(" ", [cause, msg("It is not known whether {tool} took effect.", tool=action.call.tool)])
        review = join(" ", [cause, CHECK_FIRST])
        gate, checkers = Gate(self._toolbox), checkers_of(action, self._toolbox.desk)
        successor = gate.repropose(action, Proposal([action.call], review, reviewers=checkers), given)
        if successor.status == Status.DENIED:  # The system is down, or the call's own effect now breaks a rule.
            successor = gate.unjudged(action, why=review, approvers=checkers, passed=list(given))
        closed = Status.UNKNOWN if action.status == Status.STARTED else Status.SUPERSEDED
        self._replace(action, closed, cause, successor.model_copy(update={"kind": "retry"}))

    def after_outage(self, action: Action, cause: str, given: Sequence[Stage]) -> None:
        """It was approved and cannot run now. It keeps its yeses, and waits for someone to try it again."""
        self._replace(action, Status.SUPERSEDED, msg("It could not run."), self._for_later(action, cause, given))

    def ask_again(self, action: Action, warning: str) -> None:
        """The last approver did not know this, and so decides again. Earlier yeses stand."""
        why = join(" ", [warning, msg("Approve again if it should still be done.")])
        self._replace(action, Status.SUPERSEDED, warning, Gate(self._toolbox).unjudged(action, why=why))

    def after_failure(self, action: Action, cause: str, given: Sequence[Stage]) -> Action | None:
        """What follows a call that had no effect because its system is down."""
        entry = self._toolbox.entries.get(action.call.tool)
        is_approved_write = action.writes and given and not action.scope  # A busy file is no outage.
        if is_approved_write and entry and not entry.policy.fallback and self._toolbox.desk.handover:
            successor = self._for_later(action, cause, given)
            if entry.tool.may_stop_midway and not entry.may_repeat:
                why = msg("{tool} could not connect, and may have done part of its work before.", tool=action.call.tool)
                return successor.model_copy(update={"kind": "retry", "why": join(" ", [why, CHECK_FIRST])})
            return successor
        return self._fallback(action)

    def _for_later(self, action: Action, cause: str, given: Sequence[Stage]) -> Action:
        return Gate(self._toolbox).unjudged(
            action,
            kind="outage",
            why=msg(
                "{tool} was approved but could not run. Approve to try again, or reject to drop it.",
                tool=action.call.tool,
            ),
            staff_note=cause,  # It may name the company's systems.
            approvers=checkers_of(action, self._toolbox.desk),
            passed=list(given),
        )

    def _fallback(self, action: Action) -> Action | None:
        """The configured fallback for a call whose system is down. A fallback has none of its own."""
        entry = self._toolbox.entries.get(action.call.tool)
        fallback = entry and entry.policy.fallback
        if (
            not fallback
            or not fallback.tool
            or any(each.status == Status.FAILED for each in self._ledger.actions.predecessors(action))
        ):
            return None
        try:
            variables = self._toolbox.identity | {"args": action.call.values}
            args = action.call.args if fallback.args is None else values_of(fallback.args, variables)
        except ExpressionError:
            return None
        return Gate(self._toolbox).repropose(action, Proposal([Call(tool=fallback.tool, args=args)]))

    def _replace(self, action: Action, to: Status, remark: str, successor: Action) -> Action | None:
        with self._ledger.transaction():
            if self._ledger.actions.move(self._run, action, to, remark=remark) and successor.status != Status.DENIED:
                return Gate(self._toolbox).record([successor])[0]
        return None
