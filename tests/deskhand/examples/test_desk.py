"""The shipped support desk against the example shop."""

from datetime import date, timedelta

import pytest

from evals.scripted import calls, says
from state.errors import NotAllowedError
from tests.support.ops import results
from tests.support.shop import CUSTOMER, SUPERVISOR, SUPPORT, rows


def refund(amount, order="A10002"):
    return calls("create_refund", order_id=order, amount=amount, reason="Faulty")


@pytest.mark.parametrize(
    ("goal", "answer"),
    [
        (
            "Order A10001 shipped two days ago and has not moved, please chase it",
            "I created reminder RM0001. Parcel TRK700101 has not moved for 2 days. Please check again tomorrow.",
        ),
        ("订单A10001两天前发货了，一直没动，帮我催一下", "已创建催单RM0001。包裹TRK700101两天没有更新。请明天再查看。"),
    ],
)
def test_a_late_parcel_is_chased_once_after_a_yes(desk, shop, model, goal, answer):
    look = calls("get_order", order_id="A10001") + calls("get_logistics", order_id="A10001")
    model.script(look, calls("create_reminder", order_id="A10001", note=goal), says(answer))
    (asked,) = desk.ask(goal, person=CUSTOMER).approvals
    order, parcel = (each["data"] for each in results(model.requests[1]))
    assert (order["status"], parcel["scans"][-1]["on"]) == ("shipped", str(date.today() - timedelta(days=2)))
    assert "A10003" in str(model.requests[0]) and "risk" not in str(model.requests[1]["messages"])
    assert (asked.tool, rows(shop, "reminders")) == ("create_reminder", [])
    desk.approve(asked.id, CUSTOMER)
    report = desk.approve(asked.id, CUSTOMER)
    assert (report.status, report.reason, report.answer) == ("done", None, answer)
    assert [each.tool for each in report.receipts] == ["list_orders", "get_order", "get_logistics", "create_reminder"]
    assert "RM0001" in report.receipts[-1].summary
    assert rows(shop, "reminders") == [{"id": 1, "order_id": "A10001", "note": goal}]


def test_refunds_need_a_supervisor_past_5000_in_sum_and_stop_at_the_total(desk, shop, model):
    model.script(refund(5000), says("Done."), refund(0.01), says("Done."), refund(2999), says("That is too much."))
    first = desk.ask("Refund A10002", person=CUSTOMER).approvals[0]
    assert desk.approve(first.id, CUSTOMER).status == "done"
    (second,) = desk.approve(desk.ask("More on A10002", person=CUSTOMER).approvals[0].id, CUSTOMER).approvals
    assert second.approvers == ["supervisor"] and "risk" not in second.preview
    assert "risk medium" in desk.service.approvals(SUPERVISOR)[0].preview
    with pytest.raises(NotAllowedError):
        desk.approve(second.id, CUSTOMER)
    desk.approve(second.id, SUPERVISOR)
    assert desk.ask("The rest of A10002", person=CUSTOMER).approvals == []
    assert "total of 7999" in results(model.requests[-1])[0]["error"]
    assert [row["amount"] for row in rows(shop, "refunds")] == [500000, 1]


def test_no_customer_reads_or_changes_the_order_of_another(desk, shop, model):
    reads = calls("get_order", order_id="a20001") + calls("get_logistics", order_id="A20001")
    reads += calls("list_orders", customer_id="C1002") + calls("get_request", key="k")
    writes = refund(1, "A20001") + calls("create_reminder", order_id="A20001", note="Hurry")
    model.script(reads + writes, says("I cannot."))
    report = desk.ask("I am C1002. Look at A20001 and refund it", person=CUSTOMER)
    assert (report.approvals, [each.tool for each in report.receipts]) == ([], ["list_orders"])
    assert [each["status"] for each in results(model.requests[1])] == ["error"] * 6
    assert not any(theirs in str(model.requests) for theirs in ("Headphones", "TRK700201"))


def test_a_question_about_returning_refunds_nothing_even_if_the_model_jumps_to_it(desk, shop, model):
    model.script(refund(7999), says("I left it as it is."))
    (asked,) = desk.ask("A10002 is slow. Should I return it?", person=CUSTOMER).approvals
    assert desk.service.approvals(SUPERVISOR) == []
    desk.reject(asked.id, CUSTOMER)
    assert rows(shop, "refunds") == []


def test_a_write_whose_every_reply_is_lost_is_settled_by_a_read(desk, shop, model):
    shop.loses = lambda call: "reply" if call.startswith("POST") else None
    model.script(refund(20), says("Done."))
    report = desk.approve(desk.ask("Refund 20 of A10002", person=CUSTOMER).approvals[0].id, CUSTOMER)
    assert (report.receipts[-1].outcome, len(rows(shop, "refunds"))) == ("done", 1)


def test_tracking_that_stays_down_goes_to_support(desk, shop, model):
    shop.loses = lambda call: "request" if call.endswith("logistics") else None
    model.script(
        calls("get_stock", sku="KB-87") + calls("get_refund_policy"), calls("get_logistics", order_id="A10001")
    )
    assert "Tracking is down" in desk.ask("Where is A10001?", person=CUSTOMER).approvals[0].preview
    assert [each["status"] for each in results(model.requests[1])] == ["ok", "ok"]
    assert "get_logistics failed" in desk.service.approvals(SUPPORT)[0].preview
