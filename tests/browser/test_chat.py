"""A conversation, as its user and as staff see it."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect

from deskhand.services.handover import HandoverService
from evals.scripted import calls, fails, raw, says
from tests.support.ops import effects, results, set_up_ops
from tests.support.store import AGENT, CUSTOMER, refunds, set_up_store

FORM_TOOL = '''
from typing import Literal
from langchain_core.tools import tool

@tool
def book(room: Literal["red", "blue"], seats: int, catering: bool = False, extras: dict | None = None) -> dict:
    """Book a meeting room."""
    return {"room": room, "seats": seats, "catering": catering, "extras": extras}
'''


@pytest.fixture
def shop(desk):
    set_up_store(desk, handover={"roles": ["support"]})
    desk.ledger.people.set_roles(CUSTOMER.name, [])


def said(page):
    return page.locator(".message-from > :last-child")


def test_a_chat_asks_edits_rejects_and_resolves_an_unknown_outcome(desk, model, ui):
    sources = [{"python": "ops_tools.py"}, {"python": str(desk.root / "rooms.py")}]
    (desk.root / "rooms.py").write_text(FORM_TOOL)
    set_up_ops(
        desk, {"book": {}, "hang": {"level": "L2", "timeout": 0.5}, "wipe_disk": {"level": "L4"}}, sources=sources
    )
    model.script(
        calls("ask_user", question="For how many?"),
        raw({"reasoning_content": "Six fit the red room."}) + calls("book", room="red", seats=6),
        calls("send_mail", to="all@example.com"),
        calls("wipe_disk", disk="us"),
        calls("hang", label="door"),
        says("The blue room is yours."),
    )
    page = ui.open()
    ui.go("chat")
    ui.field("Message").fill("Find us a room")
    page.keyboard.press("Enter")
    ui.field("Your answer", ui.card).fill("6 of us")
    ui.press("Send answer")
    expect(ui.card.locator(".origin")).to_have_text([ui.t("From nowhere"), ui.t("From the user")])
    ui.press("Edit", ui.card)
    ui.dialog.get_by_label("room").select_option("blue")
    ui.dialog.get_by_label("seats").fill("8")
    ui.dialog.get_by_label("catering").check()
    ui.dialog.get_by_label("extras").fill('{"screen": 1}')
    ui.press("Save and approve")
    expect(ui.card).to_contain_text("all@example.com")
    ui.press("Reject", ui.card)
    ui.field("Reason (optional)").fill("Not everyone.")
    ui.press("Reject", ui.dialog)
    ui.press("Carry on without", ui.card)
    ui.press("Carry on without", ui.dialog)
    expect(said(page)).to_have_text(["Find us a room", "For how many?", "6 of us", "The blue room is yours."])
    states = ["Done", "Rejected", "Denied", "Outcome unknown", "Rejected"]
    expect(page.locator(".receipts .badge")).to_have_text(list(map(ui.t, states)))
    expect(page.locator(".receipts li", has_text="send_mail")).to_contain_text("Not everyone.")
    told = results(model.requests[-1])
    assert told[1]["data"] == {"room": "blue", "seats": 8, "catering": True, "extras": {"screen": 1}}
    assert "Not everyone." in told[2]["error"] and effects(desk) == ["hang door"]

    ui.follow("Why?", page.locator(".receipts li", has_text="book"))
    expect(page.locator(".reasoning")).to_have_text("Six fit the red room.")
    page.locator(".inspector summary").first.click()
    expect(page.locator(".inspector details[open]")).to_contain_text("6 of us")


def test_staffs_replies_keep_their_order_and_one_answers_all_that_waits(desk, model, shop, ui):
    customer = ui.open(user=CUSTOMER.name)
    asked = ["I want to talk to a human", "Hello?", "Anyone there?"]
    for count, text in enumerate(asked, 1):
        if count == 2:
            HandoverService(desk.service, AGENT, desk.ledger.runs.latest()[0].thread).take_over()
        ui.say(text)
        expect(said(customer)).to_have_count(count)
        expect(customer.locator(".is-handover")).to_have_count(1)
        expect(customer.get_by_role("button", name=ui.t("Send"))).to_be_enabled()
    staff = ui.open("conversations", AGENT.name)
    expect(staff.get_by_role("row").filter(has_text="Anyone there?")).to_contain_text(ui.t("Waits for you"))
    staff.get_by_role("link", name="Anyone there?").click()
    replies = ["First.", "Second.", "Third."]
    for count, text in enumerate(replies, 4):
        ui.say(text)
        expect(said(staff)).to_have_count(count)
    assert desk.waiting() == []
    for page in (staff, customer):
        page.bring_to_front()
        expect(said(page)).to_have_text(asked + replies)
        expect(page.locator(".from-staff .facts b")).to_have_text([ui.t("{} (staff)", "a1")] * 3)
        expect(said(page).last).to_be_in_viewport()

    ui.page = customer
    ui.say("Thanks. When?")
    expect(customer.locator(".is-handover")).to_be_visible()
    assert not model.requests
    model.script(says("On Friday."))
    ui.press("Hand back to the model", staff)
    expect(customer.locator(".from-model")).to_contain_text(re.compile(f"{ui.t('Assistant')}.*On Friday."))
    prompt = json.dumps(model.requests[0]["messages"])
    places = [prompt.index(text) for text in (*asked, *replies, "Thanks. When?")]
    assert places == sorted(places)


def test_the_owner_answers_a_hand_over_from_approvals(desk, model, shop, ui):
    runs = [desk.ask(text, "t", CUSTOMER).run for text in ("I want to talk to a human", "Let me speak to a person")]
    ui.open()
    ui.open_card()
    ui.field("Your answer", ui.card).fill("I am here.")
    ui.press("Send answer")
    expect(ui.page.get_by_text(ui.t("Nothing waits for you"))).to_be_visible()
    expect(ui.toasts).to_contain_text(ui.t("Answered"))
    ui.visit(f"conversations/{desk.ledger.runs.get(runs[0]).thread}")
    expect(said(ui.page).last).to_have_text("I am here.")
    expect(ui.main).to_contain_text(ui.t("Taken over by {}", "owner"))


def test_a_long_conversation_can_be_read_back_to_its_start(desk, model, shop, ui):
    model.always(says("Noted."))
    (thread,) = {desk.ask(f"Message {number}", "t", CUSTOMER).thread for number in range(33)}
    page = ui.open(f"chat/{thread}", CUSTOMER.name)
    expect(page.locator(".bubble").last).to_be_in_viewport()
    expect(page.locator(".bubble")).to_have_count(30)
    ui.press("Show earlier messages")
    expect(page.locator(".bubble")).to_have_text([f"Message {number}" for number in range(33)])


def test_a_customer_lands_in_chat_at_their_desk_and_reads_markdown_that_cannot_run(desk, model, shop, ui):
    answer = (
        "**Bold** and a list:\n\n1. `one`\n2. [two](https://example.com/a)\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "[run](javascript:alert(1)) ![pixel](https://example.com/p.png) <img src=x onerror=alert(1)>"
    )
    model.script(says(answer))
    page = ui.open(user=CUSTOMER.name)
    expect(page.locator(".side nav a")).to_have_text([ui.t(name) for name in ("Chat", "Approvals", "Memory")])
    expect(ui.main).to_contain_text(ui.t("The {} desk", "shop"))
    expect(ui.main.locator("select")).to_have_count(0)
    ui.say("Hello")
    body = page.locator(".is-message .markdown")
    expect(body.locator("strong, ol code, td")).to_have_text(["Bold", "one", "1", "2"])
    assert [each.get_attribute("href") for each in body.locator("a").all()] == [
        "https://example.com/a",
        "https://example.com/p.png",
    ]
    expect(body.locator("img")).to_have_count(0)
    expect(body).to_contain_text("<img src=x onerror=alert(1)>")
    ui.follow("New chat")
    page.get_by_role("link", name="Hello").click()
    expect(said(page)).to_have_count(2)


def test_stop_runs_nothing_more_and_the_run_carries_on_in_place(desk, model, ui):
    set_up_ops(desk)
    asked, stopped = threading.Event(), threading.Event()
    model.script(lambda _: asked.set() or (stopped.wait(60) and calls("add_tag", tag="red")), says("Tagged it red."))
    page = ui.open("chat")
    ui.say("Tag it red")
    assert asked.wait(60)
    ui.press("Stop")
    expect(page.locator(".progress")).to_contain_text(ui.t("Stopping"))
    stopped.set()
    expect(page.locator(".is-interrupted")).to_be_visible()
    assert effects(desk) == []
    ui.press("Carry on")
    expect(said(page)).to_have_text(["Tag it red", "Tagged it red."])
    assert effects(desk) == ["tag red"]


def test_a_failure_after_a_refund_is_an_apology_that_invites_no_second_one(desk, model, shop, ui):
    model.script(calls("refund", order_id="A1", amount=5), fails(401))
    page = ui.open(user=CUSTOMER.name)
    ui.say("Refund 5 of A1")
    ui.press("Approve", ui.card)
    failure = page.locator(".is-failed")
    expect(failure).to_contain_text(
        ui.told("This was carried out, so please do not ask for it again: {tools}.", tools="refund")
    )
    run = desk.ledger.runs.latest()[0].id
    for place, shown in ((None, ".is-failed"), (f"runs/{run}", ".notice"), (f"runs/{run}/trace", ".span.is-end")):
        ui.visit(place) if place else None
        expect(page.locator(shown)).to_be_visible()
        expect(ui.main).not_to_contain_text(re.compile("127.0.0.1|API_KEY"))

    staff = ui.open("conversations", AGENT.name)
    expect(staff.get_by_role("row").filter(has_text="Refund 5")).to_contain_text(ui.t("Failed"))
    staff.get_by_role("link", name="Refund 5").click()
    expect(staff.locator(".is-failed")).to_contain_text("OPENAI_API_KEY")

    model.script(says("It is refunded."))
    page.goto(f"{ui.url}/#/chat/{desk.ledger.runs.get(run).thread}")
    ui.press("Carry on", page)
    expect(said(page).last).to_have_text("It is refunded.")
    assert refunds(desk) == [5]


def test_a_customer_is_not_told_how_to_set_up_a_model(desk, shop, ui):
    ui.open(user=CUSTOMER.name)
    ui.say("Hello")
    expect(ui.toasts).to_contain_text(ui.told("Sorry, something went wrong on our side."))
    expect(ui.page.locator("body")).not_to_contain_text(re.compile("API_KEY|deskhand init"))
    expect(ui.field("Message")).to_have_value("Hello")


def test_staff_see_what_waits_for_whom(desk, model, shop, ui):
    model.script(calls("refund", order_id="A1", amount=6000), calls("refund", order_id="A1", amount=7))
    desk.approve(desk.ask("Refund 6000 of A1", person=CUSTOMER).approvals[0].id, CUSTOMER)
    desk.ask("Refund 7 of A1", person=CUSTOMER)
    page = ui.open("conversations", AGENT.name)
    rows = page.get_by_role("row")
    expect(rows.filter(has_text="Refund 7")).to_contain_text(ui.t("Waits for {}", "c1"))
    expect(rows.filter(has_text="Refund 6000")).to_contain_text(ui.t("Waits for the role {}", "supervisor"))
    page.get_by_role("link", name="Refund 6000").click()
    expect(page.locator(".is-waiting")).to_contain_text(ui.t("Waits for the role {}", "supervisor"))
