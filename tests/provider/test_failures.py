import logging
import socket
import time
import traceback
from email.utils import formatdate

import pytest

from evals.fakes.chat_wire import chunk, completion_of
from evals.scripted import Turn, calls, fails, raw, says
from provider.chat import Chat
from provider.errors import ContextOverflow, DeadlineReached, EndpointError
from provider.messages import Message
from tests.provider.samples import ASK, SEARCH, answered


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def test_passing_failures_are_retried_with_growing_waits(endpoint, mode, waits):
    overloaded = raw({"content": ""}, "insufficient_system_resource")
    endpoint.script(fails(429), fails(503), says("Hello there.", dropped=True), overloaded, says("Hello there."))
    assert Chat(endpoint.settings(retry_wait=1)).complete(ASK, **mode).message.content == "Hello there."
    assert all(2**step <= wait <= 1.25 * 2**step for step, wait in zip(range(4), waits, strict=True))


def test_the_endpoint_may_name_the_wait(endpoint, waits):
    date = formatdate(time.time() + 60, usegmt=True)
    endpoint.script(fails(429, retry_after=7), fails(429, "Please retry in 12.5s."), fails(503, retry_after=date))
    endpoint.script(fails(429, retry_after=3600))
    with pytest.raises(EndpointError, match="wait of 3600 s"):
        Chat(endpoint.settings()).complete(ASK)
    assert waits == [7, 12.5, pytest.approx(45, abs=15)]


def test_retries_end(endpoint):
    endpoint.script(fails(500), fails(502, "Bad gateway"))
    with pytest.raises(EndpointError, match=r"502: Bad gateway\. Tried 2 times"):
        Chat(endpoint.settings(max_retries=1)).complete(ASK)


def test_a_silent_endpoint_times_out_and_is_tried_again(endpoint):
    endpoint.always(says("Late.", delay=60))
    with pytest.raises(EndpointError, match=r"Raise timeout.*Tried 2 times"):
        Chat(endpoint.settings(timeout=0.05, max_retries=1)).complete(ASK)


@pytest.mark.parametrize("turn", [says("Late.", delay=60), fails(429, retry_after=60)])
def test_the_deadline_cuts_waiting_short(endpoint, turn):
    endpoint.always(turn)
    with pytest.raises(DeadlineReached):
        Chat(endpoint.settings()).complete(ASK, deadline=time.monotonic() + 0.1)


def test_an_error_inside_a_stream_is_retried(endpoint):
    endpoint.script(raw({}, chunks=[chunk({"content": "H"}), {"error": {"message": "Overloaded"}}]), says("Hi."))
    assert Chat(endpoint.settings()).complete(ASK, on_text=[].append).message.content == "Hi."


