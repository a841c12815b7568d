import pytest

from evals.scripted import calls, fails, raw, says
from provider.chat import Chat
from provider.errors import ContextOverflow, EndpointError
from provider.quirks import quirks_of
from state.model import ModelSettings
from tests.provider.integrations.standins import KEY
from tests.provider.samples import ASK, SEARCH, answered


def failed(code, message):
    response = {"id": "resp_1", "status": "failed", "output": [], "error": {"code": code, "message": message}}
    return raw({}, chunks=[{"type": "response.failed", "response": response}])


def test_a_refusal_of_tools_leads_to_it_and_nothing_is_stored(openai):
    openai.script(says("Looking.") + calls("search"), says("Found."))
    chat = Chat(openai.settings(max_tokens=500, extra_body={"reasoning_effort": "low"}))
    chat.complete(answered(chat.complete(ASK, [SEARCH])), [SEARCH])
    assert [path for path in openai.paths if path != "/v1/responses"] == ["/v1/chat/completions"]
    request = openai.requests[1]
    assert (request["store"], request["max_output_tokens"], request["reasoning"]) == (False, 500, {"effort": "low"})
    assert request["tools"][0]["strict"] is False
    _, reasoning, message, call, _ = request["input"]
    assert (reasoning["id"], message["phase"], call["id"][:3]) == ("rs_1", "commentary", "fc_")


@pytest.mark.parametrize(
    ("model", "used"), [("gpt-6-astra", True), ("o3-pro", True), ("gpt-5-chat-latest", False), ("gpt-4.1", False)]
)
def test_openais_reasoning_models_start_with_it(model, used):
    assert quirks_of(ModelSettings(model=model)).responses_api == used


def test_the_user_may_forbid_it(openai):
    with pytest.raises(EndpointError, match="Function tools"):
        Chat(openai.settings(use_responses_api=False)).complete(ASK, [SEARCH])
    assert "/v1/responses" not in openai.paths


def test_ids_do_not_go_back_without_their_reasoning(openai):
    openai.script(fails(400, "Encrypted content is not supported with this model."), calls("search"), says("Found."))
    chat = Chat(openai.settings())
    history = answered(chat.complete(ASK, [SEARCH]))
    openai.refusals.clear()
    assert chat.complete(history, [SEARCH]).message.content == "Found."
    assert not openai.refusals


def test_failures_inside_the_stream_are_told_apart(openai):
    openai.script(failed("server_error", "Try later."), failed("rate_limit_exceeded", "Slow down."))
    openai.script(failed("context_length_exceeded", "Your input exceeds the context window of this model."))
    openai.script(failed("insufficient_quota", "You exceeded your current quota."), failed("invalid_prompt", "No."))
    for kind, words in [(ContextOverflow, "too long"), (EndpointError, "balance"), (EndpointError, "invalid_prompt")]:
        with pytest.raises(kind, match=words):
            Chat(openai.settings()).complete(ASK, [SEARCH])


@pytest.mark.parametrize("path", ["", "/openai/deployments/gpt-6-astra/chat/completions"])
def test_azure_gets_its_paths_version_and_key_header(openai, path):
    openai.script(says("Hi."))
    address = f"{openai.url.removesuffix('/v1')}{path}?api-version=2025-04-01-preview"
    Chat(openai.settings(base_url=address, temperature=None)).complete(ASK, [SEARCH])
    paths = ["/openai/deployments/gpt-6-astra/chat/completions", "/openai/responses"]
    assert openai.paths == [f"{each}?api-version=2025-04-01-preview" for each in paths]
    assert all(sent["api-key"] == KEY and "authorization" not in sent for sent in openai.headers)
