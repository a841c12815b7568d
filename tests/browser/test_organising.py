"""An organise run from the page, and what the page says of it at each stage."""

import json
import re
import threading
from unittest.mock import patch

from playwright.sync_api import expect

from librarian.rules import RULES_FILE
from tests.support.desk import item, read_files, write_files
from tests.support.notes import INBOX, UNSURE
from tools.notes.changes.filing import FileNote
from tools.notes.survey import OrganizeInbox


def row(ui, name):
    return ui.page.get_by_role("row", name=name)


def test_organise_review_edit_approve_trace_and_undo(desk, ui):
    desk.drop(INBOX)
    before = desk.files()
    page = ui.open()
    expect(page.get_by_text(ui.t("Nothing waits for you"))).to_be_visible()
    assert "token" not in page.url
    ui.press("Organise")
    ui.field("Inbox", ui.dialog).fill(str(desk.root / "missing"))
    ui.field("Library", ui.dialog).fill(str(desk.library))
    ui.press("Start")
    expect(ui.dialog.get_by_role("alert")).to_contain_text("missing")
    ui.field("Inbox", ui.dialog).fill(str(desk.inbox))
    ui.press("Start")

    ui.follow("Review", page.locator(".notice"))
    expect(ui.card).to_contain_text(
        ui.told("This library has not been organised before. Go ahead with this plan? It can be undone.")
    )
    expect(ui.card).to_contain_text("onion.md")
    assert desk.files() == before
    ui.press("Yes")
    expect(page.locator(".entry")).to_have_count(2)
    ui.open_card("Git rebase")
    expect(ui.card.locator(".diff del")).to_have_text("3")
    expect(ui.card.locator(".diff ins")).to_have_text("5")
    ui.card.get_by_role("button", name=ui.t("Approve")).dblclick()
    expect(ui.card).to_contain_text("Water the ferns")
    page.keyboard.press("e")
    ui.dialog.get_by_label(re.compile("^topic")).fill("../outside")
    ui.press("Save and approve")
    expect(ui.dialog.get_by_role("alert")).to_contain_text("outside")
    ui.dialog.get_by_label(re.compile("^topic")).fill("plants")
    page.keyboard.press("Enter")
    expect(page.get_by_text(ui.t("Nothing waits for you"))).to_be_visible()

    ui.go("runs")
    ui.field("Status").select_option("done")
    page.get_by_role("link", name=ui.t("Organise {} into {}", "inbox", "library")).click()
    assert "last 5" in (desk.library / "git/rebase.md").read_text() and (desk.library / "plants/balcony.md").exists()
    ui.follow("Why?", row(ui, "onion.md"))
    expect(page.locator(".inspector")).to_contain_text(
        ui.told("It is much like the notes in {folder}.", folder="cooking")
    )
    expect(page.locator('.edge.taken[data-edge="observe approve"]')).to_be_attached()
    with page.expect_download() as saved:
        page.get_by_role("button", name="JSONL").click()
    assert json.loads(saved.value.path().read_text().splitlines()[0])["kind"] == "request"

    ui.follow("Outcome")
    ui.press("Undo", row(ui, "onion.md"))
    expect(ui.dialog).to_contain_text(ui.t("Will be taken back ({})", 1))
    ui.press("Undo", ui.dialog)
    expect(row(ui, "onion.md").locator(".badge")).to_have_text(ui.t("Undone"))
    assert list(read_files(desk.inbox)) == ["onion.md"]
    ui.press("Undo", page.locator(".heading"))
    expect(ui.dialog).to_contain_text(ui.t("Will be taken back ({})", 4))
    ui.press("Undo", ui.dialog)
    expect(page.locator(".heading .badge")).to_have_text(ui.t("Undone"))
    expect(page.locator(".heading").get_by_role("button", name=ui.t("Undo"))).to_have_count(0)
    assert desk.files() == before


