"""Turn a LangChain reply into the end of a Chat Completions stream, so that it gets the same checks."""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks
from pydantic_core import to_jsonable_python

from provider.messages import Json
from provider.replies.signed_reasoning import NATIVE

_REASON_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "stopReason", "done_reason")
_WHOLE = ("stop", "end_turn", "stop_sequence", "complete", "completed", "eos", "eos_token")
_CALLS = ("tool_call", "tool_calls", "tool_use", "function_call")
_FILTERED = ("content_filter", "content_filtered", "refusal", "safety", "recitation", "guardrail_intervened")
_READ_ELSEWHERE = ("tool_calls", "function_call", "parsed")


def last_part(pieces: Sequence[AIMessage]) -> Json:
    """All but the text, which was passed on as it came. A class that cannot stream gives one whole message."""
    chunks = [piece for piece in pieces if isinstance(piece, AIMessageChunk)]
    message = add_ai_message_chunks(*chunks) if chunks else pieces[0]
    calls = _calls(message)
    blocks = [block for block in message.content if isinstance(block, dict)]
    refusal = "".join(block.get("refusal") or "" for block in blocks)
    thoughts = (block.get("reasoning") for block in message.content_blocks if block["type"] == "reasoning")
    delta = {
        "tool_calls": calls,
        "refusal": refusal or None,
        "reasoning": "".join(str(thought or "") for thought in thoughts) or None,
        NATIVE: _native(message, calls),
    }
    reason = "stop" if refusal and not calls else _finish_reason(pieces, calls)
    choice = {"delta": delta, "finish_reason": reason}
    return {"choices": [choice], "usage": _usage(message), "model": message.response_metadata.get("model_name")}


def _calls(message: AIMessage) -> list[Json]:
    """From the streamed text, since LangChain's parser completes arguments that were cut off."""
    made = message.tool_call_chunks if isinstance(message, AIMessageChunk) else []
    return [
        {"index": index, "id": call["id"], "function": {"name": call["name"], "arguments": call["args"]}}
        for index, call in enumerate(made or [*message.tool_calls, *message.invalid_tool_calls])
    ]


def _finish_reason(pieces: Sequence[AIMessage], calls: list[Json]) -> str:
    """A reason that is not known to mean a whole reply is taken to mean a cut one."""
    # Not from the joined message, where a reason that came twice reads "stopstop".
    given = ([each.response_metadata.get(name) for each in pieces] for name in _REASON_FIELDS)
    reasons = {str(reason).lower() for reason in next(filter(any, given), ()) if reason}
    if reasons.intersection(_FILTERED):
        return "content_filter"
    arguments = (call["function"]["arguments"] for call in calls)
    whole = reasons <= {*_WHOLE, *_CALLS} if reasons else all(map(_is_whole, arguments))
    return "stop" if whole else "length"


def _is_whole(arguments: object) -> bool:
    try:
        return isinstance(json.loads(arguments) if isinstance(arguments, str) else arguments, dict)
    except ValueError:
        return False


def _native(message: AIMessage, calls: list[Json]) -> Json | None:
    """Signatures are in the content's blocks, or for Gemini in `additional_kwargs`."""
    extra = {name: value for name, value in message.additional_kwargs.items() if value and name not in _READ_ELSEWHERE}
    blocks = [block for block in message.content if isinstance(block, dict)]
    # The Responses API refuses a call's id without its reasoning, which cannot go back unless it came encrypted.
    lost = any(
        block.get("type") == "reasoning" and "summary" in block and not block.get("encrypted_content")
        for block in blocks
    )
    if lost or not (blocks or extra):
        return None
    kept = ("model_provider", "output_version")
    native = {
        "content": message.content,
        "calls": [call["id"] for call in calls],
        "additional_kwargs": extra,
        "response_metadata": {
            name: message.response_metadata[name] for name in kept if name in message.response_metadata
        },
    }
    return dict(to_jsonable_python(native, bytes_mode="base64", fallback=str))


def _usage(message: AIMessage) -> Json:
    if not (used := message.usage_metadata):
        return {}
    return {
        "prompt_tokens": used["input_tokens"],
        "completion_tokens": used["output_tokens"],
        "prompt_tokens_details": {"cached_tokens": used.get("input_token_details", {}).get("cache_read")},
        "completion_tokens_details": {"reasoning_tokens": used.get("output_token_details", {}).get("reasoning")},
    }
