"""Which model the config, the environment and a desk choose, and which key goes with it."""

import pytest

from state.config.desks import Desk, ModelOptions
from state.config.endpoints import resolve_model
from state.model import ANTHROPIC_URL, OPENAI_URL, ModelSettings

LOCAL = "http://localhost:11434/v1"
GATEWAY = "https://gateway.example/v1"
SAVED_CLAUDE = {"provider": "anthropic", "model": "c", "base_url": ANTHROPIC_URL, "api_key": "k"}
KEYS = {"OPENAI_API_KEY": "openai-key", "ANTHROPIC_API_KEY": "anthropic-key"}
OWN = {"model": "m", "base_url": LOCAL, "api_key": "own-key"}
CLAUDE = ("anthropic", "c", ANTHROPIC_URL, "anthropic-key")


@pytest.mark.parametrize(
    ("shared", "environment", "desk", "chosen"),
    [
        ({}, {"DESKHAND_MODEL": "anthropic:c"}, {}, CLAUDE),
        (OWN, {"DESKHAND_MODEL": "anthropic:c", "OPENAI_BASE_URL": LOCAL}, {}, CLAUDE),
        (OWN, {}, {"provider": "anthropic", "model": "c"}, CLAUDE),
        ({"model": "anthropic:c"}, {"OPENAI_BASE_URL": LOCAL}, {}, CLAUDE),
        ({"model": "anthropic:c"}, {}, {"base_url": LOCAL}, ("anthropic", "c", "http://localhost:11434", None)),
        ({"model": "anthropic:c", "api_key": "k"}, {}, {"model": "m", "base_url": LOCAL}, (None, "m", LOCAL, None)),
        ({"model": "anthropic:c", "api_key": "k"}, {}, {"model": "openai:m"}, (None, "m", OPENAI_URL, "openai-key")),
        (
            {"model": "anthropic:c"},
            {"DESKHAND_MODEL": "m", "OPENAI_BASE_URL": LOCAL},
            {},
            (None, "m", LOCAL, "openai-key"),
        ),
        ({"model": "groq:m"}, {}, {}, ("groq", "m", "", None)),
        ({"provider": "ollama"}, {}, {"model": "mistral:7b"}, (None, "mistral:7b", LOCAL, None)),
        ({}, {"DESKHAND_MODEL": "ollama:qwen3:14b"}, {}, (None, "qwen3:14b", LOCAL, None)),
        (OWN, {}, {"model": "deepseek:7b"}, (None, "deepseek:7b", LOCAL, "own-key")),
        ({"model": "ft:gpt-4.1:me::1"}, {}, {}, (None, "ft:gpt-4.1:me::1", OPENAI_URL, "openai-key")),
        ({}, {"DESKHAND_MODEL": "os:system:m"}, {}, ("os", "system:m", "", None)),
        ({"model": "${NAME}"}, {"NAME": "anthropic:c"}, {}, CLAUDE),
        ({"model": "${UNSET}"}, {}, {"model": "m"}, (None, "m", OPENAI_URL, "openai-key")),
        ({"provider": "Anthropic", "model": "c"}, {}, {}, CLAUDE),
        (OWN | {"base_url": GATEWAY}, {"DESKHAND_MODEL": "ollama:m"}, {}, (None, "m", LOCAL, None)),
        (OWN | {"base_url": OPENAI_URL}, {"DESKHAND_MODEL": "groq:m"}, {}, ("groq", "m", "", None)),
        (SAVED_CLAUDE, {}, {"model": "openai:m"}, (None, "m", OPENAI_URL, "openai-key")),
        ({"model": "m"}, {"DESKHAND_MODEL": "anthropic:c"}, {"api_key": "the-desks-openai-key"}, CLAUDE),
        ({}, {"DESKHAND_MODEL": "anthropic:c"}, {"api_key": "k"}, (*CLAUDE[:3], "k")),
        (OWN | {"provider": "openai", "model": "anthropic:c"}, {}, {}, (None, "anthropic:c", LOCAL, "own-key")),
    ],
)
def test_each_provider_gets_only_its_own_address_and_key(monkeypatch, shared, environment, desk, chosen):
    for name, value in (KEYS | environment).items():
        monkeypatch.setenv(name, value)
    model = resolve_model(ModelOptions(**shared), Desk(**desk), "deskhand.yaml")
    assert (model.provider, model.model, model.base_url, model.api_key and model.api_key.get_secret_value()) == chosen


@pytest.mark.parametrize(
    ("desk", "override", "url", "key"),
    [
        ({"model": "m"}, {"model": "anthropic:c"}, ANTHROPIC_URL, None),
        ({"model": "m", "base_url": LOCAL}, {"provider": "anthropic", "model": "c"}, ANTHROPIC_URL, None),
        ({"model": "anthropic:c"}, {"model": "d"}, ANTHROPIC_URL, "k"),
        ({"model": "m", "base_url": LOCAL}, {"model": "mistral:7b"}, LOCAL, "k"),
    ],
)
def test_a_desks_key_stays_with_its_provider_under_an_override(desk, override, url, key):
    model = resolve_model(ModelOptions(), Desk(**desk, api_key="k"), "", ModelOptions(**override))
    assert (model.base_url, model.api_key and model.api_key.get_secret_value()) == (url, key)


def test_azures_version_stays_with_its_address():
    shared = ModelOptions(model="m", base_url="https://r.openai.azure.com", api_version="2024-10-21")
    assert resolve_model(shared, Desk(), "").api_version == "2024-10-21"
    assert resolve_model(shared, Desk(base_url=LOCAL), "").api_version is None


@pytest.mark.parametrize(
    ("pasted", "path", "version", "responses"),
    [
        ("/", "/openai/v1", None, None),
        ("/openai/v1/responses", "/openai/v1", None, True),
        ("/openai/responses?api-version=2025-04-01-preview", "/openai", "2025-04-01-preview", True),
        ("/openai/deployments/d/chat/completions?api-version=2024-10-21", "/openai/deployments/d", "2024-10-21", None),
    ],
)
def test_an_address_from_azures_portal_is_understood(pasted, path, version, responses):
    resource = "https://r.openai.azure.com"
    model = ModelSettings(model="d", base_url=resource + pasted)
    assert (model.base_url, model.api_version, model.use_responses_api) == (resource + path, version, responses)
