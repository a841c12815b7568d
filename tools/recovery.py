"""Finds the tools with which to finish a change that a dead process left open."""

from collections.abc import Callable

from state.runs import Run
from tools.toolbox import Toolbox


def toolbox_for_recovery(run: Run, toolbox_for: Callable[[Run], Toolbox]) -> Toolbox:
    return toolbox_for(run)
