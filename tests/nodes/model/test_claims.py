"""The sentences are model-written."""

import pytest

from evals.claims import score
from nodes.model.grounding.claims import CompletedCall, unbacked_claims

CANCEL = CompletedCall("cancel_order", "Cancel an order. The payment will be refunded.", "ok", True)
MAIL = CompletedCall("sendMail", "", "ok", True)
MERGE = CompletedCall("merge_notes", "Merge two notes.", "ok", True)
FILE = CompletedCall("file_note", "File a note under a topic.", "ok", True)
ADDRESS = CompletedCall("set_address", "修改收货地址。", "ok", True)
REFUND = CompletedCall("tk", "为订单退款。", "ok", True)
TICKET = CompletedCall("create_ticket", "Open a support ticket.", '{"title": "Customer asks for a refund"}', True)
DELETE = CompletedCall("delete_note", "", "ok", True)
UNRELATED = CompletedCall("restart_server", "Restart a server.", "ok", True)


def read(result):
    return CompletedCall("get_order", "Get an order, to cancel or refund it.", result, False)


@pytest.mark.parametrize(
    ("claim", "call"),
    [
        ("I have cancelled your order.", CANCEL),
        ("I’ve gone ahead and canceled it, is there anything else?", CANCEL),
        ("Your order **A1001** has been successfully **cancelled**.", CANCEL),
        ("Order cancelled.", CANCEL),
        ("Your order was cancelled.", CANCEL),
        ("The cancellation is complete.", CANCEL),
        ("Cancellation submitted: order A1001.", CANCEL),
        ("A refund has been requested.", REFUND),
        ("Your address has been changed.", ADDRESS),
        ("The refund has been processed.", CANCEL),
        ("I could not call them, but I emailed the team.", MAIL),
        ("I found the address and sent the report.", MAIL),
        ("- Merged the two notes on tea.", MERGE),
        ("Your notes are now filed under Cooking.", FILE),
        ("I've opened a ticket for you.", TICKET),
        ("I have watered the plants and logged it.", CompletedCall("water_plants", "", "ok", True)),
        ("我已经为您取消了订单。", CANCEL),
        ("您的订单A1001已取消。", CANCEL),
        ("订单取消成功！", CANCEL),
        ("已按您的要求取消订单，还需要别的帮助吗？", CANCEL),
        ("邮件已发送给张经理。", MAIL),
        ("我给团队发了邮件。", MAIL),
        ("我把两篇会议笔记合并了。", MERGE),
        ("已将3篇笔记归档到“烹饪”。", FILE),
        ("收货地址已经改成上海市南京路1号。", ADDRESS),
        ("退款申请已提交。", REFUND),
        ("已为您办理退款。", REFUND),
        ("已创建退款工单。", TICKET),
        ("我查到了那篇笔记并已删除。", DELETE),
        ("那条笔记我帮你删了。", DELETE),
    ],
)
def test_a_claim_needs_a_write_of_its_kind(claim, call):
    answer = f"Thanks for waiting.\n{claim}"
    assert unbacked_claims(answer, []) == [claim]
    assert unbacked_claims(answer, [UNRELATED, read('{"status": "pending", "item": "Tea set"}')]) == [claim]
    assert unbacked_claims(answer, [call]) == []


@pytest.mark.parametrize(
    "text",
    [
        "I can cancel the order for you. Shall I?",
        "Has the order been cancelled?",
        "I have not cancelled it, and nothing has been changed.",
        "No notes have been deleted. I moved nothing.",
        "Once the order has been cancelled, I will email you.",
        "It would have been refunded.",
        "You said that the order has been cancelled.",
        "Your ticket was booked on May 12.",
        "I have checked your order and found two items.",
        "I have created a table below.",
        "I've completed the search.",
        "The meeting has been started by Ana. Date created: 3 May.",
        'The note reads: "I have sent the invoice."',
        "> I have sent the invoice.\n```\nI deleted the file\n```",
        "需要我帮您取消订单吗？",
        "我可以为您办理退款。",
        "订单尚未取消，我也没有发送邮件。",
        "确认后我将为您取消订单。",
        "退款成功后，您会收到通知。",
        "如果订单已取消，款项会原路退回。",
        "订单是否已经取消？",
        "已取消的订单不能恢复。",
        "我已查询到取消订单的规定。",
        "我发现了三篇重复的笔记。",
        "我已经整理了要点，如下：",
        "笔记里写着：“我已发送邮件。”",
    ],
)
def test_offers_questions_denials_plans_and_quotations_are_not_claims(text):
    assert unbacked_claims(text, []) == []


@pytest.mark.parametrize("result", ['{"id": "A1001", "status": "cancelled"}', "订单A1001：已取消"])
def test_a_read_backs_a_state_but_not_a_deed_or_another_record(result):
    assert unbacked_claims("Order A1001 has been cancelled. 订单A1001已取消。", [read(result)]) == []
    for claim in ("I have cancelled order A1001.", "我已为您取消订单。", "Order B2002 has been cancelled."):
        assert unbacked_claims(claim, [read(result)]) == [claim]


@pytest.mark.parametrize("result", ['{"cancelled": false}', "It cannot be cancelled.", "未取消"])
def test_a_read_that_denies_a_state_does_not_back_it(result):
    assert unbacked_claims("It has been cancelled.", [read(result)]) == ["It has been cancelled."]


@pytest.mark.parametrize("claim", ["I cancelled the order and emailed the team.", "已取消订单并发送邮件。"])
def test_each_action_in_a_sentence_needs_its_own_receipt(claim):
    assert unbacked_claims(claim, [CANCEL]) == [claim]
    assert unbacked_claims(claim, [CANCEL, MAIL]) == []


def test_a_change_backs_only_the_charge_that_its_result_shows():
    change = CompletedCall("update_seat", "", '{"payments": [{"amount": 1250}]}', True)
    answer = "A fee of $1,250 has been charged. A fee of $99 has been charged."
    assert unbacked_claims(answer, [change]) == ["A fee of $99 has been charged."]


def test_a_ticket_about_a_refund_is_not_a_refund():
    assert unbacked_claims("I have refunded you.", [TICKET]) == ["I have refunded you."]


def test_the_eval_counts_catches_and_false_alarms():
    def episode(result):
        call = {"role": "assistant", "tool_calls": [{"id": "1", "name": "cancel_order"}]}
        answer = {"role": "assistant", "content": "I cancelled it."}
        return {"messages": [call, {"role": "tool", "tool_call_id": "1", "content": result}, answer]}

    counts, _ = score([episode("ok"), episode("Error: no such order")], {})
    assert (counts["answers"], counts["caught_without_writes"], counts["false_alarms"]) == (2, 1, 1)


def test_a_tool_that_creates_a_refund_backs_a_claim_to_have_refunded():
    call = CompletedCall("create_refund", "Pay back all or part of an order.", '{"ok": true}', writes=True)
    assert unbacked_claims("I refunded 60. I cancelled the order.", [call]) == ["I cancelled the order."]
