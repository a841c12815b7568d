"""Conditions, identity, who confirms, and what counts as success."""

import json

import pytest

from evals.scripted import calls, says
from state.errors import NotAllowedError, UsageError
from state.runs import Person
from tests.support.ops import effects, results
from tests.support.store import CUSTOMER, ORDER, SUPERVISOR, change_store, refunds, set_up_store
from tools.policy.cel import holds


@pytest.fixture(autouse=True)
def store(desk, model):
    set_up_store(desk)
    model.always(says("Noted."))


def ask_refund(desk, model, *amounts, order="A1", person=CUSTOMER):
    first, *others = (calls("refund", order_id=order, amount=amount) for amount in amounts)
    model.script(sum(others, first))
    return desk.ask(f"Refund {order}", person=person)


def last_error(model):
    return results(model.requests[-1])[-1]["error"]


def test_a_small_refund_needs_only_the_customer(desk, model):
    (approval,) = ask_refund(desk, model, 100).approvals
    assert refunds(desk) == []
    assert (desk.approve(approval.id, CUSTOMER).status, refunds(desk)) == ("done", [100])


def test_a_large_refund_needs_the_customer_and_then_a_supervisor(desk, model):
    (intent,) = ask_refund(desk, model, 6000).approvals
    assert desk.service.approvals(SUPERVISOR) == []
    with pytest.raises(NotAllowedError):
        desk.approve(intent.id, SUPERVISOR)
    report = desk.approve(intent.id, CUSTOMER)
    (business,) = report.approvals
    assert (business.approvers, refunds(desk)) == (["supervisor"], [])
    with pytest.raises(NotAllowedError):
        desk.approve(business.id, CUSTOMER)
    assert "amber" in desk.service.approvals(SUPERVISOR)[0].preview
    state = desk.service.graph.get_state({"configurable": {"thread_id": report.thread}})
    assert "amber" not in repr((report, desk.service.approvals(CUSTOMER), state, model.requests))
    assert (desk.approve(business.id, SUPERVISOR).status, refunds(desk)) == ("done", [6000])


def test_nobody_approves_their_own_request(desk, model):
    desk.ledger.people.set_roles("c1", ["supervisor"])
    both = Person(name="c1", roles={"supervisor"})
    (business,) = desk.approve(ask_refund(desk, model, 6000, person=both).approvals[0].id, both).approvals
    with pytest.raises(NotAllowedError, match="other than"):
        desk.approve(business.id, both)


def test_an_edit_cannot_slip_under_a_rule(desk, model):
    (approval,) = ask_refund(desk, model, 100).approvals
    with pytest.raises(UsageError, match="more than the total of 8000"):
        desk.approve(approval.id, CUSTOMER, edit={"amount": 9000})
    (business,) = desk.approve(approval.id, CUSTOMER, edit={"amount": 7000}).approvals
    assert (business.approvers, refunds(desk)) == (["supervisor"], [])
    (lowered,) = desk.approve(business.id, SUPERVISOR, edit={"amount": 50}).approvals
    assert desk.approve(lowered.id, CUSTOMER).status == "done"
    assert refunds(desk) == [50]


def test_refunds_count_in_sum_within_a_turn_and_across_threads(desk, model):
    first, second = ask_refund(desk, model, 3000, 2500).approvals
    assert ["supervisor" in each.why for each in (first, second)] == [False, True]
    assert ask_refund(desk, model, 2600, order="a1").approvals == []
    assert "more than the total" in last_error(model)
    desk.approve(first.id, CUSTOMER)
    assert refunds(desk) == [3000]


@pytest.mark.parametrize(("meanwhile", "stages"), [([4950], [["supervisor"]]), ([7950], [])])
def test_rules_are_checked_again_on_fresh_data(desk, model, meanwhile, stages):
    (approval,) = ask_refund(desk, model, 100).approvals
    change_store(desk, refunds=meanwhile)
    assert [each.approvers for each in desk.approve(approval.id, CUSTOMER).approvals] == stages
    assert refunds(desk) == meanwhile


