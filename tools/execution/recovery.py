"""Finds the tools with which to finish or take back a change to a library, even if its desk has been removed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ledger.ledger import Ledger
from state.actions import Action
from state.config.desks import Desk, ToolPolicy
from state.errors import DeskhandError
from state.runs import Run
from tools.contract import Context
from tools.toolbox import Toolbox


def toolbox_for_change(action: Action, run: Run, ledger: Ledger, toolbox_for: Callable[[Run], Toolbox]) -> Toolbox:
    """Only Deskhand's own tools have a scope, so a desk that lists just that tool will do."""
    if action.scope is None:
        return toolbox_for(run)
    with suppress(DeskhandError):
        toolbox = toolbox_for(run)
        if (entry := toolbox.entries.get(action.call.tool)) and entry.tool.scope:
            return toolbox
    config = ledger.settings.config
    desks = config.desks | {run.desk: Desk(tools={action.call.tool: ToolPolicy()})}
    return Toolbox(Context(run, replace(ledger.settings, config=config.model_copy(update={"desks": desks})), ledger))
