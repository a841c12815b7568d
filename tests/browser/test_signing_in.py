"""Whom a tab acts as."""

from playwright.sync_api import expect

from deskhand.server.requests.tokens import Tokens
from tests.support.desk import COMMAND
from tests.support.server import Server


def test_a_second_sign_in_leaves_the_first_tab_as_the_person_that_it_shows(desk, ui):
    desk.ledger.people.set_roles("ann", ["lead"])
    first = ui.open("memory")
    second = ui.open(user="ann")
    ui.page, ui.dialog = first, first.get_by_role("dialog")
    ui.press("Add a fact")
    ui.dialog.get_by_role("textbox").fill("I drink tea")
    ui.press("Save")
    expect(first.locator(".profile q")).to_have_text("I drink tea")
    assert [event.user for event in desk.ledger.events.audit()] == ["owner"]
    first.reload()
    expect(first.locator(".who b")).to_have_text("owner")
    ui.press("Sign out")
    expect(ui.field("Token")).to_be_visible()
    second.reload()
    expect(second.locator(".who b")).to_have_text("ann")


def test_signing_in_to_deskhand_serve_trying_the_demo_and_switching_theme_and_language(desk, ui, tmp_path):
    with Server([COMMAND, "serve"], desk.home, tmp_path) as server:
        ui.url = server.url
        page = ui.open(user=None)
        for token, shown in {
            "wrong": "That token is not known here.",
            Tokens(desk.home, desk.ledger).owners(): "Nothing waits for you",
        }.items():
            ui.field("Token").fill(token)
            page.keyboard.press("Enter")
            expect(page.get_by_text(ui.t(shown))).to_be_visible()
        ui.press("Try the demo")
        expect(page.get_by_role("row", name="tomato-soup-revised.md")).to_contain_text(ui.t("To merge"))
        ui.press("Light or dark")
        page.get_by_role("button", name="EN" if ui.language == "zh" else "中文").click()
        expect(page.locator(".tabs a").first).to_have_text("Outcome" if ui.language == "zh" else "结果")
        expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 20)")
    assert "Traceback" not in server.output
