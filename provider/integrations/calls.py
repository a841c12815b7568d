"""Turn a Chat Completions request into a call of a LangChain chat model."""

import json
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from provider.integrations.models import chat_model
from provider.messages import Json
from provider.replies.signed_reasoning import NATIVE
from state.model import ANTHROPIC, ModelSettings

_SAMPLING = ("temperature", "top_p")
_LONGEST_ID = 64


def stream_reply(settings: ModelSettings, request: Json, timeout: Any) -> Iterator[BaseMessage]:
    turns = request["messages"]
    messages = _messages(turns)
    options = {name: request[name] for name in _SAMPLING if name in request}
    if limit := request.get("max_tokens") or request.get("max_completion_tokens"):
        options["max_tokens"] = limit
    arguments: Json = {"timeout": timeout} if takes_call_options(settings) else {}
    if form := request.get("response_format"):
        arguments["response_format"] = form | {"json_schema": {"strict": False} | form["json_schema"]}
    if settings.provider:
        options |= settings.extra_body
    else:
        arguments |= _responses_arguments(settings, request)
    if settings.provider == ANTHROPIC:
        if not _may_think(options, turns):
            del options["thinking"]
        if "tools" in request or any(turn["role"] == "assistant" for turn in turns):  # Writing to the cache costs more.
            _mark_for_cache(messages)
    model: Any = chat_model(settings, options)
    if tools := request.get("tools"):
        model = model.bind_tools(tools, **{name: request[name] for name in ("parallel_tool_calls",) if name in request})
    yield from model.stream(messages, stop=list(request.get("stop", ())) or None, **arguments)


def takes_call_options(settings: ModelSettings) -> bool:
    """Whether the class is known to take a `timeout` with each call."""
    return settings.provider in (None, ANTHROPIC)


def _responses_arguments(settings: ModelSettings, request: Json) -> Json:
    """`extra_body` may have been written for Chat Completions, where two of its fields have other names."""
    body = dict(settings.extra_body)
    renamed: Json = {name: body.pop(name) for name in ("reasoning_effort", "verbosity") if name in body}
    include = {"include": request["include"]} if "include" in request else {}
    return {"extra_body": body, **renamed, **include}


def _messages(turns: list[Json]) -> list[BaseMessage]:
    messages: list[BaseMessage] = []
    taken: set[str] = set()
    ids: dict[str, str] = {}
    for position, turn in enumerate(turns):
        if turn["role"] == "assistant":
            # Some servers give the same ids on every turn, which these APIs refuse.
            for number, call in enumerate(turn.get("tool_calls", ())):
                usable = call["id"] not in taken and len(call["id"]) <= _LONGEST_ID
                ids[call["id"]] = call["id"] if usable else f"call_{position}_{number}"
                taken.add(call["id"])
            messages.append(_assistant(turn, ids))
        elif turn["role"] == "tool":
            messages.append(ToolMessage(turn["content"], tool_call_id=ids[turn["tool_call_id"]]))
        else:
            messages.append((SystemMessage if turn["role"] == "system" else HumanMessage)(turn["content"]))
    return messages


def _assistant(turn: Json, ids: dict[str, str]) -> AIMessage:
    """The reply as it came, unless its words or calls have been changed since."""
    functions = {ids[call["id"]]: call["function"] for call in turn.get("tool_calls", ())}
    calls = [
        {"id": name, "name": each["name"], "args": json.loads(each["arguments"])} for name, each in functions.items()
    ]
    if native := turn.get(NATIVE):
        content = native["content"]
        if isinstance(content, list):  # The Responses API reads a call from its block, which lacks any repair.
            content = [
                block | functions.get(block.get("call_id", ""), {}) if isinstance(block, dict) else block
                for block in content
            ]
        message = AIMessage(
            content,
            tool_calls=calls,
            additional_kwargs=native["additional_kwargs"],
            response_metadata=native["response_metadata"],
        )
        if message.text.strip() == turn["content"] and native["calls"] == list(functions):
            return message
    return AIMessage(turn["content"], tool_calls=calls)


def _may_think(options: Json, turns: list[Json]) -> bool:
    """Anthropic refuses a thinking budget that the limit cannot hold, or that starts amid a chain of calls."""
    thinking = options.get("thinking")
    if not (isinstance(thinking, dict) and (budget := thinking.get("budget_tokens"))):
        return True
    asked = max((position for position, turn in enumerate(turns) if turn["role"] == "user"), default=0)
    began_thinking = all("thinking" in str(turn.get(NATIVE)) for turn in turns[asked + 1 : asked + 2])
    return began_thinking and bool(options.get("max_tokens", budget + 1) > budget)


def _mark_for_cache(messages: list[BaseMessage]) -> None:
    """The first mark covers the tools and the instructions, which other threads share. The last covers this one."""
    for message in (messages[0], messages[-1]):
        if isinstance(message.content, str) and message.content:
            message.content = [{"type": "text", "text": message.content, "cache_control": {"type": "ephemeral"}}]
