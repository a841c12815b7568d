"""Chooses which tools the model is shown. A large desk shows the few that fit the turn, and a way to find the rest."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import Field

from provider.messages import ToolSpec
from state.actions import Result
from state.i18n import msg
from tools.contract import Args, Attempt, Context, TypedTool

if TYPE_CHECKING:
    from tools.tool_search import ToolSearch

LARGE_DESK = 15
MOST_OFFERED = 12
MOST_FOUND = 5
MOST_CARRIED = 8  # Of those offered, how many may be there because the thread used or found them.
EARLIER_GOALS = 2


class ToolSelection:
    """Chooses which of `specs` the model sees in a turn. Those named in `internal` are always shown."""

    def __init__(self, context: Context, specs: list[ToolSpec], internal: set[str]) -> None:
        self._context, self._specs, self._internal = context, specs, internal

    @cached_property
    def search(self) -> "ToolSearch":
        from tools.tool_search import ToolSearch

        return ToolSearch(self._context.settings, self._context.ledger.locks, self._context.run.desk, self._listed)

    def specs(self) -> list[ToolSpec]:
        """In the desk's order, and the same from turn to turn until the model finds or calls another."""
        if len(self._listed) <= LARGE_DESK:
            return self._specs
        names = [spec.name for spec in self._listed]
        carried = [name for name in self._used_or_found() if name in names][:MOST_CARRIED]
        chosen = set(list(dict.fromkeys([*carried, *self._best, *names]))[:MOST_OFFERED])
        return [spec for spec in self._specs if spec.name in chosen or spec.name in self._internal]

    @cached_property
    def _listed(self) -> Sequence[ToolSpec]:
        return [spec for spec in self._specs if spec.name not in self._internal]

    @cached_property
    def _best(self) -> list[str]:
        """A follow-up such as "yes, the second" names no task, so the goals before it fill what room is left."""
        run = self._context.run
        runs = self._context.ledger.runs.latest(thread=run.thread)
        goals = [each.goal for each in runs if each.started_at < run.started_at][:EARLIER_GOALS]
        queries = [run.goal, *(["\n".join(goals)] if goals else [])]
        own, *earlier = ([tool.id for tool in self.search.search(query, MOST_OFFERED)] for query in queries)
        before = earlier[0] if earlier else []
        return [*own[:MOST_CARRIED], *before, *own]

    def _used_or_found(self) -> list[str]:
        """Latest first."""
        names = []
        for action in reversed(self._context.ledger.actions.done_on(self._context.run.thread)):
            if action.call.tool != FindTools.name:
                names.append(action.call.tool)
            elif action.result and isinstance(action.result.data, list):
                names += [found["name"] for found in action.result.data]
        return list(dict.fromkeys(names))


class FindToolsArgs(Args):
    """The arguments of `find_tools`."""

    query: str = Field(min_length=1, description="What the tool should do, in a few words.")


class FindTools(TypedTool[FindToolsArgs]):
    """Lets the model search a large desk for the tools that it is not shown."""

    name = "find_tools"
    description = "This desk has more tools than are shown. Find those for a task; they can be called next turn."
    args = FindToolsArgs
    internal = True

    def __init__(self, search: Callable[[], "ToolSearch"]) -> None:
        self._search = search

    def run(self, change: Any, attempt: Attempt) -> Result:
        found = self._search().search(change["query"], MOST_FOUND)
        return Result(
            data=[{"name": tool.id, "description": tool.description[:200]} for tool in found],
            hint=None if found else "No tool matches. Try other words, in the language of the tools' descriptions.",
            summary=msg("Found {names}", names=", ".join(tool.id for tool in found)) if found else msg("Found no tool"),
        )
