"""Notifications, against a real SMTP server and a real webhook."""

import logging
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from deskhand.cli.admin.doctor import _checks
from deskhand.services.handover import HandoverService
from evals.scripted import calls, says
from ledger.locks import FileLocks
from ledger.schema import actions, notices
from ledger.tables.outbox import MOST_TRIES
from state.actions import ActionStatus
from state.config.channels import Address
from state.config.edit import editing_config
from tests.support.desk import read_files
from tests.support.inboxes import SECRET, mail_server, silent_port, webhook
from tests.support.server import free_port, until
from tests.support.shop import CUSTOMER, SUPERVISOR, SUPPORT, open_shop
from tools.notifications import notifier as notifiers
from tools.notifications.channels import open_channel, send
from tools.notifications.notifier import Notifier
from tools.notifications.spawn import NOTIFIER, SERVER

PAGE = (Path(__file__).parents[3] / "docs" / "notifications.md").read_text(encoding="utf-8")
HOSTILE = '坏了\r\nBcc: x@evil.test <!channel> <at user_id="all"></at> @all <b>now</b> [pay](x)'


@pytest.fixture
def hook(home, monkeypatch):
    """Every recipient's URL is this webhook, which is told who is meant."""
    with open_shop(home, monkeypatch), webhook() as hook:
        monkeypatch.setenv("HOOK", hook.url + "?:to={user}")
        notify(home, roles=dict.fromkeys(["supervisor", "support"], "${HOOK}"), other_users="${HOOK}")
        yield hook


@pytest.fixture
def deliver(desk):
    """Stands for a server, so that no process is called. Time is passed by moving the outbox's rows back."""

    def one_round(later=0):
        earlier = {name: notices.c[name] - later for name in ("due_at", "tried_at")}
        desk.ledger.database.write(notices.update().values(earlier))
        Notifier(desk.service.settings, desk.ledger).round()

    (desk.home / "locks").mkdir(exist_ok=True)
    with FileLocks(desk.home / "locks").hold(SERVER):
        yield one_round


def notify(home, **terms):
    with editing_config(home / "deskhand.yaml") as config:
        config["public_url"] = "https://desk.shop.test"
        config["notify"] = {**config.get("notify", {}), **terms}


def large_refund(desk, model, reason="Faulty"):
    """Returns what then waits for a supervisor."""
    model.script(calls("create_refund", order_id="A10002", amount=6000, reason=reason))
    return desk.approve(desk.ask("Refund A10002", person=CUSTOMER).approvals[0].id, CUSTOMER).approvals[0]


def told(hook):
    return [(each["to"], each["title"].removeprefix("Deskhand: ")) for each in hook.got]


def test_the_approver_gets_the_reason_and_a_link_and_the_customer_the_outcome(desk, hook, model, deliver, caplog):
    caplog.set_level(logging.DEBUG)
    with mail_server() as mail:
        notify(desk.home, roles={"supervisor": [mail.url, "${HOOK}"]})
        waiting = large_refund(desk, model, HOSTILE)
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(deliver, [0] * 3))
        deliver()
        model.script(says("已退款。"))
        desk.approve(waiting.id, SUPERVISOR)
        deliver(later=60)
        deliver(later=600)
    ((recipients, letter),) = mail.got
    assert (recipients, letter["Bcc"], letter.get_content_type()) == (["supervisors@shop.test"], None, "text/plain")
    assert told(hook) == [("supervisor", "1 waiting"), ("C1001", "1 finished")]
    for body in (letter.get_content(), hook.got[0]["message"]):
        assert all(part in body for part in ("坏了", "risk medium", f"https://desk.shop.test/#/approvals/{waiting.id}"))
        assert not re.search(r"[<>@\[]|^Bcc", body, re.MULTILINE)
    outcome = hook.got[1]["message"]
    assert "已退款。" in outcome and "refund RF0001 of 6000" in outcome and "risk" not in outcome
    assert SECRET not in caplog.text and SECRET.encode() not in b"".join(read_files(desk.home).values())