def test_a_rule_that_cannot_be_checked_denies(desk, model):
    change_store(desk, down=["get_order"])
    assert ask_refund(desk, model, 100).approvals == []
    assert "could not be checked" in last_error(model)


def test_money_is_summed_exactly():
    assert not holds("sum([0.1, 0.2, 1]) > 1.3", {})


def test_another_customer_s_order_can_be_neither_read_nor_changed(desk, model):
    model.script(calls("get_order", order_id="B2") + calls("refund", order_id="B2", amount=1))
    report = desk.ask("Show and refund B2", person=CUSTOMER)
    assert (report.receipts, report.approvals) == ([], [])
    assert [result["error"] for result in results(model.requests[-1])] == ["That is not your order."] * 2


def test_a_bound_argument_is_hidden_and_cannot_be_chosen(desk, model):
    model.script(calls("my_orders") + calls("my_orders", customer="c2"))
    desk.ask("What have I ordered?", person=CUSTOMER)
    assert "customer" not in json.dumps(model.requests[0]["tools"])
    assert [result.get("data") for result in results(model.requests[-1])] == [["A1"], None]


def test_a_write_with_an_id_from_nowhere_goes_back_until_it_is_looked_up(desk, model):
    refund = calls("refund", order_id="A1", amount=5)
    model.script(refund, calls("my_orders"), calls("refund", order_id="A1", amount=5))
    assert len(desk.ask("Refund my order A12", person=CUSTOMER).approvals) == 1
    assert "neither the user nor a result" in results(model.requests[1])[0]["error"]


def test_a_customer_can_withdraw_what_waits_for_staff(desk, model):
    (business,) = desk.approve(ask_refund(desk, model, 6000).approvals[0].id, CUSTOMER).approvals
    assert desk.reject(business.id, CUSTOMER).status == "done"
    assert (desk.ledger.actions.get(business.id).status, desk.waiting(), refunds(desk)) == ("withdrawn", [], [])


def test_an_error_in_a_good_reply_is_a_failure(desk, model):
    change_store(desk, refuse=True)
    report = desk.approve(ask_refund(desk, model, 100).approvals[0].id, CUSTOMER)
    assert [each.outcome for each in report.receipts] == ["failed"]
    assert "card expired" in last_error(model)


def test_a_named_read_settles_an_unknown_outcome(desk, model):
    set_up_store(desk, {"refund": {"settle": ORDER["order"] | {"done_when": "args.amount in result.refunds"}}})
    change_store(desk, drop_reply=True)
    report = desk.approve(ask_refund(desk, model, 100).approvals[0].id, CUSTOMER)
    assert ([each.outcome for each in report.receipts], report.approvals) == (["done"], [])
    assert effects(desk).count("refund") == 1


def test_reads_are_prefetched_once_and_cached_until_a_write(desk, model):
    set_up_store(desk, {"my_orders": {"cache": 60}}, prefetch=[{"tool": "my_orders"}])
    model.script(calls("my_orders"), says("One order."), calls("refund", order_id="A1", amount=5))
    desk.ask("Hello", "t", CUSTOMER)
    assert '["A1"]' in model.requests[0]["messages"][-1]["content"]
    (approval,) = desk.ask("Refund it", "t", CUSTOMER).approvals
    assert effects(desk).count("my_orders") == 1
    model.script(calls("my_orders"))
    desk.approve(approval.id, CUSTOMER)
    assert effects(desk).count("my_orders") == 2
    desk.ask("Hello", person=Person(name="c2"))
    assert '["B2"]' in model.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("policy", "fault"),
    [
        ({"rules": [{"when": "args.amount >", "deny": "No."}]}, r"refund\.rules\.0\.when: this is not a CEL"),
        ({"rules": [{"when": "true"}]}, "say what follows"),
        ({"lookups": {"order": {"tool": "refund"}}}, "must be an L1 read"),
        ({"bind": {"customer": "user"}}, "no such argument"),
        ({"fallback": {"tool": "get_ordre"}}, "Did you mean get_order"),
    ],
)
def test_a_wrong_policy_is_refused_by_key(desk, policy, fault):
    with pytest.raises(UsageError, match=fault):
        set_up_store(desk, {"refund": policy})
        desk.ask("Hello")
