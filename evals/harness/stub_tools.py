"""Tools that give a case's recorded results, in place of all that could reach outside the sandbox."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from evals.harness.case import ANY, Case, RecordedResult, ToolShape, holds
from evals.live.nearest_result import as_of, nearest_results
from provider.messages import compact_json
from state.actions import Arguments, Level, Result
from state.config.desks import ToolPolicy
from state.errors import DeskhandError, UsageError
from tools.builtin.calculator import Calculator
from tools.builtin.memory import MemoryTool
from tools.contract import Attempt, OutcomeUnknownError, Prepared, Tool, TryAgainError
from tools.notes.changes.fetching import FetchLinks
from tools.schemas import Schema
from tools.sources.base import SchemaTool


def works_on_notes(tool: Tool[Any]) -> bool:
    return type(tool).__module__.startswith("tools.notes.")


def is_confined(tool: Tool[Any]) -> bool:
    """Whether it is known to stay in the sandbox. Any other built-in tool gets a stub."""
    if works_on_notes(tool):
        return not isinstance(tool, FetchLinks)
    return tool.internal or isinstance(tool, Calculator | MemoryTool)


class StubTools:
    """Makes a case's stub tools, and looks up their results."""

    def __init__(self, case: Case, files: Path, portable: Callable[[Any], Any], live: bool) -> None:
        self._live = live
        self._writing: set[str] = set()
        self._written: set[str] = set()
        self._case, self._files, self._portable = case, files, portable
        self._given: Counter[tuple[int, ...]] = Counter()
        self._lock = Lock()
        self._made: dict[tuple[str, ...], Tool[Any]] = {}
        self.unrecorded: list[str] = []
        self.unanswered: list[str] = []  # A live model's reads that have no result. They fail no case.

    def __call__(self, name: str, policy: ToolPolicy, built_in: Tool[Any] | None) -> Tool[Any]:
        if policy.level != Level.READ:
            self._writing.add(name)
        if built_in is None or name in self._case.tools:
            shape = self._case.tools.get(name, ToolShape())
            # The model is not offered a bound argument, so a case's shape lacks it.
            properties = {key: {} for key in policy.bind} | shape.parameters.get("properties", {})
            try:
                if (key := (name, *policy.bind)) not in self._made:  # Checking a schema is slow.
                    schema = shape.parameters | {"properties": properties}
                    self._made[key] = _FromSource(name, shape.description, schema, self)
                return self._made[key]
            except UsageError as error:
                raise UsageError(f"tools.{name}.parameters: " + str(error)) from error
        is_recorded = any(each.tool == name for each in self._case.results)
        return built_in if is_confined(built_in) and not is_recorded else _BuiltIn(built_in, self)

    def result(self, tool: Tool[Any], args: Arguments) -> Result:
        args = self._portable(args)
        with self._lock:
            recorded = self._recorded(tool, args)
        for name, text in recorded.files.items():
            path = self._files / name
            path.unlink(missing_ok=True)
            if text is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
        if recorded.unknown:
            raise OutcomeUnknownError(recorded.error or f"{tool.name} was cut off.")
        if recorded.unavailable:
            raise TryAgainError(recorded.error or f"{tool.name} cannot be reached.")
        if recorded.error:
            return Result.failure(recorded.error).model_copy(update={"hint": recorded.hint})
        self._written.add(tool.name)
        return Result(data=recorded.data, hint=recorded.hint, summary=recorded.summary)

    def _recorded(self, tool: Tool[Any], args: Arguments) -> RecordedResult:
        """Results of the same call are given in order, and the last again."""
        results, writes = self._case.results, tool.name in self._writing
        named = (at for at, each in enumerate(results) if each.tool == tool.name and args.keys() <= each.args.keys())
        exact = fitting = [at for at in named if holds(results[at].args, args)]
        if self._live and not exact:
            fitting = nearest_results(self._case, tool.name, args, tool.parameters(), writes)
        if not fitting:
            is_harmless = self._live and not writes
            (self.unanswered if is_harmless else self.unrecorded).append(f"{tool.name} {compact_json(args)}")
            raise DeskhandError(
                "Nothing was found for this call." if is_harmless else "This call has no recorded result."
            )
        same = tuple(sorted(at for at in fitting if results[at].args == results[fitting[0]].args))
        if self._live:
            same = as_of(results, same, self._written)
        recorded = results[same[min(self._given[same], len(same) - 1)]]
        self._given[same] += 1
        if exact or writes or ANY in recorded.args.values():
            return recorded
        # The model is told, since a result for other words may not answer its own.
        hint = f"This is the result for {compact_json(recorded.args)}. {recorded.hint or ''}".strip()
        return recorded.model_copy(update={"hint": hint})


class _FromSource(SchemaTool):
    is_stub = True

    def __init__(self, name: str, description: str, schema: Schema, stub_tools: StubTools) -> None:
        super().__init__(name, description, schema)
        self._stub_tools = stub_tools

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        return self._stub_tools.result(self, args)


class _BuiltIn(Tool[tuple[Arguments, Any]]):
    """The real tool up to the call, so that the gate sees its preview and where it would go."""

    is_stub = True

    def __init__(self, real: Tool[Any], stub_tools: StubTools) -> None:
        self._real, self._stub_tools = real, stub_tools
        self.name, self.description, self.idempotent = real.name, real.description, real.idempotent
        self.scope = real.scope

    def parameters(self) -> dict[str, Any]:
        return self._real.parameters()

    def validate(self, args: Arguments) -> tuple[Arguments, Any]:
        return args, self._real.validate(args)

    def canonical(self, args: tuple[Arguments, Any]) -> Any:
        return self._real.canonical(args[1])

    def prepare(self, args: tuple[Arguments, Any]) -> Prepared:
        return replace(self._real.prepare(args[1]), change=args[0])

    def run(self, change: Any, attempt: Attempt) -> Result:
        result = self._stub_tools.result(self, change)
        self._real.invalidate_cache()
        return result
