"""Bring a streamed or a whole response to one shape: {message, finish_reason, usage, model, system_fingerprint}."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from provider.messages import Json, compact_json
from provider.replies.signed_reasoning import DETAILS, add_details
from provider.request import REASONING_FIELDS

_TEXT_FIELDS = ("content", "refusal", *REASONING_FIELDS)


def assemble(parts: Iterable[Json], on_content: Callable[[str, bool], None]) -> Json:
    """A whole response is a stream of one part. `on_content` also learns whether reasoning came in its own field."""
    raw: Json = {"finish_reason": None, "usage": {}, "model": None, "system_fingerprint": None}
    message: Json = {}
    texts: dict[str, list[str]] = {}
    calls: list[Json] = []
    for part in parts:
        choice = (part.get("choices") or [{}])[0]
        raw |= {name: value for name in raw if (value := choice.get(name) or part.get(name))}
        if "message" in choice:
            raw["finish_reason"] = raw["finish_reason"] or "stop"
        for name, value in (choice.get("delta") or choice.get("message") or {}).items():
            if value is None:
                continue
            if name in _TEXT_FIELDS:
                texts.setdefault(name, []).append(text := _text(value))
                if name == "content" and text:
                    on_content(text, any(field in texts for field in REASONING_FIELDS))
            elif name == "tool_calls":
                for fragment in value:
                    _add_fragment(calls, fragment, whole="delta" not in choice)
            elif name == DETAILS and "delta" in choice:
                add_details(message.setdefault(name, []), value)
            else:
                message[name] = value
    message |= {name: "".join(pieces) for name, pieces in texts.items()}
    whole = compact_json({"message": message | ({"tool_calls": calls} if calls else {}), **raw})
    # This joins an emoji that was split between pieces, and replaces half of one, which could not be stored.
    return dict(json.loads(whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace")))


def _text(value: Any) -> str:
    return "".join(block.get("text") or "" for block in value) if isinstance(value, list) else str(value)


def _add_fragment(calls: list[Json], fragment: Json, whole: bool) -> None:
    function = fragment.get("function") or {}
    index = fragment.get("index")
    call = next((call for call in reversed(calls) if index in (None, call.get("index"))), None)
    if whole or call is None or _starts_another(call, fragment):
        calls.append({**fragment, "function": dict(function)})
        return
    call |= {name: value for name, value in fragment.items() if value and not call.get(name)}
    known = call["function"]
    known["name"] = known.get("name") or function.get("name")
    before, more = known.get("arguments"), function.get("arguments")
    known["arguments"] = before + more if isinstance(before, str) and isinstance(more, str) else more or before


def _starts_another(call: Json, fragment: Json) -> bool:
    """Gemini gives no index, and some servers give every call index 0 or repeat the name in each fragment."""
    known, function = call["function"], fragment.get("function") or {}
    if not function.get("name") or not known.get("name"):
        return False
    if function["name"] != known["name"]:
        return True
    if fragment.get("id") and call.get("id"):
        return bool(fragment["id"] != call["id"])
    return str(known.get("arguments")).rstrip().endswith("}") and str(function.get("arguments")).startswith("{")
