"""Tells when a run that was asked for a change made none. It costs no model call."""

import re
from collections.abc import Sequence

from memory.fact_patterns import asks_to_remember
from state.actions import Action, ActionStatus
from tools.toolbox import Toolbox

_SHOW_ME = re.compile(r"\b(?:send|give|write|draft) (?:me|us)\b|发给我", re.IGNORECASE)


def is_unchanged(toolbox: Toolbox, intent: Sequence[str] | None) -> bool:
    """`intent` has the tools that a constrained model said the message asks for. Otherwise its words decide."""
    run = toolbox.context.run
    if run.dry_run or not (toolbox.desk.team or any(toolbox.changes_things(spec.name) for spec in toolbox.specs)):
        return False
    changes = _changes_tried(toolbox)
    if _made_any(changes) or asks_to_remember(run.goal):
        return False
    return bool(changes) or (_names_a_change(toolbox) if intent is None else any(map(toolbox.changes_things, intent)))


def has_changed_anything(toolbox: Toolbox) -> bool:
    return _made_any(_changes_tried(toolbox)) or asks_to_remember(toolbox.context.run.goal)


def _changes_tried(toolbox: Toolbox) -> list[Action]:
    actions = toolbox.context.ledger.actions.of_family(toolbox.context.run, *ActionStatus)
    return [each for each in actions if (each.level and each.writes) or toolbox.changes_things(each.call.tool)]


def _made_any(changes: Sequence[Action]) -> bool:
    """A playbook's survey changes nothing by itself. A call that was cut off may have."""
    ran = (each for each in changes if each.status in (ActionStatus.DONE, ActionStatus.UNKNOWN))
    return any(each.writes or each.internal for each in ran)


def _names_a_change(toolbox: Toolbox) -> bool:
    """Whether the message requests a verb that only the desk's changing tools have."""
    from nodes.model.grammar.vocabulary import COMMON_ACTIONS, READING
    from nodes.model.grounding.evidence import Evidence, ToolWords

    tools = [ToolWords(spec.name, spec.description) for spec in toolbox.specs]
    changing = [tool for tool in tools if toolbox.changes_things(tool.name)]
    verbs = {verb for tool in changing for verb in (tool.verb, *tool.actions & COMMON_ACTIONS)}
    return not (verbs - READING).isdisjoint(Evidence(goal=_SHOW_ME.sub("", toolbox.context.run.goal)).requested)
