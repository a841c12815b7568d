"""Calls that take their time: `wait`, and a repeated read whose policy has `poll`."""

import re
import time
from collections.abc import Callable
from itertools import takewhile

from ledger.ledger import Ledger
from state.actions import Action, ActionStatus, Result
from state.config.rules import Poll
from state.i18n import join, msg
from tools.builtin.wait import Wait
from tools.execution.result_filter import as_text, filter_result, plain, structured
from tools.execution.waiter import Waiter
from tools.policy.cel import ExpressionError, holds
from tools.policy.rate_limit import seconds_between_calls
from tools.toolbox import ToolEntry

UNFINISHED = "It has not finished. To wait for it, make the same call again."
UNCHANGED = "To wait until this changes, make the same call again."
TIMED_OUT = "It was polled for {:g} seconds, which is the limit. Do not call again: tell the user how it stands."
_TIME_OF_DAY = re.compile(r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?")
_EPOCH = re.compile(r'(?:time(?:stamp)?|_at|At|now|"ts)": ?1\d{9}[\d.]*')


def without_timestamps(text: str) -> str:
    """So that a result which differs only in when it was made counts as the same."""
    return _EPOCH.sub("", _TIME_OF_DAY.sub("", text))


def call_patiently(
    ledger: Ledger, action: Action, entry: ToolEntry, call: Callable[[], Result], waiter: Waiter
) -> Result:
    """Times count from what the ledger holds, so a run that is resumed waits only for what is left."""
    if isinstance(entry.tool, Wait):
        seconds = min(action.call.change["seconds"], entry.policy.timeout)
        if cause := waiter.sleep_until((action.started_at or 0) + seconds):
            return Result.failure(join(" ", [msg("The wait was cut short."), cause]))
    if entry.policy.poll is None or entry.tool.is_stub:
        return call()
    return _poll(action, _same_reads_before(ledger, action), entry, entry.policy.poll, call, waiter)


def _poll(
    action: Action, earlier: list[Action], entry: ToolEntry, poll: Poll, call: Callable[[], Result], waiter: Waiter
) -> Result:
    """The first call answers at once, since the user may only want to know how things stand."""
    every = max(poll.every, seconds_between_calls(entry.policy.rate_limit))
    end = (earlier[-1].started_at or 0) + poll.limit if earlier else 0
    while (result := call()).status == "ok":
        try:
            if _is_over(result, action, earlier, entry, poll):
                break
        except ExpressionError as error:
            return _with_hint(result, f"It cannot be polled, since the desk's poll.until fails on this: {error}.")
        if not earlier:
            return _with_hint(result, UNFINISHED if poll.until else UNCHANGED)
        if time.time() >= end:
            return _with_hint(result, TIMED_OUT.format(poll.limit))
        if cause := waiter.sleep_until(min(time.time() + every, end)):
            return _with_hint(result, f"It has not finished. {cause}")
    return result


def _is_over(result: Result, action: Action, earlier: list[Action], entry: ToolEntry, poll: Poll) -> bool:
    if poll.until:
        return holds(poll.until, {"result": structured(plain(result.data)), "args": action.call.args})
    if not earlier or (last := earlier[0].result) is None:
        return False
    now = filter_result(result, entry.policy)
    return without_timestamps(as_text(now.data)) != without_timestamps(as_text(last.data))


def _same_reads_before(ledger: Ledger, action: Action) -> list[Action]:
    """Latest first. A write or a person's answer starts the poll afresh, as when a build is run again."""
    done = reversed(ledger.actions.of_run(action.run, ActionStatus.DONE))
    since = takewhile(lambda each: not each.writes and each.kind == "approval", done)
    return [each for each in since if each.signature == action.signature]


def _with_hint(result: Result, hint: str) -> Result:
    return result.model_copy(update={"hint": " ".join(filter(None, (result.hint, hint)))})
