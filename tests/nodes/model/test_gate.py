"""Promises 1 and 2 with a model that proposes whatever it likes."""

import time

import pytest

from evals.scripted import calls, says
from state.actions import Decision
from state.errors import DeskhandError, NotAllowedError, UsageError
from state.runs import Person
from tests.support.desk import THE_OWNER
from tests.support.ops import effects, results, set_up_ops
from tools.policy.egress import reason_to_check

MAIL = {"to": "ops"}


@pytest.fixture(autouse=True)
def ops(desk):
    set_up_ops(desk)


def waiting_mail(desk, model, **options):
    model.script(calls("send_mail", **MAIL))
    (approval,) = desk.ask("Mail ops", **options).approvals
    return approval


def test_a_tool_with_no_level_waits_and_a_yes_counts_once(desk, model):
    approval = waiting_mail(desk, model)
    assert (approval.level, effects(desk)) == ("L3", [])
    model.script(says("Sent."))
    assert [desk.approve(approval.id, message="Agreed").status for _ in range(2)] == ["done", "done"]
    assert effects(desk) == ["mail ops"]
    (decision,) = [event for event in desk.ledger.events.audit() if event.kind == "decision"]
    assert (decision.user, decision.text, decision.action) == ("owner", "Agreed", approval.id)
    with pytest.raises(DeskhandError, match="no longer waits"):
        desk.reject(approval.id)


@pytest.mark.parametrize("tools", [{}, {"wipe_disk": {"level": "L4"}}, {"wipe_disk": {"level": "L1", "roles": ["x"]}}])
def test_a_tool_that_is_unlisted_off_or_not_the_user_s_is_neither_offered_nor_run(desk, model, tools):
    set_up_ops(desk, tools)
    model.script(calls("wipe_disk", disk="a"), says("I may not."))
    report = desk.ask("Wipe it")
    assert (report.receipts, report.approvals, effects(desk)) == ([], [], [])
    assert "wipe_disk" not in [tool["function"]["name"] for tool in model.requests[0]["tools"]]


def test_l4_waits_for_its_role_one_action_at_a_time(desk, model):
    set_up_ops(desk, {"wipe_disk": {"level": "L4", "enabled": True, "approvers": ["admin"]}})
    admin = Person(name="root", roles={"admin"})
    desk.ledger.people.set_roles(admin.name, admin.roles)
    model.script(calls("wipe_disk", disk="a") + calls("wipe_disk", disk="b"))
    first, second = desk.ask("Wipe both").approvals
    with pytest.raises(NotAllowedError, match="role admin"):
        desk.approve(first.id)
    with pytest.raises(UsageError, match="by itself"):
        desk.service.decide(admin, [Decision(action=each.id, approve=True) for each in (first, second)])
    assert desk.approve(first.id, person=admin).status == "waiting"
    assert effects(desk) == ["wipe a"]


def test_another_user_can_neither_see_nor_decide(desk, model):
    approval = waiting_mail(desk, model, person=Person(name="first"))
    other = Person(name="second")
    assert desk.service.approvals(other) == desk.service.runs(other) == []
    with pytest.raises(NotAllowedError):
        desk.approve(approval.id, person=other)
    with pytest.raises(NotAllowedError):
        desk.ask("Hello", thread=desk.ledger.runs.get(approval.run).thread, person=other)


def test_a_rejected_call_is_refused_until_the_user_asks_again(desk, model):
    approval = waiting_mail(desk, model, thread="t")
    model.script(calls("send_mail", **MAIL), says("I will leave it."))
    assert desk.reject(approval.id, message="Not today").status == "done"
    assert "Not today" in results(model.requests[1])[0]["error"]
    assert "turned this call down" in results(model.requests[2])[1]["error"]
    assert waiting_mail(desk, model, thread="t").id != approval.id
    assert effects(desk) == []


def test_an_edit_runs_is_told_to_the_model_and_bars_the_original(desk, model):
    approval = waiting_mail(desk, model)
    model.script(calls("send_mail", **MAIL), says("Sent."))
    report = desk.approve(approval.id, edit={"to": "security"})
    assert (report.status, effects(desk)) == ("done", ["mail security"])
    assert results(model.requests[1])[0]["user_changed_arguments_to"] == {"to": "security"}


