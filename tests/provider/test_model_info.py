"""Each body has the fields of that server's documented answer."""

import pytest

from evals.scripted import ScriptedEndpoint, Turn, fails, says
from provider.chat import Chat
from provider.errors import EndpointError
from provider.model_info import ModelInfo, model_info, with_server_window
from tests.provider.samples import ASK, OLLAMA
from tests.provider.test_chat import Verdict


def listing(**entry):
    return {"/v1/models": {"data": [{"id": "scripted", **entry}]}}


LLAMA_CPP = listing(id="a.gguf", owned_by="llamacpp", meta={"n_ctx_train": 131072, "n_params": 135_000_000})
SERVERS = {
    "ollama": (OLLAMA, ModelInfo("ollama", 4096, 2_500_000_000)),
    "old ollama": (OLLAMA | {"/api/ps": {"models": [{"name": "x"}]}}, ModelInfo("ollama", None, 2_500_000_000)),
    "llama.cpp": (
        LLAMA_CPP | {"/props": {"default_generation_settings": {"n_ctx": 2048}}},
        ModelInfo("llama.cpp", 2048, 135_000_000),
    ),
    "llama.cpp behind a proxy": (LLAMA_CPP, ModelInfo("llama.cpp", None, 135_000_000)),
    "vllm": (listing(owned_by="vllm", max_model_len=40960), ModelInfo("vllm", 40960)),
    "openrouter": (listing(context_length=200_000), ModelInfo(None, 200_000)),
    "lm studio": (
        listing(owned_by="organization_owner")
        | {"/api/v0/models": {"data": [{"id": "scripted", "max_context_length": 9999, "loaded_context_length": 4096}]}},
        ModelInfo("lmstudio", 4096),
    ),
    "silent": ({}, ModelInfo()),
    "another model": (listing(id="other", context_length=100), ModelInfo()),
    "no number": (listing(context_length="long"), ModelInfo()),
    "a web page": ({"/v1/models": "<html>"}, ModelInfo()),
    "a failure": ({"/v1/models": Turn(status=500, body={})}, ModelInfo()),
}


@pytest.mark.parametrize("server", SERVERS)
def test_what_each_server_tells(endpoint, server):
    endpoint.pages, told = SERVERS[server]
    assert model_info(endpoint.settings()) == told
    assert with_server_window(endpoint.settings()).context_window == (told.context_window or 32_768)
    assert len(endpoint.pages_asked) == len(set(endpoint.pages_asked))
    assert not endpoint.requests


def test_a_users_own_window_wins(endpoint):
    endpoint.pages = OLLAMA
    assert with_server_window(endpoint.settings(context_window=32_768)).context_window == 32_768
    assert not endpoint.pages_asked


def test_the_server_is_asked_again_after_a_failed_call(endpoint):
    assert model_info(endpoint.settings()) == ModelInfo()
    endpoint.script(fails(404, "model 'scripted' not found"))
    with pytest.raises(EndpointError):
        Chat(endpoint.settings()).complete(ASK)
    endpoint.pages = OLLAMA
    assert model_info(endpoint.settings()).server == "ollama"


def test_a_redirect_is_not_followed(endpoint):
    with ScriptedEndpoint() as elsewhere:
        elsewhere.pages = listing(context_length=100)
        endpoint.pages = {"/v1/models": Turn(status=307, body={}, headers={"Location": f"{elsewhere.url}/models"})}
        assert model_info(endpoint.settings()) == ModelInfo()
        assert not elsewhere.pages_asked


def test_a_local_server_holds_a_judgement_to_its_schema(endpoint):
    endpoint.pages = OLLAMA
    endpoint.script(says('{"topics": ["tea"]}'))
    assert Chat(endpoint.settings()).ask_json(ASK, Verdict)[0].topics == ["tea"]
    assert endpoint.requests[0]["response_format"]["json_schema"]["schema"] == Verdict.model_json_schema()
