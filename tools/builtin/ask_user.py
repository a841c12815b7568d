"""The `ask_user` tool. Its question pauses the run like an approval."""

from typing import Any

from pydantic import Field

from state.actions import Result
from state.i18n import LocalizableStr, msg
from tools.contract import Args, Attempt, Prepared, TypedTool


class AskUserArgs(Args):
    """The arguments of `ask_user`."""

    question: LocalizableStr = Field(min_length=1, description="One short question, in the user's language.")
    details: LocalizableStr = Field(default="", description="What the user needs to see in order to answer.")
    yes_or_no: bool = False


class AskUser(TypedTool[AskUserArgs]):
    """Asks the user a question and returns the answer."""

    name = "ask_user"
    description = (
        "Ask the user for something that only they know, and wait for the answer. "
        "Do not use it to ask for permission: a call that needs approval is shown to them anyway."
    )
    args = AskUserArgs
    internal = True
    asks = "question"

    def prepare(self, args: AskUserArgs) -> Prepared:
        return Prepared(change=None, preview=args.details or args.question, caution=args.question)

    def run(self, change: Any, attempt: Attempt) -> Result:
        answer = attempt.message or msg("Yes.")
        return Result(data={"answer": answer}, summary=msg("The user answered: {answer}", answer=answer))
