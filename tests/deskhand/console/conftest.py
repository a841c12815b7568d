import pytest
from starlette.testclient import TestClient

from deskhand.console.app import console_app
from deskhand.server.requests.tokens import Tokens
from tests.support.notes import INBOX
from tests.support.server import until


class Api:
    """The console's API in this process, as one user."""

    def __init__(self, desk, client, name="owner"):
        self._desk, self.client = desk, client
        tokens = Tokens(desk.home, desk.ledger)
        self.token = tokens.owners() if name == "owner" else tokens.renew(name)

    def as_user(self, name, *roles):
        self._desk.ledger.people.set_roles(name, roles)
        return Api(self._desk, self.client, name)

    def send(self, method, path, body=None, **query):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.client.request(method, f"/api{path}", json=body, params=query, headers=headers)

    def get(self, path, **query):
        return _json(self.send("GET", path, **query))

    def post(self, path, **body):
        return _json(self.send("POST", path, body))

    def when_idle(self, run):
        until(lambda: self.get(f"/runs/{run}")["status"] != "running", "the run to pause or end")
        return self.get(f"/runs/{run}/outcome")


def _json(response):
    assert response.is_success, response.text
    return response.json()


@pytest.fixture
def connect(desk):
    """Call it once the desk is configured."""
    return lambda: Api(desk, TestClient(console_app(desk.service), "http://127.0.0.1"))


@pytest.fixture
def organized(desk):
    desk.drop(INBOX)
    return desk.organize()
