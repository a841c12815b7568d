"""Tracks timed-out calls, which cannot be stopped, so that any process sees if they still run or went through."""

from concurrent.futures import Future
from contextlib import ExitStack

from ledger.ledger import Ledger
from ledger.tables.contents import Content
from state.actions import Action, ActionStatus, Result
from state.runs import Run


def attempt_key(ledger: Ledger, action: Action) -> str:
    """Running an unknown call again uses the first one's key, so that the other side can tell."""
    unknown = [each for each in ledger.actions.predecessors(action) if each.status == ActionStatus.UNKNOWN]
    return next((each.id for each in reversed(unknown) if each.signature == action.signature), action.id)


def watch_timed_out_call(ledger: Ledger, run: Run, key: str, outcome: Future[Result]) -> None:
    held = ExitStack()
    held.enter_context(ledger.locks.hold("overrun", key))

    def ended(_: Future[Result]) -> None:
        with held:
            if outcome.exception() is None and outcome.result().status == "ok":
                ledger.contents.add_all([Content(_late(key), run.user, "system", run.id, ActionStatus.DONE)])

    outcome.add_done_callback(ended)


def is_still_running(ledger: Ledger, key: str) -> bool:
    return ledger.locks.is_held("overrun", key)


def succeeded_late(ledger: Ledger, key: str) -> bool:
    return bool(ledger.contents.texts([_late(key)]))


def _late(key: str) -> str:
    return f"{key}/late"