def test_an_expiry_is_told_to_both_sides(desk, hook, model, deliver):
    large_refund(desk, model)
    desk.ledger.database.write(actions.update().values(expires_at=time.time()))
    deliver()
    deliver(later=600)
    assert sorted(told(hook)) == [("C1001", "1 expired"), ("supervisor", "1 expired")]
    assert ["risk" in each["message"] for each in hook.got] == [to == "supervisor" for to, _ in told(hook)]


def test_a_hand_over_tells_staff_why_and_the_customer_only_the_answer(desk, hook, model, deliver):
    model.script(says("Hello."), calls("hand_over", reason="Looks like fraud."))
    desk.ask("Hello", person=CUSTOMER)
    thread = desk.ask("Help", person=CUSTOMER).thread
    deliver()
    HandoverService(desk.service, SUPPORT, thread).say("It ships on Friday.")
    deliver(later=60)
    assert told(hook) == [("support", "1 waiting"), ("C1001", "1 finished")]
    assert ["fraud" in each["message"] for each in hook.got] == [True, False]
    assert "It ships on Friday." in hook.got[1]["message"]


def test_200_waiting_are_one_message_and_the_next_waits_its_turn(desk, hook, model, deliver):
    waiting = large_refund(desk, model, "坏" * 500)
    first, run = desk.ledger.actions.get(waiting.id), desk.ledger.runs.get(waiting.run)
    more = [first.model_copy(update={"id": f"{run.id}-9-{n}", "step": 9, "position": n}) for n in range(201)]
    desk.ledger.actions.add(run, more[:199])
    deliver()
    desk.ledger.actions.add(run, more[199:])
    deliver(later=30)
    assert told(hook) == [("supervisor", "200 waiting")]
    assert len((hook.got[0]["title"] + hook.got[0]["message"]).encode()) < 2048
    desk.ledger.actions.move(run, more[200], ActionStatus.WITHDRAWN)
    deliver(later=31)
    assert told(hook)[1:] == [("supervisor", "1 waiting")]


def test_a_private_note_is_not_named(desk, deliver):
    with webhook() as hook:
        desk.configure(str({"notes": {"private": ["#x"]}, "notify": {"language": "zh", "users": {"owner": hook.url}}}))
        desk.drop({"diagnosis.md": "Zzyzx qwerty."})
        assert "diagnosis" in str(desk.organize().approvals)
        deliver()
        assert hook.got == []
        deliver(later=60)
    assert [(each["title"], "diagnosis" in each["message"]) for each in hook.got] == [("Deskhand: 1 项待处理", False)]


@pytest.mark.parametrize(("fault", "tries"), [({"status": 500}, MOST_TRIES), ({"delay": 1}, 1)])
def test_a_refusal_is_tried_again_and_a_time_out_is_not(desk, hook, model, deliver, fault, tries):
    notify(desk.home, roles={"supervisor": hook.url + ("?rto=0.3" if "delay" in fault else "")})
    vars(hook).update(fault)
    waiting = large_refund(desk, model)
    for _ in range(MOST_TRIES + 1):
        deliver(later=3000)
    outcomes = {each.text for each in desk.ledger.events.of_run(waiting.run) if each.kind == "notice"}
    assert (len(hook.got), outcomes) == (tries, {"failed" if "status" in fault else "unknown"})


def test_a_message_that_never_connected_is_tried_until_the_approver_has_it(desk, hook, model, deliver):
    with silent_port(full=True) as port:
        notify(desk.home, roles={"supervisor": f"json://127.0.0.1:{port}/?cto=0.1&rto=0.1"})
        large_refund(desk, model)
        deliver()
    for _ in range(MOST_TRIES + 3):  # The port is now closed.
        deliver(later=3600)
    assert desk.ledger.outbox.oldest_pending() is None  # No process stays for it.
    with webhook(port) as repaired:
        deliver(later=3600)
        deliver(later=3600)
    assert [each["title"] for each in repaired.got] == ["Deskhand: 1 waiting"]


@pytest.mark.parametrize(
    ("scheme", "full", "delivery"),
    [
        ("json", True, "unreachable"),
        ("mailto", True, "unreachable"),
        ("jsons", False, "unreachable"),  # No TLS handshake.
        ("mailto", False, "unreachable"),  # No greeting.
        ("json", False, "unknown"),
    ],
)
def test_a_time_out_is_unknown_only_once_the_message_has_left(desk, scheme, full, delivery):
    with silent_port(full) as port:
        assert sent_to(desk, f"{scheme}://127.0.0.1:{port}?from=a@shop.test&to=b@shop.test") == delivery


