"""A company's backend, against the real `deskhand serve` application on a socket."""

import json
import re
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import uvicorn

from deskhand.console.app import console_app
from deskhand.server.launch import listen
from deskhand.server.requests.tokens import Tokens
from deskhand.services.handover import HandoverService
from evals.scripted import calls, fails, says
from ledger.schema import actions
from state.config.edit import editing_config
from state.config.settings import Settings
from state.errors import UsageError
from state.runs import Person
from tests.support.inboxes import webhook
from tests.support.server import until
from tests.support.shop import SUPERVISOR, SUPPORT, open_shop, rows

PAGE = (Path(__file__).parents[3] / "docs" / "backend.md").read_text(encoding="utf-8")
TOKEN = "backend-0123456789abcdefghij"
THREAD = "/backend/customers/C1001/threads/t"


@pytest.fixture
def shop(desk, monkeypatch):
    monkeypatch.setenv("SHOP_BACKEND_TOKEN", TOKEN)
    with open_shop(desk.home, monkeypatch) as shop:
        with (desk.home / "deskhand.yaml").open("a", encoding="utf-8") as config:
            config.write(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
        yield shop


@contextmanager
def serving(desk):
    desk.ledger.people.remove("C1001")  # A backend's customer is not a user of the console.
    listener = listen(0)
    server = uvicorn.Server(uvicorn.Config(console_app(desk.service), log_config=None))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    url, headers = f"http://127.0.0.1:{listener.getsockname()[1]}", {"Authorization": f"Bearer {TOKEN}"}
    try:
        with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False) as client:
            yield client
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture
def api(desk, shop):
    with serving(desk) as client:
        yield client


def large_refund(api, model):
    """Returns the request that then waits for a supervisor."""
    model.script(calls("create_refund", order_id="A10002", amount=6000, reason="Faulty"))
    (asked,) = api.post(f"{THREAD}/messages", json={"text": "Refund A10002"}).json()["requests"]
    (waiting,) = api.post(f"{THREAD}/requests/{asked['id']}/confirm").json()["requests"]
    assert (asked["waits_for"], waiting["waits_for"], asked["args"]["amount"]) == ("customer", "staff", 6000)
    return waiting["id"]


def test_a_message_that_is_sent_again_under_its_key_is_one_turn(api, model):
    model.script(says("Hello."), says("Hello again."), says("Hello there."))
    sent = {"text": " 你好 ", "key": "1"}
    first, again = (api.post(f"{THREAD}/messages", json=sent).json() for _ in range(2))
    assert (again["id"], again["answer"]) == (first["id"], "Hello.")
    assert api.post(f"{THREAD}/messages", json=sent | {"text": "Bye"}).status_code == 409
    assert api.post(f"{THREAD}/messages", json=sent | {"key": "2"}).json()["answer"] == "Hello again."
    assert api.post(f"{THREAD}2/messages", json=sent).json()["answer"] == "Hello there."


def test_the_exchange_on_the_page(api, shop, model):
    model.script(calls("create_refund", order_id="A20001", amount=50, reason="Late"), says("It is refunded."))
    names = {"URL": str(api.base_url).rstrip("/"), "TOKEN": TOKEN}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    again = api.post(f"{names['thread']}/requests/{names['request']['id']}/confirm").json()
    names["api"].close()
    assert again == names["turn"] and again["answer"] == "It is refunded."
    assert [each["summary"] for each in again["receipts"]] == ["refund RF0001 of 50.0 on order A20001"]
    assert len(rows(shop, "refunds")) == 1


@pytest.mark.parametrize("keep_both", [False, True])
def test_confirming_one_of_two_refunds_withdraws_the_other_unless_both_are_kept(api, model, keep_both):
    for amount in (300, 500):
        model.script(calls("create_refund", order_id="A10002", amount=amount, reason="Faulty"))
        (asked,) = api.post(f"{THREAD}/messages", json={"text": f"Refund {amount} of A10002"}).json()["requests"]
    model.script(says("That is all."))
    api.post(f"{THREAD}/requests/{asked['id']}/confirm", json={"keep_both": keep_both})
    first = api.get(THREAD).json()["turns"][0]
    assert [each["id"] for each in first["requests" if keep_both else "receipts"]] == asked["rivals"]


def test_an_answer_streams(api, model):
    model.script(says("Let me look.") + calls("get_order", order_id="A10001"), says("已经发货了。\n\nevent: turn"))
    sent = api.post(f"{THREAD}/messages", json={"text": "A10001 到哪了"}, headers={"Accept": "text/event-stream"})
    text, events = "", [re.fullmatch("event: (.*)\ndata: (.*)", each) for each in sent.text.strip().split("\n\n")]
    for event in events[:-1]:
        text = "" if event[1] == "reset" else text + json.loads(event[2])["text"]
    assert (events[-1][1], json.loads(events[-1][2])["answer"]) == ("turn", text)
    assert text.startswith("已经发货了")


def test_it_cannot_decide_for_a_role_but_can_withdraw(api, shop, model):
    waiting = large_refund(api, model)
    assert api.post(f"{THREAD}/requests/{waiting}/confirm").status_code == 403
    for elsewhere in ("C1002/threads/t", "C1001/threads/other"):
        assert api.post(f"/backend/customers/{elsewhere}/requests/{waiting}/withdraw").status_code == 404
    assert "risk" not in api.get(THREAD).text
    model.script(says("As you wish."))
    turn = api.post(f"{THREAD}/requests/{waiting}/withdraw").json()
    assert (turn["status"], turn["receipts"][0]["outcome"], rows(shop, "refunds")) == ("done", "withdrawn", [])


