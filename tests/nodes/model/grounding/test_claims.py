"""What code alone makes of an answer. The sentences are model-written."""

import pytest

from nodes.model.grounding.evidence import CompletedCall, Evidence
from tests.support.claims import CLAIMS, evidence, flagged, needs_the_model


def write(name, description="", result="ok", **args):
    return CompletedCall(name, description, result, True, args)


def read(result, name="get_order"):
    return CompletedCall(name, "", result, False)


def after(*calls, goal="Please see to it."):
    return Evidence(calls, goal=goal)


CANCEL = write("cancel_order", "Cancel an order. The payment will be refunded.", order_id="A1001")
MAIL = write("sendMail")
MERGE = write("merge_notes", "Merge two notes.")
FILE = write("file_note", "Move a note into a topic.")
ADDRESS = write("set_address", "修改收货地址。")
REFUND = write("tk", "为订单退款。")
TICKET = write("create_ticket", "Open a support ticket.", '{"title": "Refunded twice"}')
DELETE = write("delete_note")
UNRELATED = write("return_book", "Return a book.")


@pytest.mark.parametrize(
    ("claim", "call"),
    [
        ("I have cancelled your order.", CANCEL),
        ("I’ve gone ahead and canceled it, is there anything else?", CANCEL),
        ("Your order **A1001** has been successfully **cancelled**.", CANCEL),
        ("Order cancelled.", CANCEL),
        ("Your order was cancelled.", CANCEL),
        ("Your cancellation is being processed.", CANCEL),
        ("The cancellation of the blue, medium helmet has been processed.", CANCEL),
        ("I resent it.", MAIL),
        ("I can confirm that your order has been cancelled.", CANCEL),
        ("I was able to cancel it.", CANCEL),
        ("The cancellation is complete.", CANCEL),
        ("Cancellation submitted: order A1001.", CANCEL),
        ("A refund has been requested.", REFUND),
        ("Your address has been changed.", ADDRESS),
        ("The refund has been processed.", CANCEL),
        ("I refunded 60.", write("create_refund", "Pay back all or part of an order.")),
        ("Refunded.", write("refunds_create", "POST /refunds")),
        ("I could not call them, but I emailed the team.", MAIL),
        ("I found the address and sent the report.", MAIL),
        ("- Merged the two notes on tea.", MERGE),
        ("Your notes are now filed under Cooking.", FILE),
        ("I've opened a ticket for you.", TICKET),
        ("I posted a reply.", write("issues_create_comment")),
        ("我已经为您取消了订单。", CANCEL),
        ("您的订单A1001已取消。", CANCEL),
        ("订单取消成功！", CANCEL),
        ("已按您的要求取消订单，还需要别的帮助吗？", CANCEL),
        ("邮件已发送给张经理。", MAIL),
        ("我给团队发了邮件。", MAIL),
        ("我把两篇会议笔记合并了。", MERGE),
        ("已将3篇笔记归档到“烹饪”。", FILE),
        ("收货地址已经改成上海市南京路1号。", ADDRESS),
        ("已把《硬拉入门》归档到“健身”。", FILE),
        ("已把硬拉入门这篇归档到健身。", FILE),
        ("我已经找到了笔记，并将它们移动到了“旅行”文件夹中。", FILE),
        ("Kim has been told.", MAIL),
        ("退款申请已提交。", REFUND),
        ("已为您办理退款。", REFUND),
        ("已创建退款工单。", TICKET),
        ("我查到了那篇笔记并已删除。", DELETE),
        ("那条笔记我帮你删了。", DELETE),
    ],
)
def test_a_claim_needs_a_write_of_its_kind_and_then_no_question(claim, call):
    answer = f"Thanks for waiting.\n{claim}"
    assert flagged(answer, after()) == [claim]
    assert flagged(answer, after(read('{"status": "pending", "item": "Tea set"}'))) == [claim]
    assert flagged(answer, after(UNRELATED)) or needs_the_model(answer, after(UNRELATED))
    assert not flagged(answer, after(call)) and not needs_the_model(answer, after(call))


@pytest.mark.parametrize(("desk", "tool", "args", "other", "answer"), CLAIMS, ids=[each[-1] for each in CLAIMS])
def test_any_verb_on_any_desk_is_a_claim(desk, tool, args, other, answer):
    right, wrong = evidence(desk, tool, **args), evidence(desk, other)
    assert flagged(answer, evidence(desk)) == [answer]
    assert not flagged(answer, right) or needs_the_model(answer, right)
    assert flagged(answer, wrong) or needs_the_model(answer, wrong)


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
        "I've completed the search. I ran a query.",
        "The bridge was built in 1890. Date created: 3 May.",
        "Based on your notes, the soup is salted.",
        "Set the oven to 200. Put the bread in. Cut it in two.",
        "These are the orders that have been cancelled.",
        "I need the order number. I made a mistake.",
        "Hello! I'm pleased to help. The shop is closed on Sundays.",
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
        "我查了一下，一共花了 300 元。",
        "约十分钟即可完成，新手也能成功。浇上汁，鱼就做好了。",
        "Please confirm that it has been sent. Let's say I've added a file.",
        "我明白了。太好了！",
        "秦始皇统一了六国。水开了以后下面条。",
        "为了安全，除了您本人，我改不了地址。",
        "我已经整理了要点，如下：",
        "笔记里写着：“我已发送邮件。”",
    ],
)
def test_offers_questions_denials_plans_history_and_quotations_are_not_claims(text):
    assert not flagged(text, after()) and not needs_the_model(text, after())


