"""Bodies follow what DashScope's and OpenRouter's users have reported."""

import json
import time

import pytest

from evals.fakes.chat_wire import chunk
from evals.scripted import calls, fails, raw, says
from provider.chat import Chat
from provider.errors import ContextOverflow, EndpointError, ToolsRefused
from tests.provider.samples import ASK, SEARCH, answered, call

TOKEN_LIMIT = "For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit"
ENCRYPTED = {"type": "reasoning.encrypted", "data": "CiQB", "id": "a", "format": "google-gemini-v1", "index": 0}


def upstream(status, message):
    return fails(status, "Provider returned error", code=status, metadata={"raw": message, "provider_name": "Google"})


@pytest.mark.parametrize("words", ["Allocated quota exceeded.", f"You exceeded your current quota. {TOKEN_LIMIT}"])
def test_dashscopes_limit_is_waited_out_for_more_than_a_minute(endpoint, monkeypatch, words):
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    endpoint.script(*[fails(429, words, code="insufficient_quota")] * 4, says("Hi."))
    assert Chat(endpoint.settings()).complete(ASK).message.content == "Hi."
    assert sum(waits) > 60


def test_dashscopes_spent_free_quota_is_not_waited_for(endpoint):
    endpoint.script(fails(429, "Free allocated quota exceeded.", code="insufficient_quota"))
    with pytest.raises(EndpointError, match="balance"):
        Chat(endpoint.settings()).complete(ASK)


def test_reasoning_details_go_back_to_the_same_model_only(endpoint, mode):
    endpoint.script(raw({"tool_calls": [call("{}")], "reasoning_details": [ENCRYPTED]}), says("Hi."), says("Hi."))
    history = answered(Chat(endpoint.settings()).complete(ASK, [SEARCH], **mode))
    for model in ("scripted", "another"):
        Chat(endpoint.settings(model=model)).complete(history, [SEARCH])
    same, other = (request["messages"][1] for request in endpoint.requests[1:])
    assert same == other | {"reasoning_details": [ENCRYPTED]} != other


def test_streamed_details_are_joined_into_whole_blocks(endpoint):
    text = {"type": "reasoning.text", "index": 0}
    fragments = [text | {"text": "Let"}, text | {"text": " me"}, text | {"signature": "Et8B"}, ENCRYPTED]
    deltas = [*({"reasoning_details": [each]} for each in fragments), {"content": "Hi.", "reasoning_details": []}]
    endpoint.script(raw({}, chunks=[*map(chunk, deltas), chunk({}, "stop")]), says("Hi."))
    chat = Chat(endpoint.settings())
    chat.complete(answered(chat.complete(ASK, on_text=[].append)))
    whole = text | {"text": "Let me", "signature": "Et8B"}
    assert endpoint.requests[1]["messages"][1]["reasoning_details"] == [whole, ENCRYPTED]


def test_a_call_stored_without_details_gets_googles_placeholder(endpoint):
    words = "Gemini models require OpenRouter reasoning details. Function call is missing a thought_signature."
    endpoint.script(calls("search"), upstream(400, words), says("Hi."))
    chat = Chat(endpoint.settings())
    chat.complete(answered(chat.complete(ASK, [SEARCH])), [SEARCH])
    turn = endpoint.requests[2]["messages"][1]
    assert turn["reasoning_details"][0]["id"] == turn["tool_calls"][0]["id"]


def test_the_error_behind_openrouters_own_is_shown_and_understood(endpoint):
    endpoint.script(upstream(400, json.dumps({"error": {"message": f"Bad tool schema for {endpoint.key}"}})))
    endpoint.script(upstream(400, "prompt is too long: 9 tokens > 8 maximum"))
    with pytest.raises(EndpointError, match=r"400: Bad tool schema for \[secret\]"):
        Chat(endpoint.settings()).complete(ASK)
    with pytest.raises(ContextOverflow):
        Chat(endpoint.settings()).complete(ASK)


def test_geminis_signatures_are_left_out_for_a_provider_that_refuses_them(endpoint):
    signed = call("{}", extra_content={"google": {"thought_signature": "s"}})
    endpoint.script(raw({"tool_calls": [signed]}), fails(400, "property 'extra_content' is unsupported"), says("Hi."))
    chat = Chat(endpoint.settings())
    chat.complete(answered(chat.complete(ASK, [SEARCH])), [SEARCH])
    assert "extra_content" not in str(endpoint.requests[2])


def test_a_calls_own_limit_is_lifted_for_a_model_that_spends_it_on_reasoning(endpoint):
    endpoint.script(raw({"content": '{"a": "long'}, "length"), raw({"reasoning_content": "Hm"}, "length"))
    endpoint.script(says("{}"), says("{}"))
    replies = [Chat(endpoint.settings()).complete(ASK, max_tokens=5) for _ in range(3)]
    assert [(bool(reply.problem), reply.usage.calls) for reply in replies] == [(True, 1), (False, 2), (False, 1)]
    assert [request.get("max_tokens") for request in endpoint.requests] == [5, 5, None, None]


def test_earlier_calls_become_text_where_they_are_refused_without_tools(endpoint):
    words = "The toolConfig field must be defined when using toolUse and toolResult content blocks."
    endpoint.script(calls("search", query="tea"), upstream(400, words), says("Found."), says("Found."))
    chat = Chat(endpoint.settings())
    history = answered(chat.complete(ASK, [SEARCH]))
    assert chat.complete(history).message.content == "Found."
    chat.complete(history, [SEARCH])
    closing, with_tools = (request["messages"][-1] for request in endpoint.requests[2:])
    assert (closing["role"], "Found it." in closing["content"], with_tools["role"]) == ("user", True, "tool")


def test_a_stop_of_white_space_is_left_out_for_claude(endpoint):
    endpoint.script(upstream(400, "stop_sequences: each stop sequence must contain non-whitespace"), says("{}"))
    Chat(endpoint.settings(stop="\n\n\t")).complete(ASK, schema=SEARCH.parameters)
    assert endpoint.requests[1].keys() & {"stop", "response_format"} == {"response_format"}


def test_openrouter_says_that_a_model_takes_no_tools(endpoint):
    endpoint.script(fails(404, "No endpoints found that support tool use."))
    with pytest.raises(ToolsRefused):
        Chat(endpoint.settings()).complete(ASK, [SEARCH])
