"""Runs the actions that the ledger allows, each at most once."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from ledger.ledger import Ledger
from state.actions import OPEN, RUNNABLE, UNSTARTED, WAIT, Action, Result, Stage
from state.actions import ActionStatus as Status
from state.config.desks import ToolPolicy
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import msg
from state.progress import progress_listener
from state.report import Receipt
from state.runs import Run
from state.tracing import tool_span
from tools.approvals.cautions import acts_elsewhere, reason_to_ask_again
from tools.approvals.expiry import EXPIRED
from tools.approvals.repropose import Reproposer
from tools.builtin.delegate import Delegate
from tools.contract import Attempt, OutcomeUnknownError, TryAgainError, UnclearAnswerError
from tools.execution.call_order import cancel_dependants, is_held_up
from tools.execution.polling import call_patiently
from tools.execution.recovery import toolbox_for_change
from tools.execution.result_filter import filter_result
from tools.execution.retry import StillRunningError, call_tool
from tools.execution.threads import in_parallel
from tools.execution.timed_out_calls import attempt_key, is_still_running, succeeded_late, watch_timed_out_call
from tools.execution.waiter import Waiter
from tools.gate import Gate
from tools.policy.lookups import settled
from tools.policy.permissions import check_may_ask_now, may_decide
from tools.policy.rate_limit import over_rate_limit
from tools.policy.rules import PolicyUncheckedError, rule_on
from tools.toolbox import Toolbox, ToolEntry

ToolboxFor = Callable[[Run], Toolbox]


@contextmanager
def holding(scope: str | None, ledger: Ledger, toolbox_for: ToolboxFor) -> Iterator[None]:
    """Take a scope's lock, and first finish any change that a dead process left open in it."""
    if scope is None:
        yield
        return
    with ledger.locks.hold("scope", scope):
        for orphan in ledger.actions.started_in(scope):
            run = ledger.runs.get(orphan.run)
            Executor(run, ledger, partial(toolbox_for_change, orphan, ledger=ledger, toolbox_for=toolbox_for)).recover(
                orphan
            )
        yield


def _finish_in_moved_libraries(ledger: Ledger, toolbox_for: ToolboxFor) -> None:
    """Their open changes are under a path that no later run locks. Call it with no scope held."""
    for scope in {action.scope for action in ledger.actions.with_status(Status.STARTED)}:
        if scope and not Path(scope).is_dir():
            with suppress(DeskhandError), holding(scope, ledger, toolbox_for):  # It may only be unplugged.
                pass


def _is_ordered(action: Action) -> bool:
    return action.writes or action.call.tool == WAIT


