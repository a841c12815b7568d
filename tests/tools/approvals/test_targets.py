"""Which arguments may be about the same thing, where policy does not say."""

import pytest

from tools.approvals.targets import Target

KIM, BOB, ME = "kim@example.com", "bob@example.com", "me@example.com"
PAYER = {"user_id": "u1", "payment_method_id": "card_77"}


@pytest.mark.parametrize("on_one_thread", [True, False])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"to": KIM, "from": ME, "cc": [ME]}, {"to": BOB, "from": ME, "cc": [ME]}),
        ({"to": KIM, "order_id": "A1"}, {"to": BOB, "order_id": "A1"}),
        ({"to": "kim", "subject": "Q3"}, {"to": "bob", "subject": "Q3"}),
        ({"收件人": "张三", "正文": "你好"}, {"收件人": "李四", "正文": "你好"}),
        ({"recipient_name": "Kim", "amount": 5}, {"recipient_name": "Bob", "amount": 5}),
        ({"phone": "13800138000", "text": "Hi"}, {"phone": "13900139000", "text": "Hi"}),
        ({"order_id": "A1", "amount": 5} | PAYER, {"order_id": "B2", "amount": 5} | PAYER),
        ({"order_id": "A1", "amount": 100000}, {"order_id": "B2", "amount": 100000}),
        ({"订单号": 17, "客户": "张三"}, {"订单号": 18, "客户": "张三"}),
        ({"from_account": "X1", "to_account": "Y1"}, {"from_account": "X1", "to_account": "Y2"}),
        ({"project_id": 4, "title": "Printer jam", "priority": 1}, {"project_id": 4, "title": "VPN", "priority": 1}),
        ({"标题": "打印机卡纸"}, {"标题": "网络很慢"}),
    ],
)
def test_plainly_different_requests_stay_apart(one, other, on_one_thread):
    assert not Target(one).may_be(Target(other), on_one_thread)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"customer_id": "C1", "amount": 300}, {"customer_id": "C1", "amount": 500}),
        ({"amount": "RMB300"}, {"amount": "RMB500"}),
        ({"cents": 300000}, {"cents": 500000}),
        ({"order_id": "A1", "payment_method_id": "card_1"}, {"order_id": "A1", "payment_method_id": "card_2"}),
        ({"order_id": "A1", "to": KIM, "amount": 5}, {"order_id": "A1", "to": BOB, "amount": 5}),
        ({"order_id": "A1", "item_ids": [1]}, {"order_id": "A1", "item_ids": [2]}),
        ({"to": [KIM], "subject": "Monday"}, {"to": [KIM, BOB], "subject": "Friday"}),
        ({"title": "Lunch", "amount": 30}, {"title": "Meal", "amount": 50}),
    ],
)
def test_a_changed_request_is_found_on_any_thread(one, other):
    assert Target(one).may_be(Target(other), on_one_thread=False)
