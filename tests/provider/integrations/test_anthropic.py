import pytest

from evals.scripted import calls, raw, says
from provider.chat import Chat
from provider.errors import EndpointError
from provider.messages import Message, ToolCall
from provider.model_info import with_server_window
from provider.probe import check_key, list_models
from tests.provider.integrations.standins import KEY, anthropic_error
from tests.provider.samples import ASK, SEARCH, answered

BUDGETED = {"model": "claude-haiku-4-5", "extra_body": {"thinking": {"type": "enabled", "budget_tokens": 1024}}}


def test_the_instructions_and_the_thread_are_cached_but_no_single_question(anthropic):
    anthropic.script(calls("search"), says("Found."), says("Hi."))
    chat, system = Chat(anthropic.settings()), Message(role="system", content="Be brief.")
    first = chat.complete([system, *ASK], [SEARCH])
    assert first.reasoning == "Thought number 1."
    chat.complete([system, *answered(first)], [SEARCH])
    chat.complete([system, *ASK])
    _, chain, single = anthropic.requests
    assert chain["system"][0]["cache_control"] == chain["messages"][-1]["content"][-1]["cache_control"]
    assert chain["messages"][1]["content"][0] == {"type": "thinking", "thinking": first.reasoning, "signature": "sig1"}
    assert "cache_control" not in str(single)


def test_a_thinking_budget_is_sent_where_it_can_be(anthropic):
    anthropic.script(calls("search"), says("Found."), says("Found."), says("OK"))
    chat = Chat(anthropic.settings(**BUDGETED))
    chat.complete(answered(chat.complete(ASK, [SEARCH])), [SEARCH])
    unsigned = Message(role="assistant", calls=[ToolCall(id="a", name="search")])
    chat.complete([*ASK, unsigned, Message(role="tool", call_id="a", content="None.")], [SEARCH])
    check_key(chat.settings)
    assert ["thinking" in request for request in anthropic.requests] == [True, True, False, False]


def test_overload_inside_the_stream_is_retried(anthropic):
    anthropic.script(raw({}, chunks=[anthropic_error(200, "overloaded_error", "Overloaded").body]), says("Hi."))
    assert Chat(anthropic.settings()).complete(ASK).message.content == "Hi."


@pytest.mark.parametrize(
    ("turn", "advice"),
    [
        (
            anthropic_error(400, "invalid_request_error", "Your credit balance is too low."),
            "balance.*ANTHROPIC_API_KEY",
        ),
        (anthropic_error(404, "not_found_error", "model: claude-x"), "DESKHAND_MODEL"),
    ],
)
def test_a_lasting_failure_says_what_to_change(anthropic, turn, advice):
    anthropic.script(turn)
    with pytest.raises(EndpointError, match=advice):
        Chat(anthropic.settings()).complete(ASK)


def test_a_key_in_the_environment_is_not_sent_unasked(anthropic, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    with pytest.raises(EndpointError, match=r"needs a key\. Set ANTHROPIC_API_KEY"):
        Chat(anthropic.settings(api_key=None)).complete(ASK)
    assert KEY not in str(anthropic.headers)


@pytest.mark.parametrize("provider", ["anthropic", None])
def test_its_models_are_listed_for_a_good_key_only(anthropic, provider):
    assert list_models(anthropic.settings(provider=provider)) == [anthropic.model]
    with pytest.raises(EndpointError, match="refused the key"):
        list_models(anthropic.settings(provider=provider, api_key="sk-wrong-0123456789"))


def test_the_window_is_the_models_own(anthropic):
    assert with_server_window(anthropic.settings(model="claude-haiku-4-5")).context_window == 200_000
