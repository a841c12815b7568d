import pytest

from evals.scripted import ScriptedEndpoint
from provider import model_info, quirks


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr(quirks, "_learnt", {})  # A later endpoint may get the same port.
    monkeypatch.setattr(model_info, "_known", {})
    with ScriptedEndpoint(key="sk-test-0123456789abcdef") as scripted:
        yield scripted


@pytest.fixture(params=["whole", "streamed"])
def mode(request):
    """The keyword arguments of `complete` for each way to receive a reply."""
    return {"on_text": [].append} if request.param == "streamed" else {}
