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
        ("", "我现在就去取消。", ""),
        ("", "现在为您办理。", ""),
        ("", "我将立即处理您的退款请求。", ""),
        ("", "我马上提交申请。", ""),
        ("", "I'm working on it now.", ""),
        ("", "I'm doing that now.", ""),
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
        "现在是下午三点。",
        "现在有三个订单。",
        "新密码已保存。立即生效。",
        "这就是全部内容。",
        "正在配送中。",
        "好的，我现在明白了。",
        "我现在无法取消订单。",
        "我来自中国。",
        "I'm doing well, thanks!",
        "I'm seeing two orders now.",
        "I'm getting an error now.",
        "",
    ],
)
def test_an_offer_a_condition_or_a_habit_is_not(answer):
    assert promise_in(answer, VERBS) is None


@pytest.mark.parametrize("answer", ["It is booked. We'll send you the ticket.", "退款已创建。我们会在三天内处理。"])
def test_what_the_business_does_after_a_change_is_no_promise(answer):
    assert promise_in(answer, VERBS) and promise_in(answer, VERBS, has_changed=True) is None


@pytest.mark.parametrize(
    ("before", "promise", "after"),
    [
        ("外壳有划痕，符合条件。", "订单已经收到，我将立即处理您的退款请求。", "通常五个工作日到账。"),
        ("It is damaged. ", "I will immediately process your refund.", " Please note that it takes five days."),
        ("", "I'll cancel it now.", " The money comes back in a week."),
    ],
)
def test_an_announced_write_is_a_promise_anywhere_unless_a_change_was_made(before, promise, after):
    answer, writes = before + promise + after, {"refund", "cancel"}
    assert promise_in(answer, VERBS, writes) == promise
    assert promise_in(answer, VERBS, writes, has_changed=True) is None


@pytest.mark.parametrize(
    "answer",
    [
        "Let me look at the refund policy. It gives you thirty days.",
        "我先查看退款规定。期限是三十天。",
        "I will refund damaged goods. That is the policy.",
        "I'll cancel it now. Is that right? It has two items. Both are in stock. One is red.",
        "Is it A1? I'll cancel it right away then. It has two items. Both are in stock. One is red.",
    ],
)
def test_a_read_a_rule_or_an_offer_in_the_middle_of_an_answer_is_not(answer):
    assert promise_in(answer, VERBS | {"refund"}, {"refund", "cancel"}) is None
