"""The tests here share one plain `langgraph dev` and its home, and each has its own notes and threads."""

import shutil
from pathlib import Path

import pytest

from deskhand.server.requests.tokens import Tokens
from tests.support import postgres
from tests.support.notes import INBOX
from tests.support.server import LANGGRAPH, Server


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    with postgres.database_for(path := tmp_path_factory.mktemp("shared-home")):
        yield path


@pytest.fixture(scope="session")
def server(tmp_path_factory, shared_home):
    clone = tmp_path_factory.mktemp("clone")
    shutil.copy(Path(__file__).parents[3] / "langgraph.json", clone)
    with Server([LANGGRAPH, "dev", "--no-browser", "--no-reload"], shared_home, clone) as started:
        yield started


@pytest.fixture
def desk(desk, shared_home, monkeypatch):
    monkeypatch.setenv("DESKHAND_HOME", str(shared_home))
    desk.home = shared_home
    desk.drop(INBOX)
    return desk


@pytest.fixture
def bob(desk):
    """Another user's token."""
    desk.ledger.people.set_roles("bob", [])
    return Tokens(desk.home, desk.ledger).renew("bob")
