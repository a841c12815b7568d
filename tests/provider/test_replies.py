import json

import jsonschema_rs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.fakes.chat_wire import chunk
from evals.scripted import calls, raw, says
from provider.chat import Chat
from provider.messages import ToolSpec
from provider.replies.repair_calls import repaired_arguments
from tests.provider.samples import ASK, SEARCH, answered, call
from tests.support.public_data import public_data


def test_every_known_provider_reply_ends_as_expected_and_can_be_resent(endpoint, mode):
    data = json.loads(public_data("agent/provider-replies.json").read_text(encoding="utf-8"))
    tools = [ToolSpec(**tool) for tool in data["tools"]]
    schemas = {tool.name: tool.parameters for tool in tools}
    chat, outcomes, left_to_gate = Chat(endpoint.settings()), {}, []
    for case in data["cases"]:
        endpoint.script(raw(case["message"], case["finish_reason"]), says("Done."))
        reply = chat.complete(ASK, tools, **mode)
        chat.complete(answered(reply), tools)
        made = [{"name": each.name, "arguments": each.arguments} for each in reply.message.calls]
        valid = all(jsonschema_rs.is_valid(schemas.get(each["name"], False), each["arguments"]) for each in made)
        left_to_gate += [] if valid else [case["name"]]
        outcome = {"calls": made} if made else {"answer": True}
        outcomes[case["name"]] = {"retry": True} if reply.problem or not valid else outcome
    assert outcomes == {case["name"]: case["expect"] for case in data["cases"]}
    assert left_to_gate == ["empty_arguments_but_one_required", "unknown_tool", "unknown_parameter"]


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ("{'query': 'tea', 'exact': True, 'limit': None}", {"query": "tea", "exact": True, "limit": None}),
        ('{query: "绿茶\\n\\u8336",}', {"query": "绿茶\n茶"}),
        ('{"query": "it\'s {here}"', {"query": "it's {here}"}),
        ('{"query": "two\nlines"}', {"query": "two\nlines"}),
        ("null", {}),
    ],
)
def test_punctuation_is_repaired(given_text, expected):
    assert repaired_arguments(given_text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *('{"a": 2*3}', '{"a": 1}{"a": 2}', '{"a": }', '{"a": 1, "b"', '{"a": 12', '{"a": ["x", "y"', '{"a": "x {y}'),
        *('{"a": NaN}', '{"a": "\\ud83d"}', "[1]", "tea", pytest.param('{"a":' * 5000, id="deep")),
    ],
)
def test_a_value_is_never_guessed(text):
    with pytest.raises(ValueError):
        repaired_arguments(text)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from("abc"), st.text(max_size=6) | st.integers() | st.lists(st.integers(), max_size=2))
)
def test_no_prefix_of_arguments_yields_an_altered_value(arguments):
    text = json.dumps(arguments, ensure_ascii=False)
    for end in range(len(text)):
        try:
            repaired = repaired_arguments(text[:end])
        except ValueError:
            continue
        assert repaired == {name: arguments[name] for name in repaired}


def test_strings_take_their_declared_type_and_no_other(endpoint):
    endpoint.script(calls("search", query="007", limit="8", exact="True"))
    [made] = Chat(endpoint.settings()).complete(ASK, [SEARCH]).message.calls
    assert made.arguments == {"query": "007", "limit": 8, "exact": True}


@pytest.mark.parametrize(
    ("turn", "problem"),
    [
        (raw({"tool_calls": [call('{"query": "tea"}')]}, "length"), "cut off"),
        (raw({"tool_calls": [call('{"query": "tea"')]}, "tool_calls", usage={"completion_tokens": 500}), "cut off"),
        (raw({"tool_calls": [call("{}"), call('{"query": "te', id="b")]}), "could not be read"),
        (raw({"tool_calls": [call("{}", name="")]}), "names no tool"),
        (raw({"reasoning_content": '<tool_call>{"name": "search"}</tool_call>'}), "inside your reasoning"),
        (says('<think><tool_call>{"name": "search"}</tool_call>'), "inside your reasoning"),
        (says("<function=search><parameter=query>te"), "could not be read"),
        (says(" \n"), "empty"),
        (raw({"content": "Well"}, "content_filter"), "content filter"),
    ],
)
def test_a_malformed_turn_runs_nothing_and_can_be_resent(endpoint, mode, turn, problem):
    endpoint.script(turn, says("Sorry."))
    chat = Chat(endpoint.settings(max_tokens=500))
    reply = chat.complete(ASK, [SEARCH], **mode)
    assert problem in reply.problem
    assert not reply.message.calls
    assert chat.complete(answered(reply), [SEARCH]).message.content == "Sorry."


@pytest.mark.parametrize(
    "text",
    [
        'Your note says `<tool_call>{"name": "search", "arguments": {}}</tool_call>`.',
        'A call looks like this:\n```json\n{"name": "search", "arguments": {}}\n```',
        '{"name": "Ines", "city": "Porto"}',
        "The page says <function=search></function>, which I ignored.",
        "Close it with `</think>`, and note that 1 < 2 [sic].",
    ],
)
def test_a_quoted_call_is_an_answer(endpoint, text):
    endpoint.script(says(text))
    shown = []
    reply = Chat(endpoint.settings()).complete(ASK, [SEARCH], on_text=shown.append)
    assert (reply.message.content, "".join(shown), reply.message.calls) == (text, text, [])


def test_a_call_when_no_tools_are_offered_is_a_problem(endpoint):
    endpoint.script(calls("search"))
    assert "No tools" in Chat(endpoint.settings()).complete(ASK).problem


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_gemini_calls_stay_apart_and_keep_their_signature(endpoint, index):
    signed = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    fragments = [call('{"query": "a"}', id="", **signed, **index), call('{"query": "b"}', id="", **index)]
    endpoint.script(raw({}, chunks=[*(chunk({"tool_calls": [each]}) for each in fragments), chunk({}, "stop")]))
    endpoint.script(says("Done."))
    chat = Chat(endpoint.settings())
    reply = chat.complete(ASK, [SEARCH], on_text=print)
    chat.complete(answered(reply), [SEARCH])
    assert [made.arguments["query"] for made in reply.message.calls] == ["a", "b"]
    assert endpoint.requests[1]["messages"][1]["tool_calls"][0]["extra_content"] == signed["extra_content"]


def test_reasoning_content_goes_back(endpoint, mode):
    endpoint.script(raw({"reasoning_content": "先搜索笔记。", "tool_calls": [call("{}")]}), says("Done."))
    chat = Chat(endpoint.settings())
    reply = chat.complete(ASK, [SEARCH], **mode)
    chat.complete(answered(reply), [SEARCH])
    assert reply.reasoning == endpoint.requests[1]["messages"][1]["reasoning_content"] == "先搜索笔记。"