@pytest.mark.parametrize(("status", "delivery"), [(429, "unreachable"), (503, "unreachable"), (500, "refused")])
def test_a_receiver_that_is_down_behind_its_proxy_has_not_been_reached(desk, status, delivery):
    with webhook() as hook:
        hook.status = status
        assert sent_to(desk, f"{hook.url}?method=post", seconds=30) == delivery


def test_mail_that_is_taken_and_not_acknowledged_is_unknown(desk):
    with mail_server() as mail:
        mail.delay = 5
        assert (sent_to(desk, mail.url, seconds=0.5), len(mail.got)) == ("unknown", 1)


def sent_to(desk, url, seconds=0.1):
    desk.configure(str({"notify": {"roles": {"support": f"{url}&cto={seconds}&rto={seconds}"}}}))
    return send(open_channel(desk.service.settings, Address("role", "support", 0)), "Title", "Body")


def test_staff_are_told_before_customers_whose_webhook_is_down(desk, hook, model, deliver):
    notify(desk.home, other_users=f"json://127.0.0.1:{free_port()}")
    model.script(calls("create_refund", order_id="A10001", amount=50, reason="Late"))
    desk.ask("Refund A10001", person=CUSTOMER)
    large_refund(desk, model)
    deliver(later=60)
    events = [each for run in desk.ledger.runs.latest() for each in desk.ledger.events.of_run(run.id)]
    tries = sorted((each.id, each.name, each.text) for each in events if each.kind == "notice")
    assert [each[1:] for each in tries] == [("role supervisor", "sent"), ("user C1001", "failed")]


def test_a_notifier_that_dies_after_sending_is_not_repeated(desk, hook, model, deliver, monkeypatch):
    large_refund(desk, model)
    send = notifiers.send
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(notifiers, "send", lambda *message: sys.exit(send(*message)))
        deliver()
    deliver(later=600)
    assert told(hook) == [("supervisor", "1 waiting")]


@pytest.mark.slow
def test_with_no_server_a_process_of_its_own_sends_and_then_ends(desk, hook, model):
    notify(desk.home, every=0.1, other_users=[])
    large_refund(desk, model)
    until(lambda: hook.got and not desk.ledger.locks.is_held(NOTIFIER), "the notifier")
    assert told(hook) == [("supervisor", "1 waiting")]


def test_with_none_configured_nothing_is_posted(desk, model, monkeypatch):
    with open_shop(desk.home, monkeypatch):
        large_refund(desk, model)
    assert desk.ledger.database.read(notices.select()) == []


def test_a_wrong_url_is_named_by_its_place_and_never_quoted(desk):
    desk.configure(str({"notify": {"roles": {"support": [f"nonsense://{SECRET}", "${NOT_SET}"]}}}))
    errors = [check.message for check in _checks() if check.status == "error"]
    assert "URL 1 of the role support" in errors[0] and "NOT_SET is not set" in errors[1]
    assert SECRET not in str(errors)


def test_every_form_on_the_page_is_read_as_its_service(desk):
    """Nothing is sent."""
    forms = dict(re.findall(r"^\| ([\w-]+) \| `(\S+)`", PAGE, re.MULTILINE))
    desk.configure(str({"notify": {"roles": forms}}))
    found = {name: open_channel(desk.service.settings, Address("role", name, 0)) for name in forms}
    assert list(found) == ["E-mail", "Webhook", "Slack", "WeCom", "DingTalk", "Feishu"]
    mail = found["E-mail"]
    assert (mail.smtp_host, mail.secure_mode, mail.port) == ("smtp.example.com", "starttls", 587)
    assert (found["Webhook"].secure, found["Webhook"].fullpath) == (True, "/PATH")
    assert (found["Slack"].token_a, found["Slack"].token_c) == ("T000", "XXXX")
    assert (found["WeCom"].key, found["Feishu"].token) == ("KEY", "TOKEN")
    assert (found["DingTalk"].secret, found["DingTalk"].token) == ("SECRET", "TOKEN")
