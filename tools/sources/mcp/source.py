"""The tools of an MCP server."""

import json
import time
from functools import partial
from typing import Any

import anyio
from mcp import Client, MCPError, types

from state.actions import Arguments, Result
from state.config.sources import McpSource
from state.errors import DeskhandError
from tools.contract import Attempt, OutcomeUnknownError, TryAgainError
from tools.net.event_loop import event_loop
from tools.sources.base import SchemaTool, SourceError, SourceTools, cause_of, one_line
from tools.sources.config_location import ConfigLocation
from tools.sources.json_refs import inline_refs
from tools.sources.mcp.session import McpSession

_REFUSED = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)


def load(source: McpSource, place: ConfigLocation) -> SourceTools:
    server = McpSession(source, place)
    try:
        listed = server.tools()
    except DeskhandError as error:
        raise SourceError(f"{place.at('mcp')}: {error}") from error
    return SourceTools({tool.name: partial(McpTool, server, tool) for tool in listed}, close=server.close)


class McpTool(SchemaTool):
    """One tool of an MCP server.

    A server's hints that a tool only reads or is idempotent are not trusted: the desk's policy says so.
    """

    def __init__(self, server: McpSession, tool: types.Tool) -> None:
        super().__init__(tool.name, tool.description or tool.title or "", inline_refs(tool.input_schema))
        self._server = server
        self._remote_name = tool.name

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        deadline = time.monotonic() + attempt.timeout
        with self._server.session() as client:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise TryAgainError(f"The MCP server took too long to start, so {self.name} was not called.")
            try:
                reply = event_loop().call(self._ask, client, args, seconds)
            except Exception as error:
                if isinstance(error, MCPError) and error.code in _REFUSED:
                    raise DeskhandError(f"{self.name} was refused: {one_line(error.message)}") from error
                raise OutcomeUnknownError(f"{self.name} gave no usable answer ({cause_of(error)}).") from error
        texts = [_text(block) for block in reply.content]
        if reply.is_error:
            raise DeskhandError(one_line(" ".join(texts)) or f"{self.name} failed.")
        return Result(data=_data(reply.structured_content, texts))

    async def _ask(self, client: Client, args: Arguments, seconds: float) -> types.CallToolResult:
        # The client has no callbacks, so a server cannot put questions to the user or the model.
        with anyio.fail_after(seconds):
            return await client.call_tool(self._remote_name, args)


def _text(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.EmbeddedResource) and isinstance(block.resource, types.TextResourceContents):
        return block.resource.text
    return str(block.uri) if isinstance(block, types.ResourceLink) else f"<{block.type} left out>"


def _data(structured: Any, texts: list[str]) -> Any:
    if structured is not None:
        # The Python SDK wraps a value that is not an object.
        return structured["result"] if isinstance(structured, dict) and list(structured) == ["result"] else structured
    try:
        parsed = [json.loads(text) for text in texts]
    except ValueError:
        parsed = []
    if parsed and all(isinstance(each, dict | list) for each in parsed):
        return parsed[0] if len(parsed) == 1 else parsed
    return "\n".join(texts)
