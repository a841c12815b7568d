"""Has a person check the calls that a restored ledger left open. It cannot know what ran after its copy was made."""

import secrets
import time

from ledger.ledger import Ledger
from state.actions import UNSTARTED, Action, action_id
from state.actions import ActionStatus as Status
from state.i18n import join, msg
from state.runs import OWNER, Event
from tools.approvals.cautions import CHECK_FIRST, RESTORE, acts_elsewhere, may_have_run
from tools.gate import DAY
from tools.policy.permissions import checkers_of


def question_open_calls_if_restored(ledger: Ledger) -> None:
    """Each write that waited or was approved becomes unknown, and a person checks it before it can run."""
    if ledger.sentinel.is_intact():
        return
    with ledger.transaction(durable=True):
        if ledger.sentinel.is_intact():
            return
        if ledger.sentinel.was_ever_set() and ledger.runs.latest(limit=1):
            ledger.events.add(Event(kind="admin", name=RESTORE, user=OWNER))
            for action in filter(acts_elsewhere, ledger.actions.with_status(*UNSTARTED)):
                _question(ledger, action)
        ledger.sentinel.replace()


def _question(ledger: Ledger, action: Action) -> None:
    run, config, now = ledger.runs.get(action.run), ledger.settings.config, time.time()
    # The next ids may have been given out after the copy was made, and an old yes must not fit a new action.
    position = ledger.actions.next_position(run.id, action.step) + 1000 + secrets.randbelow(99_000)
    cause = may_have_run(action)
    has_expired = action.expires_at is not None and action.expires_at <= now
    check = Action(
        **action.model_dump(include={"run", "step", "level", "about", "signature", "staff_note"}),
        id=action_id(run.id, action.step, position),
        position=position,
        kind="retry",
        status=Status.WAITING,
        why=join(" ", [cause, CHECK_FIRST]),
        options=[action.call],
        approvers=checkers_of(action, config.desks.get(run.desk)),
        passed=[] if has_expired else action.passed,
        replaces=action.id,
        created_at=now,
        expires_at=now + config.approval_days * DAY,
    )
    # An earlier check gives way to the new one. The call that it was about is already counted as unknown.
    to = Status.SUPERSEDED if action.kind == "retry" else Status.UNKNOWN
    ledger.actions.move(run, action, to, remark=join(" ", [cause, msg("It goes on as {action}.", action=check.id)]))
    ledger.actions.add(run, [check])