def test_a_run_under_way_or_stopped_claims_nothing_and_carries_on(desk, ui):
    desk.drop({"balcony.md": UNSURE})
    desk.organize()
    desk.configure(f"notes: {{inbox: '{desk.inbox}', library: '{desk.library}'}}")
    desk.drop(INBOX)
    gates = {tool: threading.Event() for tool in (OrganizeInbox, FileNote)}

    def held(tool):
        run = tool.run
        return patch.object(tool, "run", lambda *args: gates[tool].wait(60) and run(*args))

    with held(OrganizeInbox), held(FileNote):
        page = ui.open()
        ui.go("runs")
        ui.press("Organise")
        ui.press("Start")
        expect(page.locator(".heading .badge")).to_have_text(ui.t("Running"))
        expect(page.locator(".progress")).to_be_visible()
        expect(ui.main).not_to_contain_text(ui.told("The inbox is empty."))
        gates[OrganizeInbox].set()
        expect(row(ui, "pick.md").locator(".badge")).to_have_text(ui.t("Not handled yet"))
        ui.press("Stop")
        expect(page.locator(".progress")).to_contain_text(ui.t("Stopping"))
        gates[FileNote].set()
        expect(page.locator(".heading .badge")).to_have_text(ui.t("Interrupted"))
    expect(row(ui, "pick.md").locator(".badge")).to_have_text(ui.t("Not handled yet"))
    expect(ui.main).not_to_contain_text(ui.t("Left in place"))
    assert (desk.inbox / "pick.md").exists()
    ui.press("Carry on")
    expect(row(ui, "pick.md").locator(".badge")).to_have_text(ui.t("Filed"))


def test_a_dry_run_says_what_it_would_do_and_offers_no_undo(desk, ui):
    desk.drop(INBOX)
    page = ui.open(f"runs/{desk.organize(dry_run=True).run}")
    expect(row(ui, "onion.md").locator(".badge")).to_have_text(ui.t("Would be filed"))
    expect(page.locator(".heading .badge")).to_have_text(ui.t("Dry run"))
    expect(page.get_by_text(re.compile(f"^({ui.t('Filed')}|{ui.t('Done')})$"))).to_have_count(0)
    expect(page.get_by_role("button", name=ui.t("Undo"))).to_have_count(0)


def test_a_later_run_follows_a_note_that_was_edited_still_waits_or_was_moved_by_hand(desk, ui):
    desk.drop({"balcony.md": UNSURE, "revised.md": INBOX["revised.md"], "kites.md": "# Kites\n\nFly them in wind.\n"})
    first, later = desk.organize(), desk.organize()
    desk.approve(item(first, "balcony.md").id, edit={"topic": "plants"})
    (desk.library / "git/rebase.md").write_text((desk.library / "git/rebase.md").read_text() + "\nOne more line.\n")
    desk.approve(item(first, "revised.md").id)
    (desk.inbox / "kites.md").rename(desk.library / "kites.md")
    ui.open(f"runs/{later.run}")
    expect(row(ui, "balcony.md")).to_contain_text("plants/balcony.md")
    states = {"balcony.md": "Filed", "revised.md": "To merge", "kites.md": "No longer in the inbox"}
    for name, state in states.items():
        expect(row(ui, name).locator(".badge")).to_have_text(ui.t(state))
    ui.follow("Review", row(ui, "revised.md"))
    expect(ui.card.locator(".diff")).to_contain_text("One more line")


def test_undo_shows_first_what_it_cannot_take_back(desk, ui):
    write_files(desk.library, {RULES_FILE: "rules:\n  - when: {name: log}\n    folder: git\n"})
    desk.drop({f"log {n}.md": f"# Log {n}\n\n{'abcdefghij'[n % 10] * (n + 3)} {n}\n" for n in range(30)})
    report = desk.organize()
    (desk.library / item(report, "log 0.md").path).write_text("Edited since.")
    page = ui.open(f"runs/{report.run}")
    ui.press("Undo", page.locator(".heading"))
    expect(ui.dialog.get_by_text(ui.t("Cannot be taken back ({})", 1))).to_be_in_viewport(ratio=1)
    ui.press("Undo", ui.dialog)
    expect(ui.toasts.locator(".toast.warn")).to_contain_text(ui.t("Partly undone"))
