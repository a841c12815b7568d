import pytest

from deskhand.api.pytest_plugin import scratch_home
from deskhand.environment import prepare_process
from evals.scripted import ScriptedEndpoint
from librarian.files import unfinished
from tests.support import postgres
from tests.support.desk import Desk

prepare_process()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a home of its own, and none of the developer's settings."""
    path = scratch_home(tmp_path_factory, monkeypatch)
    monkeypatch.setenv("DESKHAND_LANGUAGE", "en")
    with postgres.database_for(path):
        yield path


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    """A test's files were all written a moment ago, and it need not wait to see whether they grow."""
    monkeypatch.setattr(unfinished, "PAUSE_SECONDS", 0)


@pytest.fixture
def desk(tmp_path, home):
    """A small library, an empty inbox, and both ways to drive Deskhand on them."""
    return Desk(tmp_path, home)


@pytest.fixture
def model(monkeypatch):
    """A scripted endpoint that Deskhand is set to use. Unused or missing replies fail the test."""
    with ScriptedEndpoint(key="sk-test-0123456789abcdef") as endpoint:
        monkeypatch.setenv("DESKHAND_MODEL", "scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        monkeypatch.setenv("OPENAI_API_KEY", endpoint.key)
        yield endpoint
