"""Applies a tool's rules to one call. A rule can only raise or deny, and one that cannot be checked stops the call."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from state.actions import OPEN, UNSTARTED, Action, ActionStatus, Level, Option
from state.config.desks import ToolPolicy
from state.config.settings import fingerprint
from state.errors import DeskhandError, NotAllowedError
from state.i18n import msg
from tools.approvals.rivals import rivals_of
from tools.execution.result_filter import as_text, fill
from tools.policy.cel import holds, value_of
from tools.policy.lookups import look_up
from tools.policy.permissions import Ruling, ruling_of
from tools.toolbox import Toolbox

_MAY_HAVE_HAPPENED = (ActionStatus.STARTED, ActionStatus.DONE, ActionStatus.UNKNOWN)


class PolicyUncheckedError(NotAllowedError):
    """A lookup failed, or a rule could not be evaluated."""


def rule_on(
    toolbox: Toolbox, action: Action, call: Option, policy: ToolPolicy, beside: Sequence[Action] = ()
) -> Ruling:
    """`beside` are the actions judged before this one in its step, which are not on record yet."""
    ruling = ruling_of(policy)
    if not policy.rules and not policy.about:
        return ruling
    variables = toolbox.identity | {"args": call.values}
    try:
        for name, read in policy.lookups.items():
            variables[name] = look_up(toolbox, read, variables, action)
        about = fingerprint(as_text(value_of(policy.about, variables))) if policy.about else None
        variables["earlier"] = _earlier(toolbox, action.model_copy(update={"about": about}), beside)
        met = []
        for rule in (rule for rule in policy.rules if holds(rule.when, variables)):
            met.append(rule)
            if rule.deny:
                break
    except DeskhandError as error:
        raise PolicyUncheckedError(
            msg("{tool} was refused, since its policy could not be checked: {error}", tool=call.tool, error=error)
        ) from error
    for rule in met:
        if rule.deny:
            raise NotAllowedError(fill(rule.deny, variables) or rule.deny)
        ruling = ruling.raised(rule.level or Level.READ, rule.confirm, rule.approvers)
    notes = [fill(rule.why, variables) or rule.why for rule in met if rule.why]
    return replace(ruling, about=about, staff_note=" ".join(notes))


def _earlier(toolbox: Toolbox, action: Action, beside: Sequence[Action]) -> list[dict[str, Any]]:
    """Writes about the same thing by anyone, or with no `about`, this thread's. Only older waiting ones count."""
    ledger, run, about = toolbox.context.ledger, toolbox.context.run, action.about
    recorded = ledger.actions.writes_about(about, run.thread, *OPEN, *_MAY_HAVE_HAPPENED)
    others = [*recorded, *(each for each in beside if each.writes and about in (None, each.about))]
    left_out = {each.id for each in (action, *ledger.actions.predecessors(action))}
    # A yes withdraws these. If both are kept, they count when the rules are applied again before the call.
    rivals = rivals_of(ledger, run, action) if recorded else []
    left_out |= {rival.id for rival, its_run in rivals if its_run.thread == run.thread and rival.status in UNSTARTED}
    return [
        {"tool": each.call.tool, "args": each.call.values or each.call.args, "status": each.status.value}
        for each in others
        if each.id not in left_out and _counts(each, action)
    ]


def _counts(other: Action, action: Action) -> bool:
    is_older = (other.created_at, other.position) < (action.created_at, action.position)
    return other.status in _MAY_HAVE_HAPPENED or (other.status in (*OPEN, ActionStatus.PREVIEWED) and is_older)
