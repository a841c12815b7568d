"""The Chat Completions format from the server's side: what it accepts and what it sends."""

import json
import re

from provider.messages import Json

_HEAD = {"id": "chatcmpl-scripted", "created": 0, "model": "scripted"}
_PIECE = 5  # Characters in a streamed piece: few enough to split tags and JSON tokens.
_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")


def fault_in(request: Json) -> str | None:
    """Why one of the stricter providers would refuse this request."""
    if request.get("tools") == [] or ("parallel_tool_calls" in request and "tools" not in request):
        return "tool options without tools"
    for tool in request.get("tools", []):
        if not _NAME.fullmatch(tool["function"]["name"]):
            return f"the tool name {tool['function']['name']!r} is not allowed"
    unanswered: list[str] = []
    for position, message in enumerate(request["messages"]):
        role, calls = message["role"], message.get("tool_calls")
        if role == "tool":
            if message.get("tool_call_id") not in unanswered:
                return f"message {position} is a result that follows no call"
            unanswered.remove(message["tool_call_id"])
        elif unanswered:
            break
        elif role == "system" and position:
            return f"message {position} is a system message that is not the first"
        elif calls == [] or (role == "assistant" and not calls and not message.get("content")):
            return f"message {position} is an assistant turn with nothing in it"
        elif calls:
            unanswered = [call.get("id") for call in calls]
            if not all(unanswered) or len(set(unanswered)) < len(calls) or not all(map(_is_sound, calls)):
                return f"message {position} has a call without its own id, a valid name or JSON arguments"
    return f"call {unanswered[0]} has no result" if unanswered else None


def _is_sound(call: Json) -> bool:
    function = call["function"]
    try:
        return bool(_NAME.fullmatch(function["name"])) and isinstance(json.loads(function["arguments"]), dict)
    except (TypeError, ValueError):
        return False


def completion_of(message: Json, finish_reason: str | None, usage: Json) -> Json:
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return {**_HEAD, "object": "chat.completion", "choices": [choice], "usage": usage or None}


def chunk(delta: Json, finish_reason: str | None = None) -> Json:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return {**_HEAD, "object": "chat.completion.chunk", "choices": [choice]}


def chunks_of(message: Json, finish_reason: str | None, usage: Json) -> list[Json]:
    texts = ("reasoning_content", "reasoning", "content")
    deltas = [{key: value for key, value in message.items() if key not in (*texts, "tool_calls")}]
    deltas += [{key: piece} for key in texts if key in message for piece in _pieces(message[key])]
    for index, call in enumerate(message.get("tool_calls") or []):
        first, *rest = _pieces(call["function"].get("arguments"))
        deltas.append({"tool_calls": [{**call, "index": index, "function": {**call["function"], "arguments": first}}]})
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in rest]
    last = chunk({}, finish_reason)
    return [*map(chunk, deltas), last, *([{**last, "choices": [], "usage": usage}] if usage else [])]


def _pieces(value: object) -> list[object]:
    if not isinstance(value, str) or not value:
        return [value]
    return [value[start : start + _PIECE] for start in range(0, len(value), _PIECE)]
