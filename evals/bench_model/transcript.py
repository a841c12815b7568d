"""Writes a goal's requests and replies as text for a person to read."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from provider.messages import Json, compact_json
from state.model import Usage


class Transcript:
    """Of each request it shows only what the one before did not have."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")
        self._path = path
        self._last: Json = {}

    def add(self, heading: str, text: str) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"--- {heading}\n{text}\n")

    def add_request(self, request: Json) -> None:
        options = dict(request)
        messages, earlier = options.pop("messages", []), self._last.get("messages", [])
        pairs = enumerate(zip(messages, earlier, strict=False))
        kept = next((at for at, (new, old) in pairs if new != old), min(len(messages), len(earlier)))
        changed = {key: value for key, value in options.items() if self._last.get(key) != value}
        self.add(f"REQUEST, after {kept} unchanged messages", compact_json(changed) if changed else "")
        for message in messages[kept:]:
            self.add(message["role"], _text_of(message))
        self._last = request


def read_reply(body: str) -> tuple[str, Usage]:
    """From a whole or streamed reply, in OpenAI's format or Ollama's. Any other body is given as it is."""
    text, tokens_in, tokens_out = "", 0, 0
    for event in _events(body):
        for choice in event.get("choices") or [event]:
            text += _text_of(choice.get("delta") or choice.get("message") or {})
        usage = event.get("usage") or event.get("response", {}).get("usage") or event
        tokens_in = _first(usage, "prompt_tokens", "input_tokens", "prompt_eval_count") or tokens_in
        tokens_out = _first(usage, "completion_tokens", "output_tokens", "eval_count") or tokens_out
    return text or body, Usage(input_tokens=tokens_in, output_tokens=tokens_out, calls=1)


def _events(body: str) -> list[Json]:
    with suppress(ValueError):
        return [whole] if isinstance(whole := json.loads(body), dict) else []
    lines = (line.removeprefix("data:").strip() for line in body.split("\n"))
    return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]


def _first(values: Json, *keys: str) -> Any:
    return next((values[key] for key in keys if key in values), None)


def _text_of(message: Any) -> str:
    if isinstance(message, str):
        return message
    calls = (call["function"] for call in message.get("tool_calls") or [])
    return str(message.get("content") or "") + "".join(
        f"\nCALL {call.get('name', '')} {call.get('arguments', '')}" for call in calls
    )
