"""The list of what waits shows enough to tell two requests apart."""

from evals.scripted import calls, says
from tests.support.store import CUSTOMER, change_store, refunds, set_up_store

TOOLS = '''
from langchain_core.tools import tool

@tool
def pay(reason: str, note: str, payee: str, amount: int) -> str:
    """Pay someone."""
    return "paid"
'''


def test_every_argument_is_shown_however_long_the_others_are(desk, model):
    desk.configure("desks: {money: {sources: [{python: money.py}], tools: [pay]}}", money=TOOLS)
    model.script(calls("pay", reason="The parcel came late. " * 30, note="客户很着急", payee="acme", amount=4321))
    (waiting,) = desk.ask("Pay acme", person=CUSTOMER, desk="money").approvals
    table = desk.command("approvals")
    for part in ("reason: The parcel", "note: 客户很着急", "payee: acme", "amount: 4321", "for c1"):
        assert part in table
    assert table.count("came late") < 5 and waiting.id in table


def test_approving_everything_leaves_out_what_may_have_taken_effect(desk, model):
    set_up_store(desk)
    change_store(desk, drop_reply=True)
    model.script(calls("refund", order_id="A1", amount=5), says("That is all."))
    (check,) = desk.approve(desk.ask("Refund A1", person=CUSTOMER).approvals[0].id, CUSTOMER).approvals
    process = desk.start("approve", "--all")
    assert check.id in process.communicate()[1] and process.returncode == 0
    assert (desk.reject(check.id).status, refunds(desk)) == ("done", [5])