def test_it_fetches_what_staff_decide_and_write_and_nothing_meant_for_them(desk, api, model):
    waiting = large_refund(api, model)
    model.script(says("It was declined."), calls("hand_over", reason="Looks like fraud."), fails(401, "internal"))
    thread = desk.reject(waiting, SUPERVISOR, message="Fraud list").thread
    late = api.post(f"{THREAD}/requests/{waiting}/withdraw"), api.post(f"{THREAD}/messages", json={"text": "Why?"})
    staff = HandoverService(desk.service, SUPPORT, thread)
    staff.say("Please send a photo.")
    staff.say("Any angle will do.")
    staff.hand_back()
    api.post(f"{THREAD}/messages", json={"text": "Here"})
    fetched = api.get(THREAD)
    answers = [turn["answer"] for turn in fetched.json()["turns"]]
    assert answers == ["It was declined.", "Please send a photo.", "Any angle will do.", ""]
    assert not re.search("(?i)fraud|risk|internal", "".join(each.text for each in (*late, fetched)))


def test_it_reaches_nothing_else(desk, api, model):
    model.script(says("Hello."))
    foreign = desk.ask("Hello", "t", Person(name="C1001"))
    for name in ("t", foreign.thread):
        assert api.get(f"/backend/customers/C1001/threads/{name}").json()["turns"] == []
    assert api.post(f"{THREAD}/turns/{foreign.run}/resume").status_code == 404
    for name in ("owner", "supervisor", "support"):
        assert api.post(f"/backend/customers/{name}/threads/t/messages", json={"text": "Hi"}).status_code == 403
    for more, status in (({"desk": "notes"}, 403), ({"desk": "manager"}, 403), ({"job": "demo"}, 422)):
        assert api.post(f"{THREAD}/messages", json={"text": "Hi"} | more).status_code == status
    for path in ("/api/me", "/api/audit", "/api/approvals", f"/api/runs/{foreign.run}/trace"):
        assert api.get(path).status_code == 401
    for token in (Tokens(desk.home, desk.ledger).owners(), "x"):
        assert api.get(THREAD, headers={"Authorization": f"Bearer {token}"}).status_code == 401


def test_public_url_admits_its_host_and_origin_only(api):
    def status(host, origin):
        return api.get(THREAD, headers={"Host": host, "Origin": origin}).status_code

    assert status("desk.example.com", "https://desk.example.com") == 200
    assert status("127.0.0.1", "https://desk.example.com") == 200  # A proxy that rewrites Host.
    assert status("desk.example.com", "https://other.example.com") == 403
    assert status("desk.example.com", "http://desk.example.com") == 403
    assert status("other.example.com", "https://other.example.com") == 403


def test_a_server_notices_an_expiry_by_itself(desk, shop, model):
    with webhook() as hook:
        with editing_config(desk.home / "deskhand.yaml") as config:
            url = hook.url + "?:to={user}"
            config["notify"] = {"every": 0.05, "roles": {"supervisor": url}, "other_users": url}
        with serving(desk) as api:
            large_refund(api, model)
            desk.ledger.database.write(actions.update().values(expires_at=time.time()))
            until(
                lambda: {each["to"] for each in hook.got if "expired" in each["title"]} == {"supervisor", "C1001"},
                "both",
            )
            assert api.get(THREAD).json()["turns"][0]["receipts"][0]["outcome"] == "expired"


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("backends: {b: {token: x, desks: [manager]}}", "can delegate to notes"),
        ("backends: {b: {token: x, desks: [nots]}}", "no desk nots"),
        ("backends: {b: {token: short, desks: [notes]}}", "at least 24"),
        ("public_url: https://example.com/desk", "with no path"),
    ],
)
def test_an_unsafe_config_is_refused(desk, config, cause):
    desk.configure(config)
    with pytest.raises(UsageError, match=cause):
        Settings.load()
        console_app(desk.service)


def test_messages_keep_their_order_and_one_reply_answers_all_that_wait(desk, api, model):
    def send(text):
        return api.post(f"{THREAD}/messages", json={"text": text}).json()

    first = send("I want to talk to a human")
    staff = HandoverService(desk.service, SUPPORT, desk.ledger.runs.get(first["id"]).thread)
    staff.take_over()
    send("Hello?")
    for _ in range(2):  # A double click, on the earlier of the two.
        desk.approve(first["requests"][0]["id"], SUPPORT, message="First.")
    staff.say("Second.")
    thread = api.get(THREAD).json()
    said = [("user", "I want to talk to a human"), ("user", "Hello?"), ("staff", "First."), ("staff", "Second.")]
    assert [(each["speaker"], each["text"]) for each in thread["messages"]] == said
    assert [text for turn in thread["turns"] for text in (turn["message"], turn["answer"]) if text] == [
        text for _, text in said
    ]
    assert not any(turn["requests"] for turn in thread["turns"]) and SUPPORT.name not in str(thread["messages"])
    earlier = api.get(THREAD, params={"before": thread["turns"][1]["id"]}).json()
    assert ([each["id"] for each in earlier["turns"]], earlier["has_earlier"]) == ([first["id"]], False)


def test_a_failed_turn_has_an_apology_that_names_what_was_done_and_can_be_resumed(api, model, shop):
    model.script(calls("create_refund", order_id="A10002", amount=5, reason="Faulty"), fails(401), says("好了。"))
    (asked,) = api.post(f"{THREAD}/messages", json={"text": "A10002 退款 5 元"}).json()["requests"]
    failed = api.post(f"{THREAD}/requests/{asked['id']}/confirm").json()
    assert (failed["status"], failed["answer"]) == ("failed", "")
    assert "不要再次申请：create_refund" in failed["apology"]
    resumed = api.post(f"{THREAD}/turns/{failed['id']}/resume").json()
    assert (resumed["answer"], resumed["apology"], len(resumed["receipts"])) == ("好了。", "", 1)
