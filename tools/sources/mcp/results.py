"""An MCP tool's reply as a result. Its text and its structured content are both kept, and each is said once."""

import json
import re
from typing import Any

from mcp import types

from state.actions import Result
from state.errors import DeskhandError
from state.i18n import msg
from tools.execution.result_filter import as_text, structured
from tools.policy.provenance import leaves
from tools.sources.base import one_line
from tools.sources.media import from_base64, in_place_of

_DATA_URL = re.compile(r"data:([\w.+-]+/[\w.+-]+);base64,([A-Za-z0-9+/]{100,}={0,2})")


def result_of(reply: types.CallToolResult, tool: str) -> Result:
    reader = _Reader()
    blocks = [reader.block(block) for block in reply.content]
    content = reader.without_base64(reply.structured_content)
    texts = [reader.text_without_base64(text) for text in blocks]
    if reply.is_error:
        said = " ".join(texts) or ("" if content is None else as_text(content))
        raise DeskhandError(one_line(said) or msg("{tool} failed.", tool=tool))
    return Result(data=_from_texts(texts) if content is None else _with_texts(content, texts))


class _Reader:
    """Puts a placeholder wherever one reply holds bytes."""

    def __init__(self) -> None:
        self._placeholders: dict[str, str] = {}  # By the base64 text, which structured content may repeat.

    def block(self, block: types.ContentBlock) -> str:
        if isinstance(block, types.TextContent):
            return block.text
        if isinstance(block, types.ResourceLink):
            return " ".join(filter(None, [str(block.uri), block.title or block.name, block.description]))
        if not isinstance(block, types.EmbeddedResource):
            return self._placeholder(block.mime_type, block.data)
        if isinstance(block.resource, types.TextResourceContents):
            return block.resource.text
        return self._placeholder(block.resource.mime_type or "", block.resource.blob)

    def without_base64(self, value: Any) -> Any:
        if isinstance(value, dict):
            kind = value.get("mimeType")
            for encoded in filter(None, map(value.get, ("data", "blob"))):
                if isinstance(kind, str) and isinstance(encoded, str) and not kind.startswith("text/"):
                    self._placeholder(kind, encoded)
            return {key: self.without_base64(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(self.without_base64, value))
        if isinstance(value, str):
            return self._placeholders.get(value) or _DATA_URL.sub(lambda url: self._placeholder(*url.groups()), value)
        return value

    def text_without_base64(self, text: str) -> str:
        """A text is often JSON. It is written anew only if that held bytes, so that a file's text stays exact."""
        parsed = structured(text)
        return text if (cleaned := self.without_base64(parsed)) == parsed else as_text(cleaned)

    def _placeholder(self, media_type: str, encoded: str) -> str:
        if encoded not in self._placeholders and (content := from_base64(encoded)) is not None:
            self._placeholders[encoded] = in_place_of(media_type, content)
        return self._placeholders.get(encoded, encoded)


def _from_texts(texts: list[str]) -> Any:
    try:
        parsed = [json.loads(text) for text in texts]
    except (ValueError, RecursionError):
        parsed = []
    if parsed and all(isinstance(each, dict | list) for each in parsed):
        return parsed[0] if len(parsed) == 1 else parsed
    return "\n".join(texts)


def _with_texts(content: Any, texts: list[str]) -> Any:
    """Further text is one more field, so that `fields` can withhold it. Servers also repeat the content as text."""
    # The Python SDK wraps a value that is not an object.
    value = content["result"] if isinstance(content, dict) and list(content) == ["result"] else content
    parts = [content, value, *(value.values() if isinstance(value, dict) else value if isinstance(value, list) else ())]
    parts += [leaf for _, leaf in leaves(value)]
    further = "\n".join(text for text in texts if text and text not in parts and structured(text) not in parts)
    if not further:
        return value
    fields = value if isinstance(value, dict) else {"result": value}
    return fields | {"_text" if "text" in fields else "text": further}