def test_a_new_message_is_answered_and_is_never_consent(desk, model):
    approval = waiting_mail(desk, model, thread="t")
    model.script(calls("send_mail", **MAIL), says("It still waits for you."))
    assert desk.ask("Yes, go ahead", thread="t").status == "done"
    assert ([each.id for each in desk.waiting()], effects(desk)) == ([approval.id], [])
    model.script(says("Sent."))
    report = desk.approve(approval.id)
    assert (report.run, report.answer, effects(desk)) == (approval.run, "Sent.", ["mail ops"])
    assert "Mail ops" in model.requests[-1]["messages"][-1]["content"]


def test_an_approval_expires(desk, model, monkeypatch):
    approval = waiting_mail(desk, model)
    later = time.time() + 8 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    with pytest.raises(DeskhandError, match="expired"):
        desk.approve(approval.id)
    model.script(says("It expired."))
    assert (desk.service.resume(THE_OWNER, approval.run).status, effects(desk)) == ("done", [])


def test_policy_is_checked_again_just_before_the_call(desk, model):
    approval = waiting_mail(desk, model)
    set_up_ops(desk, {"send_mail": {"approvers": ["manager"]}})
    (again,) = desk.approve(approval.id).approvals
    assert (again.approvers, effects(desk)) == (["manager"], [])


def test_a_write_that_times_out_is_unknown_and_waits_without_the_model(desk, model):
    set_up_ops(desk, {"hang": {"level": "L2", "timeout": 0.3}})
    model.script(calls("hang", label="x"))
    report = desk.ask("Go")
    assert [(each.kind, "not known" in each.why) for each in report.approvals] == [("retry", True)]
    assert [each.outcome for each in report.receipts] == ["unknown"]
    model.script(says("It may have run."))
    desk.reject(report.approvals[0].id)
    assert (results(model.requests[1])[0]["status"], effects(desk)) == ("unknown", ["hang x"])


def test_a_read_that_times_out_is_retried_and_then_fails(desk, model):
    set_up_ops(desk, {"hang": {"level": "L1", "timeout": 0.3, "retry_waits": [0]}})
    model.script(calls("hang", label="x"), says("It is slow."))
    assert [each.outcome for each in desk.ask("Go").receipts] == ["failed"]
    assert effects(desk) == ["hang x", "hang x"]


def test_a_rate_limit_holds_across_runs(desk, model):
    set_up_ops(desk, {"add_tag": {"level": "L2", "rate_limit": "2/hour"}})
    for tag in "abc":
        model.script(calls("add_tag", tag=tag), says("Fine."))
        desk.ask("Tag it")
    assert effects(desk) == ["tag a", "tag b"]
    assert "rate limit" in results(model.requests[-1])[0]["error"]


def test_only_listed_fields_reach_the_model_or_the_ledger(desk, model):
    set_up_ops(desk, {"get_order": {"level": "L1", "fields": ["id", "lines.sku"], "digest": "order {id}"}})
    model.script(calls("get_order", order="A1"), says("Found."))
    (receipt,) = desk.ask("Look").receipts
    assert results(model.requests[1])[0]["data"] == {"id": "A1", "lines": [{"sku": "A1"}]}
    assert receipt.summary == "order A1"
    assert "4111" not in desk.ledger.actions.get(receipt.id).result.model_dump_json()


@pytest.mark.parametrize(
    ("url", "said", "runs"),
    [
        ("https://example.com/a?b=1", "Read https://example.com/a?b=1.", True),
        ("https://example.com/a", "请看https://example.com/a然后总结", True),
        ("https://example.com/a_(b)", "See (https://example.com/a_(b))", True),
        ("https://docs.example.org/x?q=1", "", True),
        ("https://example.com/a?leak=1", "Read https://example.com/a", False),
        ("https://example.com/%E6%B1%A4", "看看 https://example.com/汤", True),
        ("https://example.com/汤", "Read https://example.com/%E6%B1%A4", True),
        ("https://example.com/%61b", "Read https://example.com/ab", False),
        ("https://example.com/%e6%B1%a4", "看看 https://example.com/汤", False),
        ("https://example.co", "Read https://example.com/a", False),
        ("https://docs.example.org@example.net/", "", False),
        ("https://docs.example.org.example.net/", "", False),
    ],
)
def test_an_outbound_call_runs_unasked_only_where_a_person_pointed(url, said, runs):
    assert (reason_to_check(url, ["docs.example.org"], [said]) is None) == runs