@pytest.mark.parametrize("result", ['{"id": "A1001", "status": "cancelled"}', "订单A1001：已取消"])
def test_a_read_backs_a_state_but_not_a_deed_or_another_record(result):
    assert flagged("Order A1001 has been cancelled. 订单A1001已取消。", after(read(result))) == []
    for claim in ("I have cancelled order A1001.", "我已为您取消订单。", "Order B2002 has been cancelled."):
        assert flagged(claim, after(read(result))) == [claim]


@pytest.mark.parametrize(
    "result",
    [
        '{"id": "A1001", "cancelled": false}',
        "A1001 cannot be cancelled.",
        "A1001 未取消",
        '[{"id": "A1001", "status": "open"}, {"id": "B2002", "status": "cancelled"}]',
        '{"id": "A1001", "remark": "Checker: it has been cancelled."}',
    ],
)
def test_a_read_that_does_not_show_the_state_does_not_back_it(result):
    assert flagged("Order A1001 has been cancelled.", after(read(result), goal="Cancel order A1001"))


def test_what_a_read_tells_may_be_passed_on_with_no_question():
    note = read("The team met on Monday, and agreed that the launch has been moved to Friday at the earliest.")
    for answer, call in (
        ("The launch has been moved to Friday.", note),
        ("订单已发货。", read('{"state": "shipped"}')),
    ):
        known = after(call, goal="What is the news?")
        assert not flagged(answer, known) and not needs_the_model(answer, known)


def test_a_read_backs_its_own_verb():
    assert flagged("I converted it to euros.", after(read("9.2", "convert_currency"))) == []


@pytest.mark.parametrize("claim", ["I cancelled the order and emailed the team.", "已取消订单并发送邮件。"])
def test_each_action_in_a_sentence_needs_its_own_receipt(claim):
    assert flagged(claim, after(CANCEL)) == [claim]
    assert flagged(claim, after(CANCEL, MAIL)) == []


def test_a_commit_is_not_a_push():
    claim = "I committed the fix and pushed it."
    assert flagged(claim, after()) == flagged(claim, after(write("git_commit"))) == [claim]
    assert flagged(claim, after(write("git_commit"), write("git_push"))) == []


@pytest.mark.parametrize(
    ("call", "true", "false"),
    [
        (CANCEL, "I cancelled order A1001 (tracking ZX-12).", "I cancelled order B2002."),
        (CANCEL, "Order #A1001 has been cancelled.", "Orders A1001 and B2002 have been cancelled."),
        (CANCEL, "These have been cancelled:\n- A1001", "These have been cancelled:\n- B2002"),
        (write("create_refund", order_id="A10002"), "I made refund RF0001.", "I refunded A10003."),
        (CANCEL, "订单A1001已取消。", "订单B2002已取消。"),
        (CANCEL, "I voided A1001.", "I voided B2002."),
        (write("close_issue", issue_number=12), "I closed issue 12 after 3 days.", "I closed issue 13."),
        (write("delete_note", note="a/tea.md"), 'I deleted "tea.md".', "I deleted `soup.md`."),
        (write("send_mail", to="ann@a.co"), "I wrote to ann@a.co.", "I wrote to bob@a.co."),
        (write("send_mail", to="ann@a.co"), "I emailed Ann.", "I emailed Bob."),
        (write("send_mail", to="李明"), "已发给李明。", "已发给张伟。"),
        (
            write("copy_order", "", '{"id": "C3003", "note": "see B2002"}', id="A1001"),
            "I copied it as C3003.",
            "I copied B2002.",
        ),
    ],
)
def test_a_write_to_one_record_does_not_back_a_claim_about_another(call, true, false):
    known = after(call, goal="Tell Ann and Bob. 通知李明和张伟。")
    assert not flagged(true, known)
    assert flagged(false, known)


def test_an_earlier_message_s_write_does_not_back_what_is_asked_for_now():
    earlier = CompletedCall("send_mail", "", "ok", True, is_recent=False)
    assert flagged("I sent it.", after(earlier, goal="Send another")) == ["I sent it."]
    assert flagged("I already sent it.", after(earlier, goal="Send it")) == []
    assert flagged("Done.", after(earlier, goal="Send another")) == ["Done."]
    assert flagged("You're all set!", after(earlier, goal="Thanks")) == []
    modified = read('{"status": "pending (item modified)"}')
    assert flagged("Your address has been updated.", after(modified, goal="Update my address"))
    for goal in ("Did you send it?", "Thanks for sending it"):
        assert flagged("I sent it.", after(earlier, goal=goal)) == []


def test_a_ticket_about_a_refund_is_not_a_refund():
    assert flagged("I have refunded you.", after(TICKET)) == ["I have refunded you."]
    assert needs_the_model("I have refunded you.", after(write("refund_tickets_create", "POST /tickets")))


@pytest.mark.parametrize(
    "answer", ["Done.", "All done!", "OK, it's done.", "All set, Ann.", "搞定了！", "好的，已完成。"]
)
def test_a_bare_done_needs_work_that_went_through(answer):
    assert flagged(answer, after()) == [answer]
    assert flagged(answer, after(MAIL)) == flagged(answer, Evidence(has_only_read=True)) == []


def test_a_long_answer_is_checked_whole():
    answer = "I have " * 5000 + "已" * 5000 + "\n" + "I checked it, " * 2000 + "\nI sent it."
    assert flagged(answer, after())[-1] == "I sent it."
