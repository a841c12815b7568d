"""A class that is named by its path, with none of the comforts of the first-party ones."""

import time

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from pydantic import SecretStr

from evals.fakes.chat_wire import chunk
from evals.scripted import calls, raw, says
from provider.chat import Chat
from provider.errors import EndpointError, ToolsRefused
from state.model import ModelSettings
from tests.provider.samples import ASK, SEARCH, answered, call

OWN_KEY = "own-key-0123456789"


class Plain(BaseChatModel):
    arguments: str = "{}"
    pause: float = 0
    fails: bool = False
    token: SecretStr = SecretStr(OWN_KEY)
    _llm_type = "plain"

    def bind_tools(self, tools):
        return self

    def _generate(self, messages, stop=None):
        time.sleep(self.pause)
        if self.fails:
            raise RuntimeError(f"No good: {OWN_KEY}")
        message = AIMessage("", tool_calls=[{"id": None, "name": "search", "args": {"query": "tea"}}])
        return ChatResult(generations=[ChatGeneration(message=message)])


class Streaming(Plain):
    def _stream(self, messages, stop=None):
        made = {"index": 0, "id": "a", "name": "search", "args": self.arguments}
        yield ChatGenerationChunk(message=AIMessageChunk("", tool_call_chunks=[made]))


class Toolless(Plain):
    bind_tools = BaseChatModel.bind_tools


def ask(kind, timeout=None, **options):
    settings = ModelSettings(
        model="m", provider=f"{__name__}:{kind}", extra_body=options, timeout=timeout, max_retries=0
    )
    return Chat(settings).complete(ASK, [SEARCH])


def test_a_class_that_does_not_stream_calls_tools():
    [made] = ask("Plain").message.calls
    assert (bool(made.id), made.arguments) == (True, {"query": "tea"})


@pytest.mark.parametrize(("arguments", "runs"), [('{"query": "tea"}', True), ('{"query": "tea"', False), ("", False)])
def test_with_no_finish_reason_only_whole_arguments_count(arguments, runs):
    assert bool(ask("Streaming", arguments=arguments).message.calls) == runs


def test_a_class_without_a_timeout_is_given_up():
    with pytest.raises(EndpointError, match="silent"):
        ask("Plain", timeout=0.05, pause=5)


def test_a_key_that_the_class_found_by_itself_is_redacted():
    with pytest.raises(EndpointError, match=r"No good: \[secret\]"):
        ask("Plain", fails=True)


def test_a_third_partys_class_reaches_its_server(endpoint):
    endpoint.script(
        calls("search", query="tea"), raw({"tool_calls": [call('{"query": "te')]}, "length"), says("Found.")
    )
    chat = Chat(endpoint.settings(provider="langchain_openai:ChatOpenAI"))
    history = answered(chat.complete(ASK, [SEARCH]))
    assert "cut off" in chat.complete(history, [SEARCH]).problem
    assert chat.complete(history, [SEARCH]).message.content == "Found."


@pytest.mark.parametrize(
    ("provider", "advice"),
    [
        ("baseten", "pip install langchain-baseten"),
        ("antropic", "Supported model providers are: anthropic"),
        ("no_such_package:Chat", "No module named 'no_such_package'.*pip install"),
        ("pathlib:Path", "not a LangChain chat model"),
    ],
)
def test_a_provider_that_cannot_be_used_says_why(provider, advice):
    with pytest.raises(EndpointError, match=advice):
        Chat(ModelSettings(model="m", provider=provider)).complete(ASK)


def test_a_class_without_tools_refuses_them_as_a_server_does():
    with pytest.raises(ToolsRefused):
        ask("Toolless")


@pytest.mark.parametrize(("first", "is_whole"), [("stop", True), ("length", False)])
def test_a_finish_reason_may_come_twice(endpoint, first, is_whole):
    endpoint.script(raw({}, chunks=[chunk({"role": "assistant", "content": "Hi."}, first), chunk({}, "stop")]))
    reply = Chat(endpoint.settings(provider="langchain_openai:ChatOpenAI")).complete(ASK)
    assert (reply.problem is None) == is_whole


def test_langsmiths_gateway_gets_no_key_that_was_meant_for_the_provider(endpoint, monkeypatch):
    monkeypatch.setenv("LANGSMITH_GATEWAY", endpoint.url)
    with pytest.raises(EndpointError, match="LANGSMITH_GATEWAY"):
        Chat(endpoint.settings(provider="langchain_openai:ChatOpenAI", base_url="")).complete(ASK)
    assert not endpoint.requests
