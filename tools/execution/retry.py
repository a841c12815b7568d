"""Calls `Tool.run` with a time-out, and with retries where they are safe. Nothing else calls it."""

import time
from concurrent.futures import Future
from typing import Any

from state.actions import Level, Result
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import Attempt, OutcomeUnknownError, TransientError, UnclearAnswerError
from tools.execution.result_filter import error_in, plain, structured
from tools.execution.threads import in_background
from tools.policy.cel import ExpressionError, holds
from tools.toolbox import ToolEntry


class StillRunningError(OutcomeUnknownError):
    """The call timed out, and its thread is still at work."""

    def __init__(self, message: str, outcome: Future[Result]) -> None:
        super().__init__(message)
        self.outcome = outcome


def call_tool(entry: ToolEntry, change: Any, attempt: Attempt) -> Result:
    cut_off: OutcomeUnknownError | None = None
    waits = iter(entry.policy.retry_waits if entry.may_repeat else ())
    while True:
        try:
            result = _call_once(entry, change, attempt)
        except DeskhandError as error:
            # One attempt that may have got through leaves the outcome open, however the later ones fail.
            if isinstance(error, OutcomeUnknownError) and entry.policy.level != Level.READ:
                cut_off = error if cut_off is None or isinstance(cut_off, UnclearAnswerError) else cut_off
            wait = next(waits, None)
            if not isinstance(error, TransientError) or wait is None or error.retry_after > attempt.timeout:
                raise (cut_off or error) from None
            time.sleep(max(wait, error.retry_after))
        else:
            if cut_off and result.status != "ok":
                raise cut_off
            return result


def _call_once(entry: ToolEntry, change: Any, attempt: Attempt) -> Result:
    def call() -> Result:
        return _checked(entry, entry.tool.run(change, attempt))

    if not entry.tool.timed:
        return call()
    outcome = in_background(call)
    try:
        outcome.exception(attempt.timeout)
    except TimeoutError:
        raise StillRunningError(
            msg("{name} timed out after {timeout:g} s.", name=entry.tool.name, timeout=attempt.timeout), outcome
        ) from None
    return outcome.result()


def _checked(entry: ToolEntry, result: Result) -> Result:
    """Some systems answer HTTP 200 with an error in the body."""
    if entry.policy.success is None or result.status != "ok":
        return result
    data = structured(plain(result.data))
    try:
        if holds(entry.policy.success, {"result": data}):
            return result
    except ExpressionError as error:
        raise UnclearAnswerError(
            msg("The answer of {name} could not be read ({error}).", name=entry.tool.name, error=error)
        ) from error
    return Result.failure(msg("{name} failed: {cause}", name=entry.tool.name, cause=error_in(data, entry.policy)))
