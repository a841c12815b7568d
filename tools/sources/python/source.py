"""LangChain tools from a Python file."""

import traceback
from functools import partial
from typing import Any

import anyio
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.pydantic import model_json_schema
from pydantic import ValidationError

from state.actions import Arguments, Result
from state.config.sources import PythonSource
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.text.validation_errors import explain
from tools.contract import Attempt, OutcomeUnknownError, TryAgainError
from tools.net.connection_errors import never_connected, was_cut_off
from tools.net.event_loop import event_loop
from tools.schemas import Schema
from tools.sources.base import SchemaTool, SourceTools, cause_of, one_line
from tools.sources.config_location import ConfigLocation
from tools.sources.json_refs import inline_refs
from tools.sources.python.packages import import_file, without_private_names
from tools.sources.python.stdout_guard import guard_exit, guard_stdout, run_user_code


def load(source: PythonSource, place: ConfigLocation) -> SourceTools:
    place = place.at("python")
    path = place.file(source.python)
    guard_stdout()
    try:
        module = run_user_code(partial(import_file, path))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = msg("{path}, line {line},", path=path, line=lines[-1]) if lines else path
        raise place.wrong(
            msg("{where} cannot be loaded: {cause}", where=where, cause=without_private_names(cause_of(error)))
        ) from error
    guard_exit()
    found: dict[str, BaseTool] = {}
    for value in vars(module).values():
        for tool in value if isinstance(value, list | tuple) else [value]:
            if isinstance(tool, BaseTool) and found.setdefault(tool.name, tool) is not tool:
                raise place.wrong(msg("{path} has two tools named {name}. Rename one.", path=path, name=tool.name))
    if not found:
        raise place.wrong(
            msg("{path} has no tools. Mark each function with @tool, from langchain_core.tools.", path=path)
        )
    return SourceTools({name: partial(LangChainTool, tool) for name, tool in found.items()})


class LangChainTool(SchemaTool):
    """A tool that calls a LangChain tool from the user's file."""

    may_stop_midway = True

    def __init__(self, tool: BaseTool) -> None:
        super().__init__(tool.name, tool.description, inline_refs(_schema_of(tool)))
        # A handled error would come back looking like a result, and get a receipt as done.
        self._tool = tool.model_copy(update={"handle_tool_error": False, "handle_validation_error": False})

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        config: RunnableConfig = {"configurable": {"idempotency_key": attempt.key}}
        if _is_async(self._tool):
            # Not the loop of Deskhand's own calls: a tool that blocks it would leave their writes in doubt.
            loop = event_loop("python-tools")
            return Result(data=run_user_code(lambda: loop.call(self._await, dict(args), config, attempt.timeout)))
        try:
            return Result(data=run_user_code(lambda: self._tool.invoke(dict(args), config)))
        except BaseException as error:
            raise self._failure(error) from error

    async def _await(self, args: Arguments, config: RunnableConfig, seconds: float) -> Any:
        try:
            with anyio.fail_after(seconds):
                return await self._tool.ainvoke(args, config)
        except BaseException as error:
            raise self._failure(error) from error

    def _failure(self, error: BaseException) -> DeskhandError:
        if isinstance(error, DeskhandError):
            return error
        if isinstance(error, ToolException):
            return DeskhandError(one_line(str(error)) or msg("{name} failed.", name=self.name))
        if isinstance(error, ValidationError):
            return DeskhandError(msg("{name} failed: {problems}", name=self.name, problems=explain(error)))
        if never_connected(error):
            return TryAgainError(msg("{name} could not connect ({cause}).", name=self.name, cause=cause_of(error)))
        if was_cut_off(error):
            return OutcomeUnknownError(msg("{name} was cut off ({cause}).", name=self.name, cause=cause_of(error)))
        return DeskhandError(msg("{name} failed: {cause}", name=self.name, cause=cause_of(error)))


def _is_async(tool: BaseTool) -> bool:
    if hasattr(tool, "func"):
        return tool.func is None
    return type(tool)._arun is not BaseTool._arun  # A subclass must define `_run` even if it only raises.


def _schema_of(tool: BaseTool) -> Schema:
    if tool.args_schema is None and hasattr(tool, "func"):  # LangChain's plain `Tool` takes one string.
        return {"properties": tool.args, "required": list(tool.args)}
    try:
        schema = tool.tool_call_schema
        return schema if isinstance(schema, dict) else model_json_schema(schema)
    except Exception as error:
        raise UsageError(
            msg("its parameters must have types that JSON can hold ({cause}).", cause=cause_of(error))
        ) from error
