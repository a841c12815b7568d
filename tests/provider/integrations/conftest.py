import pytest

from provider import model_info, quirks
from state.model import ModelSettings
from tests.provider.integrations.standins import KEY, Anthropic, OpenAI


def serving(standin, monkeypatch, **fixed):
    monkeypatch.setattr(quirks, "_learnt", {})
    monkeypatch.setattr(model_info, "_known", {})
    values = {"model": standin.model, "base_url": standin.url, "api_key": KEY, "retry_wait": 0, **fixed}
    standin.settings = lambda **changes: ModelSettings(**values | changes)
    with standin:
        yield standin
    assert not standin.steps


@pytest.fixture
def openai(monkeypatch):
    yield from serving(OpenAI(), monkeypatch)


@pytest.fixture
def anthropic(monkeypatch):
    yield from serving(Anthropic(), monkeypatch, provider="anthropic")


@pytest.fixture(params=["openai", "anthropic"])
def api(request):
    return request.getfixturevalue(request.param)
