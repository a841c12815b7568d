"""The `wait` tool. The executor does the waiting, since it knows the run's budget and sees it cancelled."""

from typing import Any

from pydantic import Field

from state.actions import WAIT, Result
from state.i18n import msg
from tools.contract import Args, Attempt, TypedTool


class WaitArgs(Args):
    """The arguments of `wait`."""

    seconds: float = Field(gt=0, allow_inf_nan=False)


class Wait(TypedTool[WaitArgs]):
    """Lets time pass between two reads."""

    name = WAIT
    args = WaitArgs
    idempotent = True
    timed = False

    def __init__(self, longest: float) -> None:
        self.description = f"Wait up to {longest:g} seconds, before you check again on something that is under way."

    def run(self, change: Any, attempt: Attempt) -> Result:
        return Result(data=msg("Waited {seconds:g} seconds.", seconds=min(change["seconds"], attempt.timeout)))
