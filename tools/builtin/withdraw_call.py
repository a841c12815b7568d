"""The `withdraw_call` tool."""

from typing import Any

from pydantic import Field

from state.actions import UNSTARTED, WITHDRAW, Action, Result
from state.actions import ActionStatus as Status
from state.errors import DeskhandError
from state.i18n import join, msg
from state.runs import Run
from state.status_names import status_name
from tools.approvals.withdrawal import withdraw
from tools.contract import Args, Attempt, Context, Prepared, TypedTool
from tools.execution.call_order import chains_of


class WithdrawCallArgs(Args):
    """The arguments of `withdraw_call`."""

    id: str = Field(description="The id that it waits as.")


class WithdrawCall(TypedTool[WithdrawCallArgs]):
    """Takes back a waiting call that the model made for an earlier message."""

    name = WITHDRAW
    description = "Cancel a call of yours that still waits for a decision, if the user has changed their mind."
    args = WithdrawCallArgs
    internal = True
    timed = False

    def __init__(self, context: Context) -> None:
        self._run, self._ledger = context.run, context.ledger
        self.offered = bool(self._own())

    def parameters(self) -> dict[str, Any]:
        schema = super().parameters()
        schema["properties"]["id"]["enum"] = [each.id for each in self._own()]
        return schema

    def prepare(self, args: WithdrawCallArgs) -> Prepared:
        if self._run.dry_run:
            raise DeskhandError(msg("This is a dry run, so nothing can be withdrawn."))
        return super().prepare(args)

    def run(self, change: Any, attempt: Attempt) -> Result:
        with self._ledger.transaction():
            action = self._as_it_stands(change["id"])
            own = [each.id for each in self._own()]
            if action and action.id in own:
                withdraw(self._ledger, action, msg("The assistant withdrew it."))
            elif action is None or action.status != Status.WITHDRAWN:
                refusal = [msg("{action} cannot be withdrawn.", action=change["id"])]
                if action and action.status not in UNSTARTED:
                    refusal.append(msg("It is {status}.", status=status_name(action.status)))
                others = (
                    msg("You can withdraw {actions}.", actions=", ".join(own))
                    if own
                    else msg("No call of yours can be withdrawn.")
                )
                raise DeskhandError(join(" ", [*refusal, others]))
        summary = msg("Withdrew {action}, so {tool} will not run.", action=action.id, tool=action.call.tool)
        return Result(data=summary, summary=summary)

    def _as_it_stands(self, action_id: str) -> Action | None:
        """The call may have gone on to another approver since the model saw its id."""
        for named in self._ledger.actions.by_id([action_id]).values():
            if self._ledger.runs.get(named.run).thread == self._run.thread:
                chains = chains_of(self._ledger.actions.of_step(named.run, named.step))
                return next(chain[-1] for chain in chains if named in chain)
        return None

    def _own(self) -> list[Action]:
        """What this desk's model proposed for earlier messages. A hand-over or a check is for staff to close."""
        unstarted = [] if self._run.job or self._run.dry_run else self._ledger.actions.unstarted_on(self._run.thread)
        return [
            each
            for each in unstarted
            if each.kind not in ("retry", "handover") and self._made(self._ledger.runs.get(each.run))
        ]

    def _made(self, run: Run) -> bool:
        return run.id != self._run.id and run.desk == self._run.desk and not run.job
