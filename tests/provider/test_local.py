import pytest

from evals.fakes.chat_wire import completion_of
from evals.scripted import Turn, says
from provider.chat import Chat
from provider.errors import ContextOverflow, EndpointError
from provider.messages import Message
from provider.model_info import window_advice
from state.model import ModelSettings
from tests.provider.samples import ASK, OLLAMA

THREAD = [*ASK, Message(role="assistant", content="茶" * 900), Message(role="user", content="Go on.")]


def ollama(read):
    body = completion_of({"content": "Hi."}, "stop", {"prompt_tokens": read})
    return Turn(body={**body, "system_fingerprint": "fp_ollama"})


def rendered(messages):
    return Turn(body={"_debug_info": {"rendered_template": "\n".join(message.content for message in messages)}})


@pytest.mark.parametrize(
    ("host", "seconds"),
    [
        *((host, 1800) for host in ("localhost:11434", "[::1]", "192.168.1.9", "ollama", "host.docker.internal")),
        *((host, 120) for host in ("api.deepseek.com", "8.8.8.8")),
    ],
)
def test_a_local_server_is_given_time_to_read(host, seconds):
    assert ModelSettings(model="m", base_url=f"http://{host}/v1").longest_silence == seconds
    assert ModelSettings(model="m", base_url=f"http://{host}/v1", timeout=7).longest_silence == 7


def test_a_local_server_that_stays_silent_is_not_asked_again(endpoint, monkeypatch):
    monkeypatch.setattr(ModelSettings, "longest_silence", 0.2)
    endpoint.always(says("Late.", delay=60))
    with pytest.raises(EndpointError, match=r"Raise timeout for a slow model\.$"):
        Chat(endpoint.settings()).complete(ASK)


def test_ollama_dropping_the_oldest_turn_is_an_overflow(endpoint):
    endpoint.pages = OLLAMA
    endpoint.script(ollama(1000), ollama(4000), rendered(THREAD), ollama(4000), rendered(THREAD[1:]))
    chat = Chat(endpoint.settings())
    assert [chat.complete(THREAD).message.content for _ in range(2)] == ["Hi.", "Hi."]
    with pytest.raises(ContextOverflow, match="OLLAMA_CONTEXT_LENGTH") as caught:
        chat.complete(THREAD)
    assert caught.value.window == 4096


def test_ollama_cutting_one_message_to_its_window_is_an_overflow(endpoint):
    endpoint.pages = OLLAMA
    endpoint.script(ollama(4096))
    with pytest.raises(ContextOverflow):
        Chat(endpoint.settings()).complete(ASK)


def test_a_small_or_overstated_window_gets_advice(endpoint):
    endpoint.pages = OLLAMA
    assert "OLLAMA_CONTEXT_LENGTH" in window_advice(endpoint.settings())
    assert "Remove the setting" in window_advice(endpoint.settings(context_window=32_768))
