"""Who gets in, and what each may see. The routes come from the app's own table."""

import re

import pytest

from deskhand.console.app import ASSETS, is_page
from deskhand.server.requests.guard import STUDIO_ORIGIN
from evals.scripted import calls, says
from tests.support.ops import effects, set_up_ops


def data_routes(api, under="/"):
    routes = [route for route in api.client.app.routes if not is_page(route.path)]
    assert len(routes) == len(api.client.app.routes) - 2 > 20
    return [
        (method, route.path) for route in routes if route.path.startswith(under) for method in route.methods - {"HEAD"}
    ]


def test_every_route_that_holds_data_refuses_strangers(connect, monkeypatch):
    monkeypatch.setenv("DESKHAND_STUDIO", "yes")
    api = connect()
    known = {"Authorization": f"Bearer {api.token}"}
    for method, path in data_routes(api):
        for headers, status in [
            ({}, 401),
            ({"Authorization": "Bearer wrong"}, 401),
            ({"x-auth-scheme": "langsmith"}, 401),
            ({"x-auth-scheme": "langsmith", "Origin": STUDIO_ORIGIN}, 403),
            (known | {"Origin": "http://127.0.0.1:8000"}, 403),
            (known | {"Host": "notes.example"}, 403),
        ]:
            assert api.client.request(method, path, headers=headers).status_code == status, (path, headers)


def test_no_route_shows_or_changes_another_users_records(desk, organized, connect):
    owner = connect()
    memory = owner.post("/memory/add", text="My locker is number 4471")["id"]
    bob, action, files = owner.as_user("bob"), organized.approvals[0].id, desk.files()
    ids = {"run": organized.run, "thread": organized.thread, "action": action}
    bodies = {
        "/decisions": {"decisions": [{"action": action, "approve": True}]},
        "/decisions/outcomes": {"actions": [action]},
        "/runs": {"job": {"name": "demo"}, "thread": organized.thread},
        "/memory/add": {"text": "I drink tea"},
        "/memory/correct": {"id": memory, "text": "My locker is gone"},
    }
    for method, template in data_routes(owner, "/api/"):
        path = template.removeprefix("/api").format(**ids)
        assert bob.send(method, path, {}, user="owner").status_code == 403, path
        names_memory = {"id": memory} if path.startswith("/memory/") else {}
        body, query = (bodies.get(path, names_memory), {}) if method == "POST" else (None, names_memory)
        answer = bob.send(method, path, body, **query)
        if "{" in template or names_memory or method == "POST" or path.startswith(("/library", "/settings")):
            assert answer.status_code in (403, 404) or path == "/memory/add", (path, answer.text)
        else:
            assert answer.is_success and not re.search(f"{organized.run}|4471|file_note|{desk.root.name}", answer.text)
    assert bob.get("/pulse")["waiting"] == 0 < owner.get("/pulse")["waiting"]
    assert desk.files() == files and owner.get("/memory")["profile"][0]["id"] == memory
    assert owner.get("/memory", user="bob")["profile"][0]["text"] == "I drink tea"
    folders = {"inbox": str(desk.inbox), "library": str(desk.library)}
    assert "Only the owner" in bob.send("POST", "/runs", {"job": folders}).text


def test_the_token_says_who_decided_and_a_role_sees_only_what_it_decides(desk, model, connect):
    set_up_ops(desk, {"send_mail": {"approvers": ["lead"]}})
    owner = connect()
    ann, lead = owner.as_user("ann"), owner.as_user("lee", "lead")
    model.script(calls("send_mail", to="bo@example.com"), says("Sent."))
    run = ann.post("/runs", goal="Mail bo@example.com", desk="ops")["run"]
    (action,) = ann.when_idle(run)["waiting"]
    yes = {"action": action, "approve": True}
    assert [each.get(f"/approvals/{action}")["may_approve"] for each in (ann, lead)] == [False, True]
    assert lead.get("/pulse")["waiting"] == 1 and lead.send("GET", f"/runs/{run}").status_code == 404
    assert ann.send("POST", "/decisions", {"decisions": [yes]}).status_code == 403
    for forged in ({"decisions": [yes], "user": "lee"}, {"decisions": [yes | {"decided_by": "lee"}]}):
        assert ann.send("POST", "/decisions", forged).status_code == 422
    for _ in range(2):
        lead.post("/decisions", decisions=[yes])
    assert ann.when_idle(run)["answer"] == "Sent." and effects(desk) == ["mail bo@example.com"]
    assert [(row["kind"], row["user"]) for row in lead.get("/audit")["rows"]] == [("decision", "lee")]


@pytest.mark.slow
def test_users_get_tokens_and_lose_them(desk, connect):
    api = connect()

    def me(token):
        return api.client.get("/api/me", headers={"x-api-key": token}).json()

    first = desk.command("users", "add", "小林", "--role", "lead", "--json")["token"]
    assert (me(first)["name"], me(first)["roles"], me(first)["folders"]) == ("小林", ["lead"], None)
    assert "already" in desk.command("users", "add", "小林", code=2)
    assert desk.command("users", "roles", "小林", "--role", "a,b", "--json")[1] == {"name": "小林", "roles": ["a", "b"]}
    second = desk.command("users", "token", "小林", "--new").strip()
    assert ("name" in me(first), "name" in me(second)) == (False, True)
    assert desk.command("users", "remove", "小林", "--json") == [{"name": "owner", "roles": ["owner"]}]
    assert "name" not in me(second)
    assert desk.command("users", "token", "owner").strip() == api.token
    assert len(api.get("/audit", kind="admin")["rows"]) == 4
    assert second.encode() not in b"".join(path.read_bytes() for path in desk.home.glob("ledger.sqlite*"))


@pytest.mark.parametrize("path", ["/overview?days=0", "/audit?before=1e99", "/runs?status=odd", "/runs?before=nan"])
def test_a_wrong_query_names_its_fault(connect, path):
    api = connect()
    answer = api.client.get(f"/api{path}", headers={"x-api-key": api.token})
    assert answer.status_code == 422 and re.search(r"\?(\w+)", path)[1] in answer.text


def test_the_page_is_locked_down(connect):
    client = connect().client
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/assets/%2e%2e/app.py").status_code == 404
    scripts = "".join(path.read_text() for path in ASSETS.rglob("*.js"))
    assert not re.search(r"innerHTML|insertAdjacentHTML|https?://(?!www.w3.org/2000/svg|…)", scripts)
