"""From `init` to a goal, as a user goes."""

import json

import pytest
import yaml
from typer.testing import CliRunner

from deskhand.cli import app
from deskhand.cli.admin import choose_model
from evals.scripted import calls, says
from provider.presets import PRESETS
from state.config.settings import Settings
from state.errors import UsageError
from tests.provider.integrations.standins import KEY

TOOL_TEST = (calls("get_weather", city="Oslo"), says("Rain."))
DESK = "desks: {ops: {tools: {calculator: {level: L2}}}}\n"


def init(desk, *options):
    CliRunner().invoke(app, ["init", *options], catch_exceptions=False)
    return yaml.safe_load((desk.home / "deskhand.yaml").read_text())["endpoint"]


def test_a_thread_moves_from_openai_to_anthropic(desk, openai, anthropic, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    desk.configure(DESK)
    openai.script(*TOOL_TEST, calls("calculator", expression="6 * 7"), says("42."))
    assert init(desk, "--base-url", openai.url, "--model", openai.model)["api_key"] == "${OPENAI_API_KEY}"
    first = desk.ask("What is 6 times 7?", desk="ops")
    assert first.answer == "42."
    assert "gAAAA3" in json.dumps(openai.requests[-1])

    desk.stop()
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    anthropic.script(says("OK"), *TOOL_TEST, calls("calculator", expression="42 * 2"), says("84."))
    saved = init(desk, "--provider", "Anthropic", "--base-url", anthropic.url, "--model", anthropic.model)
    assert (saved["provider"], saved["api_key"]) == ("anthropic", "${ANTHROPIC_API_KEY}")
    assert desk.ask("And twice that?", first.thread, desk="ops").answer == "84."
    assert all(part in json.dumps(anthropic.requests[-1]) for part in ("6 * 7", "sig4"))
    assert not anthropic.refusals[1:]


def test_init_gives_a_preset_only_its_own_key(desk, endpoint, monkeypatch):
    monkeypatch.setattr(choose_model, "PRESETS", [preset._replace(base_url=endpoint.url) for preset in PRESETS])
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-0123456789")
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    with pytest.raises(UsageError, match="Set DEEPSEEK_API_KEY"):
        choose_model.given_model(desk.home, "DeepSeek", None, "scripted", {})
    monkeypatch.setenv("DEEPSEEK_API_KEY", endpoint.key)
    endpoint.script(*[says("OK"), *TOOL_TEST] * 2)
    assert init(desk, "--provider", "DeepSeek", "--model", "scripted")["api_key"] == "${DEEPSEEK_API_KEY}"
    monkeypatch.setattr(endpoint, "key", None)
    assert "api_key" not in init(desk, "--provider", "Ollama", "--model", "scripted")


def test_init_saves_the_endpoint_that_it_tested(desk, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", endpoint.key)
    endpoint.script(says("OK"), *TOOL_TEST)
    init(desk, "--provider", "OpenAI", "--base-url", endpoint.url, "--model", "anthropic:c")
    model = Settings.load().model_for("notes")
    assert (model.provider, model.model, model.base_url) == (None, "anthropic:c", endpoint.url)
