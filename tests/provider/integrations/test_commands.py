"""From `init` to a goal, as a user goes."""

import json

import yaml
from typer.testing import CliRunner

from deskhand.cli import app
from evals.scripted import calls, says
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
