"""Only the same decision twice is a double click."""

import pytest

from evals.scripted import calls, says
from state.actions import Decision
from state.errors import DeskhandError
from state.runs import Person
from tests.support.store import AGENT, CUSTOMER, SUPERVISOR, refunds, set_up_store

OTHER = Person(name="s2", roles={"supervisor", "support"})


@pytest.fixture
def refund(desk, model):
    """A refund that waits for a supervisor alone."""
    set_up_store(desk, {"refund": {"approvers": ["supervisor"]}})
    desk.ledger.people.set_roles(OTHER.name, OTHER.roles)
    model.script(calls("refund", order_id="A1", amount=6000), says("That is all."))
    return desk.ask("Refund A1", person=CUSTOMER).approvals[0].id


def test_a_second_different_edit_is_refused_and_the_same_one_counts_once(desk, refund):
    desk.approve(refund, SUPERVISOR, edit={"amount": 4000})
    told = desk.command("approve", refund, "--edit", '{"amount": 3000}', "--user", OTHER.name, code=1)
    assert "not recorded" in told and 's1 edited it to {"order_id": "A1", "amount": 4000}' in told
    for decide in (desk.approve, desk.reject):
        with pytest.raises(DeskhandError, match="s1 edited it"):
            decide(refund, OTHER)
    for person in (SUPERVISOR, OTHER):
        assert desk.approve(refund, person, edit={"amount": 4000.0, "order_id": "A1"}).status == "done"
    assert refunds(desk) == [4000]


def test_two_edits_in_one_request_record_neither(desk, refund):
    edits = [Decision(action=refund, approve=True, edit={"amount": amount}) for amount in (10, 20)]
    with pytest.raises(DeskhandError, match="not recorded"):
        desk.service.decide(SUPERVISOR, edits)
    assert [each.id for each in desk.waiting()] == [refund]
    desk.reject(refund, SUPERVISOR)


def test_a_second_reason_is_not_dropped_in_silence(desk, refund):
    desk.reject(refund, SUPERVISOR, message="Too much.")
    desk.reject(refund, SUPERVISOR, message="Too much.")
    desk.reject(refund, OTHER)
    with pytest.raises(DeskhandError, match=r"rejected after a decision by s1\. Too much"):
        desk.reject(refund, OTHER, message="Offer a voucher.")


def test_a_yes_with_a_note_is_still_the_same_after_it_went_on_to_the_next_approver(desk, model):
    set_up_store(desk)
    model.script(calls("refund", order_id="A1", amount=6000))
    asked = desk.ask("Refund A1", person=CUSTOMER).approvals[0].id
    first, second = (desk.approve(asked, CUSTOMER, message="请尽快").approvals for _ in range(2))
    assert first == second and first[0].approvers == ["supervisor"]


def test_a_second_different_answer_is_refused(desk, model):
    set_up_store(desk, handover={"roles": ["support"]})
    asked = desk.ask("I want to talk to a human", person=CUSTOMER).approvals[0].id
    for _ in range(2):
        assert desk.approve(asked, AGENT, message="周五发货。").answer == "周五发货。"
    for message in ("It ships on Monday.", ""):
        with pytest.raises(DeskhandError, match=r"not recorded.*a1 answered “周五发货。”"):
            desk.approve(asked, OTHER, message=message)
