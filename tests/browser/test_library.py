"""A day's work with no terminal: first use, the inbox, the library and its rules."""

import re

from playwright.sync_api import expect

from evals.scripted import ScriptedEndpoint, calls, says
from librarian.rules import RULES_FILE
from tests.support.desk import read_files, write_files
from tests.support.notes import INBOX, LIBRARY, NEW_GIT, NEW_SOUP
from tests.support.pictures import picture, saved
from tests.support.server import until

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector(".drop-zone").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def set_folders(desk):
    desk.configure(f"notes: {{inbox: '{desk.inbox}', library: '{desk.library}'}}")


def test_first_use_chooses_the_folders_and_a_model_with_no_restart(desk, ui, monkeypatch):
    monkeypatch.setenv("DESKHAND_API_KEY", "")  # So that the saved one is taken out again.
    page = ui.open()
    ui.follow("Choose your folders")
    ui.field("Library").fill(f"{desk.root}/li")
    expect(page.locator("#folders-for-library option")).to_have_attribute("value", str(desk.library))
    ui.field("Library").fill(str(desk.library))
    ui.field("Inbox").fill(str(desk.root / "新笔记"))
    ui.press("Save the folders")
    ui.press("Make them")
    expect(ui.main).to_contain_text(ui.t("Watching is off."))
    assert (desk.root / "新笔记").is_dir()

    with ScriptedEndpoint(key="sk-page-0123456789abcdef") as endpoint:
        endpoint.script(says("OK."), calls("get_weather", city="Oslo"), says("Rain."))
        ui.field("Provider").select_option(label=ui.told("Another OpenAI-compatible endpoint"))
        ui.field("Address").fill(endpoint.url)
        ui.field("API key").fill("sk-wrong-0123456789abcdef")
        ui.field("Model name").fill("scripted")
        ui.press("Try it and save")
        expect(page.get_by_role("alert")).to_have_text(ui.told("The endpoint refused the key, or needs one."))
        assert "endpoint" not in (desk.home / "deskhand.yaml").read_text()
        ui.field("API key").fill(endpoint.key)
        ui.press("Try it and save")
        expect(ui.main).to_contain_text(ui.t("In use: {} at {}", "scripted", endpoint.url))
        endpoint.script(says("Good morning."))
        ui.go("chat")
        ui.say("Hello")
        expect(page.locator(".is-message .markdown")).to_have_text("Good morning.")
    assert endpoint.key not in (desk.home / "deskhand.yaml").read_text() + page.content()
    ui.go("library")
    expect(page.locator(".notes li")).to_have_count(len(LIBRARY))


def test_files_and_text_go_into_the_inbox_and_watching_files_them(desk, ui):
    set_folders(desk)
    write_files(desk.library, {RULES_FILE: "quiet_seconds: 0\n"})
    page = ui.open("library/inbox")
    expect(ui.main).to_contain_text(ui.t("The inbox is empty."))
    page.evaluate(DROP, ["pick.md", NEW_GIT])
    expect(page.locator("tbody b")).to_have_text(["pick.md"])
    page.locator("input[type=file]").set_input_files(
        {"name": "pick.md", "mimeType": "text/plain", "buffer": b"\xff\x00"}
    )
    ui.field("Paste text").fill(NEW_SOUP)
    ui.press("Add as a note")
    expect(page.locator("tbody b")).to_have_count(3)
    assert read_files(desk.inbox) == {
        "pick.md": NEW_GIT.encode(),
        "pick-2.md": b"\xff\x00",
        "Onion soup.md": NEW_SOUP.encode(),
    }
    ui.press("Turn watching on")
    ui.press("Turn watching on", ui.dialog)
    expect(page.locator("tbody b")).to_have_text(["pick-2.md"])
    assert (desk.library / "git/pick.md").exists()
    ui.press("Turn watching off")
    until(lambda: "watch: false" in (desk.home / "deskhand.yaml").read_text(), "the setting to be saved")


def test_the_library_is_searched_and_a_note_shows_its_related_notes_and_its_history(desk, ui):
    set_folders(desk)
    links = "\nSee [[lentil]] and ![a pot](pot.png).\n"
    write_files(
        desk.library,
        {"cooking/tea.md": "---\ntags: [drink]\n---\n# Tea\n\nNo soup." + links, "cooking/pot.png": saved(picture())},
    )
    desk.drop(INBOX)
    desk.organize()
    page = ui.open("library")
    titles = page.locator(".notes li > a")
    ui.field("Tag").select_option("drink")
    expect(titles).to_have_text(["Tea"])
    titles.click()
    expect(page.locator(".markdown img")).to_have_js_property("complete", True)
    expect(page.locator(".markdown img")).not_to_have_js_property("naturalWidth", 0)
    page.locator(".markdown").get_by_role("link", name="lentil").click()
    expect(page.locator("h1")).to_have_text("Lentil soup")
    ui.follow("Library", ui.main)
    ui.field("Tag").select_option("")
    ui.field("Folder").select_option("cooking")
    page.get_by_role("searchbox").fill("onion soup pot")
    expect(page).to_have_url(re.compile("text=onion"))
    titles.filter(has_text="Onion soup").click()
    expect(page.locator("aside .outcomes")).to_contain_text("cooking/onion.md")
    expect(page.locator("aside .notes")).to_contain_text("Leek soup")
    ui.follow("Why?")
    expect(page.locator(".inspector h3 code")).to_have_text("file_note")


def test_a_rule_is_added_and_removed_and_tidy_is_started(desk, ui):
    set_folders(desk)
    write_files(desk.library, {"cooking/stash.md": LIBRARY["git/stash.md"]})
    desk.drop({"invoice 7.md": "# Invoice 7\n\nDue in May.\n"})
    page = ui.open("library/rules")
    ui.field("A new rule").fill({"en": "Invoices go to Finance", "zh": "把 invoice 放到 Finance 文件夹"}[ui.language])
    ui.press("Add a rule")
    expect(ui.dialog).to_contain_text("invoice 7.md")
    assert not (desk.library / RULES_FILE).exists()
    ui.press("Add", ui.dialog)
    expect(page.locator(".rules li")).to_contain_text("Finance")
    ui.press("Remove")
    ui.press("Remove", ui.dialog)
    expect(ui.main).to_contain_text(ui.t("No rules yet"))
    ui.press("Tidy")
    ui.press("Start")
    ui.follow("Review")
    expect(ui.card).to_contain_text("stash.md")
