"""What changes between a proposal and its call: the arguments, the time, the config."""

import time

import pytest

from evals.scripted import calls, says
from state.errors import DeskhandError
from tests.support.desk import THE_OWNER
from tests.support.ops import effects, results, set_up_ops
from tests.support.store import CUSTOMER, SUPERVISOR, refunds, set_up_store


def test_a_yes_does_not_pass_to_what_a_later_approver_edits(desk, model):
    set_up_store(desk)
    model.script(calls("refund", order_id="A1", amount=6000), says("That is all."))
    (for_staff,) = desk.approve(desk.ask("Refund A1", person=CUSTOMER).approvals[0].id, CUSTOMER).approvals
    (again,) = desk.approve(for_staff.id, SUPERVISOR, edit={"amount": 5500}).approvals
    assert (again.approvers, again.args["amount"], refunds(desk)) == ([], 5500, [])
    assert (desk.approve(again.id, CUSTOMER).status, refunds(desk)) == ("done", [5500])


def test_the_model_cannot_repeat_an_unknown_call_that_nobody_decided(desk, model, monkeypatch):
    set_up_ops(desk, {"hang": {"level": "L2", "timeout": 0.01}})
    model.script(calls("hang", label="a"), calls("hang", label="a"), says("I cannot tell."))
    report, now = desk.ask("Go"), time.time
    monkeypatch.setattr(time, "time", lambda: now() + 8 * 86_400)
    assert [each.outcome for each in desk.service.resume(THE_OWNER, report.run).receipts] == ["unknown"]
    assert "nobody agreed" in results(model.requests[-1])[-1]["error"]


def test_a_run_whose_model_is_gone_says_what_ran_and_can_be_resumed(desk, model, monkeypatch):
    set_up_ops(desk)
    model.script(calls("send_mail", to="ops"), says("That is all."))
    report = desk.ask("Go")
    with monkeypatch.context() as without:
        without.delenv("DESKHAND_MODEL")
        set_up_ops(desk)
        with pytest.raises(DeskhandError, match=r"send_mail: done\. An open goal needs a model"):
            desk.approve(report.approvals[0].id)
    set_up_ops(desk)
    assert (desk.service.resume(THE_OWNER, report.run).status, effects(desk)) == ("done", ["mail ops"])


def test_a_run_whose_desk_is_gone_can_be_closed(desk, model):
    set_up_ops(desk)
    model.script(calls("send_mail", to="ops"))
    report = desk.ask("Go")
    desk.configure("{}")
    with pytest.raises(DeskhandError, match=r"decision is recorded.*no desk ops"):
        desk.approve(report.approvals[0].id)
    assert desk.service.undo(THE_OWNER, report.run).withdrawn == [report.approvals[0].id]
    assert (desk.service.report(THE_OWNER, report.run).status, effects(desk)) == ("done", [])
