"""Answers one tool call. Whatever may change something goes through the run service, on the queue of turns."""

import asyncio
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from anyio import to_thread

from deskhand.mcp.caller import Caller
from deskhand.mcp.elicitation import NotAskableError, Question, question_about
from deskhand.mcp.outcomes import CallOutcome, latest_calls, still_running
from deskhand.mcp.own_tools import AskForDecision, CheckCall, PreviewCall, UndoCall
from deskhand.mcp.tool_list import own_tool_names
from deskhand.mcp.undo import undo_call
from deskhand.server.queue import TurnQueue
from nodes.client_call import as_goal
from nodes.run.start import LONGEST_GOAL
from provider.messages import Json
from state.actions import Arguments, Call
from state.config.secrets import redact
from state.errors import UsageError
from state.i18n import msg
from state.runs import Request, new_run_id
from state.text.plain_json import check_plain

PATIENCE_SECONDS = 45  # Clients commonly give up after a minute, and the model would then call again.
_TOOL_NAME = re.compile(r"[^\s{]{1,200}")
T = TypeVar("T")


class Calls:
    """One caller's calls."""

    def __init__(self, caller: Caller, queue: TurnQueue) -> None:
        self._caller = caller
        self._queue = queue

    async def answer(self, name: str, args: Arguments) -> Json | Question:
        """A Question is for the user. Their answer goes to `decide`."""
        caller = self._caller
        own = name if name in own_tool_names(caller.service.settings.desk(caller.desk)) else None
        match own:
            case PreviewCall.name:
                asked = PreviewCall().validate(args)
                return await self._call(Call(tool=asked.tool, args=asked.arguments), dry_run=True)
            case CheckCall.name:
                call = CheckCall().validate(args).id
                return await to_thread.run_sync(partial(self._check, call) if call else partial(latest_calls, caller))
            case UndoCall.name:
                call = UndoCall().validate(args).id
                thread = (await to_thread.run_sync(caller.run_of, call)).thread
                return await asyncio.wrap_future(
                    self._queue.submit(caller.user, thread, lambda: undo_call(caller, call))
                )
            case AskForDecision.name:
                return await to_thread.run_sync(question_about, caller, AskForDecision().validate(args).id)
        return await self._call(Call(tool=name, args=args))

    async def decide(self, action: str, answer: object) -> Json:
        """If the action was decided elsewhere meanwhile, that stands, and the model is told how it went."""
        caller, recorded = self._caller, threading.Event()
        run = await to_thread.run_sync(caller.run_of, action)

        def work() -> Json:
            with suppress(NotAskableError):
                if decision := question_about(caller, action).decision_in(answer):
                    recorded.set()
                    caller.service.decide(caller.person, [decision])
            return self._check(run.id)

        return await self._patiently(work, run.thread, recorded) or still_running(run.id)

    async def _call(self, call: Call, dry_run: bool = False) -> Json | Question:
        caller, run, recorded = self._caller, new_run_id(), threading.Event()
        request = Request(goal=_checked_goal(call), desk=caller.desk, client=caller.client, dry_run=dry_run)
        thread = caller.thread

        def work() -> Json | Question:
            caller.service.start(caller.person, request, thread, lambda _: recorded.set(), run)
            outcome = CallOutcome(caller, caller.run_of(run))
            # A playbook may leave hundreds waiting. The model asks about those one by one, if the user wants.
            for action in (each for each in outcome.waiting if caller.can_ask and not each.series):
                with suppress(NotAskableError):
                    return question_about(caller, action.id)
            return outcome.as_json()

        return await self._patiently(work, thread, recorded) or still_running(run)

    def _check(self, call: str) -> Json:
        self._caller.service.sweep()
        return CallOutcome(self._caller, self._caller.run_of(call)).as_json()

    async def _patiently(self, work: Callable[[], T], thread: str, recorded: threading.Event) -> T | None:
        """None if it takes long, once there is a record to look up. The work goes on even if the client leaves."""
        outcome = asyncio.wrap_future(self._queue.submit(self._caller.user, thread, work))
        await asyncio.wait([outcome], timeout=PATIENCE_SECONDS)
        while not (outcome.done() or recorded.is_set()):
            await asyncio.wait([outcome], timeout=1)
        return outcome.result() if outcome.done() else None


def _checked_goal(call: Call) -> str:
    if not _TOOL_NAME.fullmatch(call.tool):
        raise UsageError(msg("That is not the name of a tool."))
    try:
        check_plain(call.args)
    except ValueError as error:
        raise UsageError(msg("The arguments cannot be stored: {error}.", error=error)) from error
    goal = as_goal(call)
    if len(goal) > LONGEST_GOAL:
        raise UsageError(
            msg("The call has {count:,} characters, and the limit is {limit:,}.", count=len(goal), limit=LONGEST_GOAL)
        )
    if redact(goal) != goal:  # It would be stored without the key, and so run as another call than was made.
        raise UsageError(msg("The arguments hold a key or a token. Leave it out: a desk's sources have their own."))
    return goal
