import pytest
from playwright.sync_api import expect

from deskhand.server.requests.tokens import Tokens
from evals.scripted import calls, says
from tests.support.ops import effects, set_up_ops
from tests.support.store import CUSTOMER, change_store, set_up_store


@pytest.mark.parametrize(
    ("locale", "told"), [("en-GB", "Your decision was not recorded"), ("zh-CN", "你的决定没有被记录")]
)
def test_the_queue_names_each_argument_and_a_second_editor_is_told(desk, model, open_console, locale, told):
    set_up_ops(desk)
    model.script(calls("send_mail", text="A long letter. " * 40, to="a@example.org"), says("That is all."))
    (waiting,) = desk.ask("Write to a@example.org", desk="ops").approvals
    page, _ = open_console(locale=locale)
    page.locator(".side nav a[href*=approvals]").click()
    address = page.locator(".entry").get_by_text("to: a@example.org")
    expect(address).to_be_in_viewport(ratio=1)
    expect(page.locator(".approval")).to_be_visible()
    page.keyboard.press("e")
    dialog = page.get_by_role("dialog")
    dialog.locator("input").fill("c@example.org")
    desk.approve(waiting.id, edit={"to": "b@example.org"})
    dialog.locator("button.primary").click()
    expect(dialog.get_by_role("alert")).to_contain_text(told)
    expect(dialog.get_by_role("alert")).to_contain_text("b@example.org")
    assert effects(desk) == ["mail b@example.org"]


def test_a_customer_sees_staffs_check_and_is_not_offered_to_withdraw_it(desk, model, open_console):
    set_up_store(desk, handover={"roles": ["support"]})
    change_store(desk, drop_reply=True)
    desk.ledger.people.set_roles(CUSTOMER.name, [])
    model.script(calls("refund", order_id="A1", amount=5))
    desk.approve(desk.ask("Refund A1", person=CUSTOMER).approvals[0].id, CUSTOMER)
    page, _ = open_console(signed_in=False)
    page.evaluate("token => localStorage.setItem('token', token)", Tokens(desk.home, desk.ledger).renew(CUSTOMER.name))
    page.reload()
    page.locator(".side nav a[href*=approvals]").click()
    expect(page.locator(".entry")).to_contain_text("amount: 5")
    expect(page.locator(".approval")).to_contain_text("Only someone with the role support")
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(0)