def test_an_unreachable_endpoint_names_the_setting(endpoint):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        settings = endpoint.settings(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        with pytest.raises(EndpointError, match=r"Cannot reach.*OPENAI_BASE_URL"):
            Chat(settings).complete(ASK)


@pytest.mark.parametrize(
    ("turn", "advice"),
    [
        (Turn(status=400, body=[{"error": {"message": "Please pass a valid API key"}}]), "OPENAI_API_KEY"),
        (fails(404, "The model `x` does not exist."), "DESKHAND_MODEL"),
        (fails(400, "Model Not Exist"), "DESKHAND_MODEL"),
        (Turn(status=404, body="404 page not found"), "OPENAI_BASE_URL"),
        (Turn(body="<html>Welcome</html>"), "OPENAI_BASE_URL"),
        (fails(429, "You exceeded your current quota", code="insufficient_quota"), "balance"),
        (fails(400, "gemma:2b does not support tools"), "tool_calling: auto"),
        (fails(400, "Invalid max_tokens value, the valid range is [1, 8192]"), "8192"),
    ],
)
def test_a_lasting_failure_is_not_retried_and_says_what_to_change(endpoint, turn, advice):
    endpoint.script(turn)
    with pytest.raises(EndpointError, match=advice):
        Chat(endpoint.settings()).complete(ASK, [SEARCH])


@pytest.mark.parametrize(
    ("status", "message", "window"),
    [
        (400, "This model's maximum context length is 128000 tokens. However, you requested 130000 tokens", 128000),
        (400, "Input tokens exceed the configured limit of 272000 tokens.", 272000),
        (400, "Your input exceeds the context window of this model.", None),
        (400, "<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 30720]", 30720),
        (400, "The input token count (132478) exceeds the maximum number of tokens allowed (131072).", 131072),
        (400, "The input token count exceeds the maximum number of tokens allowed 1048576", 1048576),
        (400, "The decoder prompt (length 9001) is longer than the maximum model length of 8192", 8192),
        (400, "request (3010 tokens) exceeds the available context size (2048 tokens), try increasing it", 2048),
        (400, "However, the model is loaded with context length of only 4096 tokens, which is not enough.", 4096),
        (500, "no user query found in messages", None),
    ],
)
def test_each_form_of_overflow_is_known(endpoint, mode, status, message, window):
    endpoint.script(fails(status, message))
    with pytest.raises(ContextOverflow) as caught:
        Chat(endpoint.settings()).complete(ASK, **mode)
    assert caught.value.window == window


@pytest.mark.parametrize("text", ["tea and cake " * 3000, "请整理会议笔记。" * 2000], ids=["English", "Chinese"])
def test_ollama_dropping_part_of_the_prompt_is_an_overflow(endpoint, text):
    def ollama(read):
        body = completion_of({"content": "Hi."}, "stop", {"prompt_tokens": read})
        return Turn(body={**body, "system_fingerprint": "fp_ollama"})

    endpoint.script(ollama(9100), ollama(2050))
    chat, long = Chat(endpoint.settings()), [Message(role="user", content=text)]
    assert chat.complete(long).message.content == "Hi."
    with pytest.raises(ContextOverflow, match="OLLAMA_CONTEXT_LENGTH") as caught:
        chat.complete(long)
    assert caught.value.window == 4096


def test_refused_settings_are_adapted_and_cached(endpoint):
    endpoint.script(
        fails(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        fails(400, "Unsupported value: 'temperature' does not support 0.2 with this model."),
        fails(400, "parameter.enable_thinking must be set to false for non-streaming calls"),
        *[says("Hi.")] * 2,
    )
    for _ in range(2):
        assert Chat(endpoint.settings(max_tokens=99)).complete(ASK).message.content == "Hi."
    last = endpoint.requests[-1]
    assert (last["max_completion_tokens"], last["stream"]) == (99, True)
    assert not {"temperature", "max_tokens"} & last.keys()


def test_history_is_adapted_to_what_the_endpoint_asks_for(endpoint):
    endpoint.script(
        calls("search"),
        fails(400, "The `reasoning_content` in the thinking mode must be passed back to the API."),
        fails(400, "Function call is missing a thought_signature in functionCall parts."),
        says("Hi."),
        fails(400, "property 'reasoning_content' is unsupported"),
        says("Hi."),
    )
    chat = Chat(endpoint.settings())
    history = answered(chat.complete(ASK, [SEARCH]))
    chat.complete(history, [SEARCH])
    turn = endpoint.requests[-1]["messages"][1]
    assert turn["reasoning_content"] == ""
    assert turn["tool_calls"][0]["extra_content"]["google"]["thought_signature"]
    chat.complete(history, [SEARCH])
    assert "reasoning_content" not in endpoint.requests[-1]["messages"][1]


def test_the_key_is_in_no_error_log_or_raw_reply(endpoint, mode, caplog):
    caplog.set_level(logging.DEBUG)
    wrong, seen = "sk-wrong-0123456789", []
    endpoint.script(fails(400, f"Bad header: Bearer {endpoint.key}"), fails(500, endpoint.key))
    for key in (wrong, endpoint.key, endpoint.key):
        with pytest.raises(EndpointError) as caught:
            Chat(endpoint.settings(api_key=key, max_retries=0)).complete(ASK, **mode)
        assert caught.value.__context__ is None
        seen += [*traceback.format_exception(caught.value), str(vars(caught.value))]
    endpoint.script(raw({"content": "Hi.", "debug": {"authorization": endpoint.key}}))
    seen += [Chat(endpoint.settings()).complete(ASK, **mode).model_dump_json(), caplog.text]
    assert not [text for text in seen if wrong in text or endpoint.key in text]


def test_a_key_in_the_environment_is_not_sent_unasked(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", endpoint.key)
    with pytest.raises(EndpointError, match="needs a key"):
        Chat(endpoint.settings(api_key=None)).complete(ASK)
