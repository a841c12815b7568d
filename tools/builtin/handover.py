"""The `hand_over` tool."""

from typing import Any

from pydantic import Field

from state.actions import HAND_OVER, RAN, Result
from state.config.rules import Handover
from state.i18n import LocalizableStr, join, msg
from state.report import Receipt
from state.runs import OWNER
from state.status_names import status_name
from tools.contract import Args, Attempt, Context, InvalidCallError, Prepared, TypedTool

MOST_RUNS = 6
MOST_RECEIPTS = 20


class HandOverArgs(Args):
    """The arguments of `hand_over`."""

    reason: LocalizableStr = Field(description="For the staff: why, and what you found.")
    message: str = Field(default="", description="For the user while they wait, in their language.")


class HandOver(TypedTool[HandOverArgs]):
    """Hands the conversation to staff, with a briefing on what has happened."""

    name = HAND_OVER
    description = "Pass the conversation to a person. Use it if the user asks for one, or if you are unsure."
    args = HandOverArgs
    internal = True
    asks = "handover"

    def __init__(self, context: Context) -> None:
        self._context = context
        self._configured = context.settings.desk(context.run.desk).handover
        self.offered = self._configured is not None
        self.terms = self._configured or Handover(roles=[OWNER])

    def prepare(self, args: HandOverArgs) -> Prepared:
        # The owner can take over a thread at any desk.
        if not self._configured and not self._context.ledger.threads.holder(self._context.run.thread):
            raise InvalidCallError(
                msg("The {desk} desk has no tool {name}.", desk=self._context.run.desk, name=self.name)
            )
        message = args.message or self.terms.message
        return Prepared(change=None, preview=message, caution=message, staff_note=self._briefing(args.reason))

    def run(self, change: Any, attempt: Attempt) -> Result:
        return Result(
            data={"staff_answer": attempt.message}, summary=msg("Staff answered: {message}", message=attempt.message)
        )

    def _briefing(self, reason: str) -> str:
        ledger, run = self._context.ledger, self._context.run
        lines, receipts = [], []
        latest = ledger.runs.latest(thread=run.thread, limit=MOST_RUNS)
        for each in (each for each in reversed(latest) if each.desk == run.desk):  # Staff belong to one desk.
            files = ", ".join(file.name for file in ledger.attachments.of_run(each.top_run or each.id))
            lines += [
                each.goal and each.user + ": " + each.goal,
                files and msg("Attached: {files}", files=files),
                each.answer and msg("Answer: {answer}", answer=each.answer),
            ]
            receipts += [Receipt.of(action) for action in ledger.actions.of_family(each, *RAN) if not action.internal]
        findings = [msg("Findings and receipts:") if receipts else msg("No tool has run.")]
        findings += [
            f"- {r.tool} {r.args} " + status_name(r.outcome) + ": " + r.summary for r in receipts[-MOST_RECEIPTS:]
        ]
        return join("\n\n", [msg("Why: {reason}", reason=reason), join("\n", lines), join("\n", findings)])
