"""Who asked, who is gone, and who changed what."""

import pytest

from evals.scripted import calls
from tests.support.desk import THE_OWNER
from tests.support.ops import results
from tests.support.store import CUSTOMER, SUPERVISOR, refunds, set_up_store
from tools.policy.argument_sources import ArgumentSources

FOR_STAFF = {"refund": {"approvers": ["supervisor"]}}


def ask_refund(desk, model, policy=None):
    set_up_store(desk, policy)
    desk.ledger.people.set_roles(CUSTOMER.name, [])
    model.script(calls("refund", order_id="A1", amount=300))
    return desk.ask("Refund A1", "t", CUSTOMER).approvals[0]


@pytest.mark.parametrize("edit", [None, {"amount": 200}])
def test_a_removed_customer_is_paid_only_by_someone_who_was_warned(desk, model, edit):
    asked = ask_refund(desk, model, FOR_STAFF)
    desk.ledger.people.remove(CUSTOMER.name)
    assert "removed" in desk.service.approvals(SUPERVISOR)[0].why
    (again,) = desk.approve(asked.id, SUPERVISOR, edit=edit).approvals
    assert (again.why.count("removed"), again.approvers, refunds(desk)) == (1, ["supervisor"], [])
    desk.approve(again.id, SUPERVISOR)
    assert refunds(desk) == [200 if edit else 300]


def test_someone_who_was_added_again_draws_no_warning(desk, model):
    asked = ask_refund(desk, model, FOR_STAFF)
    desk.ledger.people.remove(CUSTOMER.name)
    desk.ledger.people.set_roles(CUSTOMER.name, [])
    assert (desk.approve(asked.id, SUPERVISOR).status, refunds(desk)) == ("done", [300])


@pytest.mark.parametrize(
    ("policy", "editor", "role"), [(FOR_STAFF, SUPERVISOR, "supervisor"), ({}, THE_OWNER, "owner")]
)
def test_an_edit_by_staff_is_not_put_down_to_the_user(desk, model, policy, editor, role):
    asked = ask_refund(desk, model, policy)
    desk.ask("Any news?", "t", CUSTOMER)
    model.script(calls("refund", order_id="A1", amount=300))
    desk.approve(asked.id, editor, edit={"amount": 200})
    edited, repeated = results(model.requests[-1])
    assert (edited["changed_by"], edited["arguments_changed_to"]["amount"]) == (f"Staff ({role})", 200)
    assert f"edited by: Staff ({role})" in model.requests[-2]["messages"][-1]["content"]
    assert "user_changed" not in str(model.requests) and "The user turned" not in repeated["error"]


def test_the_customer_who_confirms_an_edit_sees_that_staff_made_it(desk, model):
    asked = ask_refund(desk, model, {"refund": {"approvers": ["supervisor"], "confirm": True}})
    (for_staff,) = desk.approve(asked.id, CUSTOMER).approvals
    (again,) = desk.approve(for_staff.id, SUPERVISOR, edit={"amount": 200}).approvals
    origins = ArgumentSources(desk.ledger, desk.ledger.runs.get(again.run), desk.ledger.actions.get(again.id))
    assert origins.of(again.args)["amount"].by == SUPERVISOR.name
