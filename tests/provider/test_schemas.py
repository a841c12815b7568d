import pytest

from evals.scripted import fails, says
from provider.chat import Chat
from provider.errors import EndpointError
from tests.provider.samples import ASK

SCHEMA = {"type": "object", "properties": {"thought": {"type": "string"}, "action": {"type": "object"}}}
OTHER = {"type": "object"}


@pytest.mark.parametrize("tool_calling", ["native", "text"])
@pytest.mark.parametrize(
    "text", ['{"name": "search", "arguments": {"query": "tea"}}', '{"thought": "a </think> b",\n"x": "<tool_call>"}']
)
def test_a_reply_to_a_schema_is_text(endpoint, mode, tool_calling, text):
    endpoint.script(says(text))
    reply = Chat(endpoint.settings(tool_calling=tool_calling)).complete(ASK, schema=SCHEMA, **mode)
    assert (reply.message.content, reply.message.calls, reply.problem) == (text, [], None)
    assert list(endpoint.requests[0]["response_format"]["json_schema"]["schema"]["properties"]) == ["thought", "action"]


@pytest.mark.parametrize(
    ("refusal", "takes_others"),
    [
        (fails(400, "This response_format type is unavailable now"), False),
        (fails(400, "'response_format' of type 'json_schema' is not supported with this model."), False),
        (fails(400, "Invalid schema for response_format 'reply': 'oneOf' is not supported."), True),
        (fails(500, "invalid JSON schema in format"), True),
    ],
)
def test_a_refused_schema_is_left_out_from_then_on(endpoint, refusal, takes_others):
    endpoint.script(refusal, *[says("{}")] * 3)
    for schema in (SCHEMA, SCHEMA, OTHER):
        Chat(endpoint.settings()).complete(ASK, schema=schema)
    assert ["response_format" in request for request in endpoint.requests] == [True, False, False, takes_others]


def test_a_refusal_for_another_reason_teaches_nothing(endpoint):
    endpoint.script(fails(400), fails(400), says("{}"))
    with pytest.raises(EndpointError):
        Chat(endpoint.settings()).complete(ASK, schema=SCHEMA)
    Chat(endpoint.settings()).complete(ASK, schema=SCHEMA)
    assert "response_format" in endpoint.requests[2]


def test_a_call_can_lower_the_limit_on_tokens(endpoint):
    endpoint.always(says("Hi."))
    for own in (None, 500, 50):
        Chat(endpoint.settings(max_tokens=own)).complete(ASK, max_tokens=100)
    assert [request["max_tokens"] for request in endpoint.requests] == [100, 100, 50]
