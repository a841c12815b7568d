"""The Memory page, which says what goes with a memory before it is forgotten."""

from playwright.sync_api import expect

from evals.scripted import says
from tests.support.memory import memory
from tests.support.ops import set_up_ops


def test_memory_is_confirmed_corrected_and_forgotten(desk, model, ui):
    set_up_ops(desk)
    model.script(says("Noted."))
    desk.ask("I live in Lisbon.", desk="ops")
    page = ui.open("memory")
    profile = page.locator(".profile")
    ui.press("Confirm")
    ui.press("Why?", profile)
    expect(ui.dialog).to_contain_text(ui.t("Said in a conversation"))
    page.keyboard.press("Escape")
    ui.press("Correct", profile)
    ui.dialog.get_by_role("textbox").fill("I live in Porto.")
    ui.press("Save")
    expect(profile.locator("q")).to_have_text("I live in Porto.")
    page.get_by_role("searchbox").fill("Porto")
    expect(page.locator("main q", has_text="Porto")).to_have_count(2)
    ui.press("Forget", profile)
    ui.press("Forget", ui.dialog)
    expect(profile.locator("q")).to_have_count(0)
    assert "Porto" not in str(memory(desk).listing())


def test_the_dialog_quotes_the_profile_facts_and_offers_to_erase_unrelated_replies(desk, model, ui):
    set_up_ops(desk)
    model.script(says("Noted."), says("The Nile."))
    told = desk.ask("I am allergic to peanuts. Plan a picnic.", desk="ops")
    memory(desk).confirm(memory(desk).listing("fact")[0].id)
    unrelated = desk.ask("Name a river", desk="ops")
    page = ui.open("memory")
    ui.press("Forget", page.locator(".memory", has_text="Plan a picnic"))
    leaving = ui.dialog.locator("section", has_text=ui.t("These facts leave the profile too"))
    expect(leaving).to_contain_text("I am allergic to peanuts.")
    ui.field("Also erase the replies that had it in view and show no sign of it").check()
    ui.press("Forget", ui.dialog)
    expect(page.locator(".profile q")).to_have_count(0)
    assert [desk.ledger.runs.get(each.run).answer for each in (told, unrelated)] == ["[forgotten]", "[forgotten]"]


def test_a_sentence_about_filing_is_shown_as_its_rule_when_it_is_said_added_and_forgotten(desk, model, ui):
    desk.configure(f"notes: {{inbox: '{desk.inbox}', library: '{desk.library}'}}")
    model.script(says("Noted."))
    leave, file = {"en": ("leave it alone", "file under cooking"), "zh": ("不", "归入 cooking")}[ui.language]
    page = ui.open("chat")
    ui.say("Never touch git")
    expect(page.locator(".is-rule_notices")).to_contain_text(leave)
    ui.go("memory")
    ui.press("Add a fact")
    ui.dialog.get_by_role("textbox").fill("Soups go to cooking")
    ui.press("Save")
    expect(page.get_by_role("dialog", name=ui.t("Organising"))).to_contain_text(file)
    ui.press("Close")
    ui.press("Forget", page.locator(".profile"))
    stopping = ui.dialog.locator("section", has_text=ui.t("Organising stops following these rules"))
    expect(stopping).to_contain_text(file)
