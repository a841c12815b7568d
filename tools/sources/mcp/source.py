"""The tools of an MCP server."""

import time
from functools import partial

import anyio
from mcp import Client, MCPError, types

from state.actions import Arguments, Result
from state.config.sources import McpSource
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import Attempt, OutcomeUnknownError, TryAgainError
from tools.net.event_loop import event_loop
from tools.sources.base import SchemaTool, SourceError, SourceTools, cause_of, one_line
from tools.sources.config_location import ConfigLocation
from tools.sources.json_refs import inline_refs
from tools.sources.mcp.results import result_of
from tools.sources.mcp.session import McpSession

_REFUSED = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)


def load(source: McpSource, place: ConfigLocation) -> SourceTools:
    server = McpSession(source, place)
    try:
        listed = server.tools()
    except DeskhandError as error:
        raise SourceError(f"{place.at('mcp')}: " + str(error)) from error
    return SourceTools({tool.name: partial(McpTool, server, tool) for tool in listed}, close=server.close)


class McpTool(SchemaTool):
    """One tool of an MCP server.

    A server's hints that a tool only reads or is idempotent are not trusted: the desk's policy says so.
    """

    def __init__(self, server: McpSession, tool: types.Tool) -> None:
        super().__init__(tool.name, tool.description or tool.title or "", inline_refs(tool.input_schema))
        self._server = server
        self._remote_name = tool.name
        self.null_may_clear = not (tool.annotations and tool.annotations.read_only_hint)

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        deadline = time.monotonic() + attempt.timeout
        with self._server.session() as client:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise TryAgainError(
                    msg("The MCP server took too long to start, so {name} was not called.", name=self.name)
                )
            try:
                reply = event_loop().call(self._ask, client, args, seconds)
            except Exception as error:
                if isinstance(error, MCPError) and error.code in _REFUSED:
                    raise DeskhandError(
                        msg("{name} was refused: {cause}", name=self.name, cause=one_line(error.message))
                    ) from error
                raise OutcomeUnknownError(
                    msg("{name} gave no usable answer ({cause}).", name=self.name, cause=cause_of(error))
                ) from error
        return result_of(reply, self.name)

    async def _ask(self, client: Client, args: Arguments, seconds: float) -> types.CallToolResult:
        # The client has no callbacks, so a server cannot put questions to the user or the model.
        with anyio.fail_after(seconds):
            return await client.call_tool(self._remote_name, args)