class Executor:
    """Runs a run's approved actions and records their results.

    It checks each again first, and recovers those that a crash cut off.
    """

    def __init__(self, run: Run, ledger: Ledger, toolbox_for: ToolboxFor, waiter: Waiter | None = None) -> None:
        """Without a `waiter`, no call waits or polls."""
        self._run = run
        self._waiter = waiter
        self._ledger = ledger
        self._toolbox_for = toolbox_for
        self._toolbox = toolbox_for(run)
        self._reproposer = Reproposer(self._toolbox)
        self._finished: list[Action] = []

    def run_allowed(self) -> list[Action]:
        """Returns the calls that ended.

        Reads that stand side by side run together. Everything else runs in order, and none past one that waits.
        """
        # A playbook may have thousands that wait, and none of them depends on another.
        pending = self._ledger.actions.of_run(self._run.id, *(RUNNABLE if self._run.job else OPEN))
        allowed = [action for action in pending if action.status in RUNNABLE]
        finished = 0
        for (scope, in_order), group in groupby(allowed, key=lambda action: (action.scope, _is_ordered(action))):
            batch = list(group)
            if scope:
                _finish_in_moved_libraries(self._ledger, self._toolbox_for)
            with holding(scope, self._ledger, self._toolbox_for):
                if entry := self._toolbox.entries.get(batch[0].call.tool):
                    entry.tool.invalidate_cache()
                for _ in (map if in_order or scope else in_parallel)(self._advance, batch):
                    finished += 1
                    if len(allowed) > 1:
                        progress_listener().progress(msg("Applying"), finished, len(allowed))
        done = {action.id for action in self._finished if action.status == Status.DONE}
        if not self._run.job and any(action.id not in done for action in pending):
            for step in {each.step for each in self._ledger.actions.of_run(self._run.id, *UNSTARTED)}:
                cancel_dependants(self._ledger, self._run, step)
        return self._finished

    def recover(self, action: Action) -> None:
        """Recover an action that was started by a process that died."""
        entry = self._toolbox.entries.get(action.call.tool)
        if entry and (result := entry.tool.recover(action.call.change)):
            self._finish(action, result)
        elif entry and entry.may_repeat:
            self._call(action, entry)
        else:
            self._cut_off(action, msg("Deskhand stopped in the middle of the call."))

    def _advance(self, action: Action) -> None:
        progress_listener().check_stopped()
        if is_held_up(self._ledger, self._run, action):
            return
        # Held from the last check to the call's end, so that two calls cannot both fit under one limit.
        with self._ledger.locks.hold("about", action.about) if action.about else nullcontext():
            if action.status == Status.APPROVED:
                self._perform(action)
            elif action.scope is None:  # Taking a scope's lock has already recovered what was started in it.
                self.recover(action)

    def _perform(self, action: Action, renewed: bool = False) -> None:
        if action.expires_at and action.expires_at <= time.time():
            self._move(action, Status.EXPIRED, EXPIRED)
            return
        if self._recover_first_attempt(action):
            return
        try:
            entry = self._toolbox.get(action.call.tool)
            check_may_ask_now(self._ledger, action.call.tool, entry.policy, self._run.user)
            ruling = rule_on(self._toolbox, action, action.call, entry.policy)
        except PolicyUncheckedError as error:
            self._cannot_run_now(action, str(error))
            return
        except DeskhandError as refusal:
            self._move(action, Status.DENIED, str(refusal))
            return
        if warning := reason_to_ask_again(self._ledger, self._run, action):
            self._reproposer.ask_again(action, warning)
            return
        conflict, given = entry.tool.conflict(action.call.change), self._yeses(action)
        if conflict and renewed:
            self._move(action, Status.DENIED, conflict)
        elif conflict:
            successor = self._reproposer.carried_over(action, conflict) or self._reproposer.after_change(
                action, conflict
            )
            if successor and successor.status == Status.APPROVED:
                self._perform(successor, renewed=True)
        elif ruling.pending(given):
            self._reproposer.next_stage(action, given)
        elif isinstance(entry.tool, Delegate):
            self._move(action, Status.DELEGATED)
        elif (cached := self._cached(action, entry)) and (started := self._move(action, Status.STARTED)):
            self._finish(started, cached, ms=0)
        elif started := self._start(action, entry):
            self._call(started, entry)

    def _cannot_run_now(self, action: Action, cause: str) -> None:
        """A passing obstacle costs nobody their yes."""
        if (given := self._yeses(action)) and not action.series:
            self._reproposer.after_outage(action, cause, given)
        else:
            self._move(action, Status.DENIED, cause)

    def _recover_first_attempt(self, action: Action) -> bool:
        """An unknown call is not repeated while its first attempt runs, or if that has taken effect since."""
        key = attempt_key(self._ledger, action)
        if key == action.id:
            return False
        if is_still_running(self._ledger, key):
            self._reproposer.after_unknown(action, msg("The first attempt is still running."), self._yeses(action))
            return True
        if not succeeded_late(self._ledger, key) and not settled(self._toolbox, action, key):
            return False
        if started := self._move(action, Status.STARTED):
            late = Result(data=msg("The first attempt took effect after all, so the call was not made again."))
            self._finish(started, filter_result(late, ToolPolicy()))
        return True

    def _yeses(self, action: Action) -> list[Stage]:
        """A yes from someone who has since lost the role no longer counts."""
        decider = action.decided_by and self._ledger.people.named(action.decided_by)
        holds = decider and (not action.approvers or may_decide(decider, action, self._run))
        return [*action.passed, action.approvers] if holds else action.passed

    def _cached(self, action: Action, entry: ToolEntry) -> Result | None:
        """A poll, or a read after a wait, is there to see what has changed."""
        if not (seconds := entry.policy.cache) or entry.policy.poll:
            return None
        if WAIT in self._toolbox.entries and any(
            each.run == self._run.id and each.status == Status.DONE
            for each in self._ledger.actions.calls_of(WAIT, self._run.thread)
        ):
            return None
        return self._ledger.actions.cached(self._run, action, since=time.time() - seconds)

    def _start(self, action: Action, entry: ToolEntry) -> Action | None:
        if acts_elsewhere(action):
            self._ledger.sentinel.renew()
        # "Started" must outlive a power cut, or the effect could repeat.
        with self._ledger.transaction(durable=action.writes):
            if refusal := over_rate_limit(self._ledger, self._run.desk, action.call.tool, entry.policy.rate_limit):
                self._cannot_run_now(action, refusal)
                return None
            return self._ledger.actions.move(self._run, action, Status.STARTED, started_at=time.time())

    def _call(self, action: Action, entry: ToolEntry) -> None:
        began, key = time.perf_counter(), attempt_key(self._ledger, action)
        with tool_span(self._run, action) as ended:
            try:
                attempt = Attempt(key, action.remark, entry.policy.timeout)
                call = partial(call_tool, entry, action.call.change, attempt)
                waiter = None if action.scope else self._waiter  # Nothing waits with a library locked.
                result = call_patiently(self._ledger, action, entry, call, waiter) if waiter else call()
            except DeskhandError as error:
                if isinstance(error, OutcomeUnknownError) and action.writes:
                    if isinstance(error, StillRunningError) and not entry.may_repeat:
                        watch_timed_out_call(self._ledger, self._run, key, error.outcome)
                    # An earlier attempt under the same key may be on its way still.
                    is_over = isinstance(error, UnclearAnswerError) and key == action.id
                    self._cut_off(action, redact(str(error)), is_over)
                    return
                result = Result.failure(str(error))
                result.unavailable = isinstance(error, OutcomeUnknownError | TryAgainError)
            result = filter_result(result, entry.policy)
            ended(result)
        self._finish(action, result, ms=(time.perf_counter() - began) * 1000)

    def _cut_off(self, action: Action, cause: str, is_over: bool = False) -> None:
        if result := settled(self._toolbox, action, attempt_key(self._ledger, action), is_over):
            self._finish(action, filter_result(result, ToolPolicy()))
        else:
            self._reproposer.after_unknown(action, cause, self._yeses(action))

    def _finish(self, action: Action, result: Result, ms: float | None = None) -> None:
        to = Status.DONE if result.status == "ok" else Status.FAILED
        successor = None
        if result.unavailable:
            successor = self._reproposer.after_failure(action, result.summary, self._yeses(action))
        with self._ledger.transaction():
            finished = self._ledger.actions.move(self._run, action, to, result=result, ms=ms)
            if finished and successor:
                Gate(self._toolbox).record([successor])  # If it may run, the graph comes back for it.
        if finished:
            self._finished.append(finished)
        if finished and not finished.internal:
            progress_listener().called(Receipt.of(finished))

    def _move(self, action: Action, to: Status, remark: str = "") -> Action | None:
        return self._ledger.actions.move(self._run, action, to, remark=remark)
