"""The sentences are model-written."""

import pytest

from nodes.model.grammar.promises import promise_in

VERBS = {"cancel", "send", "do", "look"}


@pytest.mark.parametrize(
    ("before", "promise", "after"),
    [
        ("", "I will now cancel it.", ""),
        ("The order is open. ", "I'll cancel it for you.", " Is there anything else I can do?"),
        ("", "Let me look that up.", ""),
        ("", "I'm going to rebase the branch.", " One moment, please."),
        ("", "Sure, I'll go ahead and water the plants:", ""),
        ("", "I am now sending the report.", ""),
        ("", "我这就去办。", ""),
        ("", "好的，马上为您取消订单。", ""),
        ("订单还在。", "我将为您取消。", "请稍等。"),
        ("", "让我查一下。", ""),
    ],
)
def test_an_answer_that_is_about_to_act_is_a_promise(before, promise, after):
    assert promise_in(before + promise + after, VERBS) == promise


@pytest.mark.parametrize(
    "answer",
    [
        "I will cancel it once you confirm.",
        "I'll cancel order A1 now. Is that right?",
        "Give me the number and I'll cancel it.",
        "Let me know if that helps.",
        "I'll need the order number.",
        "I will not cancel it.",
        "I'll remember that.",
        "I'll use metric units from now on.",
        "I'll answer in French.",
        "Let me sum up: it has two parts.",
        "Let me see. The order has two items.",
        "I'm now waiting for your reply.",
        "确认后我会为您取消。",
        "我会记住的。",
        "请提供订单号，我马上为您查询。",
        "构建正在运行。",
        "",
    ],
)
def test_an_offer_a_condition_or_a_habit_is_not(answer):
    assert promise_in(answer, VERBS) is None
