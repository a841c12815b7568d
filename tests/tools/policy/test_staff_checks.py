"""Staff's check of an unknown outcome stays until staff decide it, whatever the customer does."""

import pytest

from evals.scripted import calls, says
from state.errors import NotAllowedError
from tests.support.desk import THE_OWNER
from tests.support.memory import memory
from tests.support.ops import effects, set_up_ops
from tests.support.store import AGENT, CUSTOMER, change_store, refunds, set_up_store

STAFFED = {"handover": {"roles": ["support"]}}


@pytest.fixture
def check(desk, model):
    set_up_store(desk, **STAFFED)
    change_store(desk, drop_reply=True)
    model.script(calls("refund", order_id="A1", amount=5))
    return desk.approve(desk.ask("Refund A1", "t", CUSTOMER).approvals[0].id, CUSTOMER).approvals[0]


def test_the_customer_cannot_close_it_and_staff_can(desk, model, check):
    for close in (
        lambda: desk.reject(check.id, CUSTOMER),
        lambda: desk.approve(check.id, CUSTOMER, message="Never mind."),
        lambda: desk.approve(check.id, CUSTOMER, edit={"amount": 1}),
        lambda: desk.service.undo(CUSTOMER, check.run),
        lambda: desk.service.undo(CUSTOMER, check.run, [check.id]),
        lambda: desk.service.undo_preview(CUSTOMER, check.run),
    ):
        with pytest.raises(NotAllowedError, match="role support"):
            close()
    model.script(says("It is with our staff."), says("That is all."))
    desk.ask("Forget it", "t", CUSTOMER)
    assert [each.id for each in desk.service.approvals(AGENT)] == [check.id]
    assert (desk.reject(check.id, AGENT).status, refunds(desk)) == ("done", [5])


def test_the_owner_can_still_undo_the_run(desk, check):
    assert desk.service.undo(THE_OWNER, check.run).withdrawn == [check.id]


def test_the_customer_cannot_undo_a_crashed_call_before_its_check_is_raised(desk, model):
    set_up_ops(desk, **STAFFED)
    model.script(calls("send_mail", to="a@example.org"))
    asked = desk.ask("Write to a@example.org", person=CUSTOMER, desk="ops")
    (desk.home / "die").touch()
    desk.command("approve", asked.approvals[0].id, "--user", CUSTOMER.name, code=-9)
    with pytest.raises(NotAllowedError, match="not known whether send_mail"):
        desk.service.undo(CUSTOMER, asked.run)
    (check,) = desk.service.resume(CUSTOMER, asked.run).approvals
    assert (check.kind, check.approvers, effects(desk)) == ("retry", ["support"], ["mail a@example.org"])


def test_the_customer_cannot_erase_it_but_can_once_staff_have_decided(desk, model, check):
    with pytest.raises(NotAllowedError, match="role support"):
        memory(desk, CUSTOMER).forget(None)
    (kept,) = desk.service.approvals(AGENT)
    assert kept.args == {"order_id": "A1", "amount": 5}
    model.script(says("That is all."))
    desk.reject(check.id, AGENT)
    assert memory(desk, CUSTOMER).forget(None).done
