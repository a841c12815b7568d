"""Learns from an endpoint's refusals what it needs, and keeps that for the life of the process."""

import re
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urlsplit

from provider.messages import Json, compact_json
from state.model import ModelSettings

_OPTIONAL = ("temperature", "top_p", "stop", "parallel_tool_calls", "stream_options")
_REFUSAL = re.compile(
    r"unsupported|not support|unknown|unrecognized|not (permitted|allowed)|deprecated|only .* (allowed|supported)"
)
_NO_SCHEMAS = re.compile(r"(?!.*invalid schema)(?=.*(response_format|json_schema))(?=.*(support|unavailable|unknown))")
# The templates of these models write <think> into the prompt, so a reply starts inside its reasoning.
_THINKS_FIRST = re.compile(r"\br1\b|qwq|thinking|qwen3\.\d", re.IGNORECASE)


@dataclass(frozen=True)
class Quirks:
    """The ways in which one endpoint departs from the usual request format."""

    refused: frozenset[str] = frozenset()
    refused_schemas: frozenset[int] = frozenset()  # Hashes: an endpoint may take some schemas and not others.
    # DeepSeek and Ollama silently ignore the newer name, while OpenAI says when it refuses the older one.
    max_tokens_name: str = "max_tokens"
    send_reasoning: str = "auto"
    stream_only: bool = False
    needs_signature: bool = False
    thinks_first: bool = False

    def takes(self, schema: Json) -> bool:
        if "response_format" in self.refused:
            return False
        return not self.refused_schemas or hash(compact_json(schema)) not in self.refused_schemas

    def after_refusal(self, complaint: str, request: Json, schema: Json | None = None) -> Self:
        """The quirks that would avoid this complaint; the same ones if it is about something else."""
        complaint = complaint.lower()
        if schema and self.takes(schema) and _NO_SCHEMAS.match(complaint):
            return replace(self, refused=self.refused | {"response_format"})
        adapted = self._for_named_cause(complaint, request)
        if adapted == self and schema and self.takes(schema):  # Each server has its own words for a schema's faults.
            return replace(self, refused_schemas=self.refused_schemas | {hash(compact_json(schema))})
        return adapted

    def _for_named_cause(self, complaint: str, request: Json) -> Self:
        if re.search(r"only supports? stream|for non-streaming calls", complaint):
            return replace(self, stream_only=True)
        if "thought_signature" in complaint and "missing" in complaint:
            return replace(self, needs_signature=True)
        if "reasoning_content" in complaint and re.search(r"passed back|missing", complaint):
            return replace(self, send_reasoning="always")
        if not _REFUSAL.search(complaint):
            return self
        if "max_tokens" in request and "max_completion_tokens" in complaint:
            return replace(self, max_tokens_name="max_completion_tokens")
        if named := {name for name in _OPTIONAL if name in request and re.search(rf"\b{name}\b", complaint)}:
            return replace(self, refused=self.refused | named)
        if re.search(r"\breasoning(_content)?\b", complaint):
            return replace(self, send_reasoning="never")
        return self


_learnt: dict[tuple[str, str], Quirks] = {}


def quirks_of(settings: ModelSettings) -> Quirks:
    if known := _learnt.get((settings.base_url, settings.model)):
        return known
    host = urlsplit(settings.base_url).hostname
    return Quirks(
        max_tokens_name="max_completion_tokens" if host == "api.openai.com" else "max_tokens",
        send_reasoning="always" if host == "api.deepseek.com" else "auto",
        thinks_first=bool(_THINKS_FIRST.search(settings.model)),
    )


def save_quirks(settings: ModelSettings, quirks: Quirks) -> None:
    _learnt[settings.base_url, settings.model] = quirks
