"""The queue says what came of each decision, and decides only what was chosen."""

import errno
import random
import re
from string import ascii_lowercase
from unittest.mock import patch

from playwright.sync_api import expect

from evals.scripted import calls, says
from librarian.files import durable
from state.actions import Decision
from tests.support.desk import THE_OWNER, item
from tests.support.notes import CHESS, INBOX, LIBRARY, REVISION, UNSURE
from tests.support.ops import effects, set_up_ops
from tests.support.server import until
from tests.support.store import CUSTOMER, SUPERVISOR, change_store, refunds, set_up_store


def test_an_approval_that_fails_is_told_as_a_failure_and_stays_on_view(desk, ui):
    desk.drop({"balcony.md": UNSURE})
    desk.organize()
    page = ui.open()
    ui.open_card()
    with patch.object(durable, "_rename_to_free_name", side_effect=OSError(errno.EROFS, "Read-only file system")):
        ui.press("Approve", ui.card)
        expect(ui.toasts.locator(".toast.bad")).to_contain_text("Read-only file system")
    expect(ui.toasts.locator(".toast.good")).to_have_count(0)
    page.reload()
    expect(page.locator(".outcomes li")).to_contain_text(re.compile(f"balcony.md.*{ui.t('Failed')}.*Read-only"))
    assert (desk.inbox / "balcony.md").exists()


def test_an_approval_comes_back_if_its_file_changed_and_is_called_done_only_when_it_is(desk, ui):
    desk.drop({"revised.md": REVISION})
    desk.organize()
    ui.open()
    ui.open_card()
    (desk.library / "git/rebase.md").write_text(LIBRARY["git/rebase.md"] + "\nOne more line.\n")
    ui.press("Approve", ui.card)
    expect(ui.toasts.locator(".toast.warn")).to_contain_text(ui.t("Waits for you"))
    expect(ui.toasts.locator(".toast.good")).to_have_count(0)
    ui.toasts.get_by_role("link").click()
    expect(ui.card.locator(".diff")).to_contain_text("One more line")
    ui.press("Approve", ui.card)
    expect(ui.toasts.locator(".toast.good")).to_contain_text(ui.t("Done"))
    assert "last 5" in (desk.library / "git/rebase.md").read_text()


def test_approved_notes_that_a_crash_left_in_the_inbox_are_shown_and_carried_on(desk, ui):
    desk.drop(CHESS)
    waiting = desk.organize().approvals
    desk.service.decisions.record(THE_OWNER, [Decision(action=each.id, approve=True) for each in waiting])
    page = ui.open()
    expect(page.locator(".notice")).to_contain_text(ui.t("It was cut off. Approved and not done yet: {}.", 3))
    expect(page.get_by_text(ui.t("Nothing waits for you"))).to_have_count(0)
    ui.press("Carry on")
    expect(page.get_by_text(ui.t("Nothing waits for you"))).to_be_visible()
    assert not list(desk.inbox.iterdir())


def test_the_tick_list_takes_the_selected_option_and_asks_before_an_unread_merge(desk, ui):
    soup = LIBRARY["cooking/leek.md"] + "\nAdd cream at the end.\n"
    stew = LIBRARY["cooking/stew.md"] + "\nIt is better on the next day.\n"
    desk.drop({"a.md": REVISION, "b.md": soup, "c.md": stew})
    assert [each.tool for each in desk.organize().approvals] == ["merge_notes"] * 3
    page = ui.open()
    ui.open_card("Git rebase")
    ui.card.get_by_label(ui.told("Keep both")).check()
    ui.open_card("Leek soup")
    if ui.is_phone:
        ui.press("All approvals")
    expect(page.locator(".entry", has_text="Git rebase")).to_contain_text(ui.t("Selected: {}", ui.told("Keep both")))
    ui.field("Tick all").check()
    ui.press("Approve", page.locator(".batch"))
    expect(ui.dialog.locator("li b")).to_have_text(["Stew"])
    ui.press("Approve", ui.dialog)
    expect(ui.toasts.locator(".toast.good")).to_contain_text("2")
    assert (desk.library / "git/rebase.md").read_text() == LIBRARY["git/rebase.md"]
    assert "cream" in (desk.library / "cooking/leek.md").read_text()
    assert [path.name for path in desk.inbox.iterdir() if path.is_file()] == ["c.md"]


def test_typing_replaces_the_folder_every_folder_is_offered_and_the_choice_is_credited(desk, ui):
    for folder in ("postgres", "mysql", "empty/nested"):
        (desk.library / folder).mkdir(parents=True)
    desk.drop({"balcony.md": UNSURE})
    run = desk.organize().run
    page = ui.open()
    ui.open_card()
    ui.press("Edit", ui.card)
    expect(ui.dialog.locator(".chip")).to_have_text(["cooking", "empty", "empty/nested", "git", "mysql", "postgres"])
    topic = ui.dialog.get_by_label(re.compile("^topic"))
    topic.click()
    page.keyboard.type("mys")
    expect(topic).to_have_value("mys")
    expect(ui.dialog).to_contain_text(ui.t("This makes a new folder: {}", "mys"))
    ui.dialog.get_by_role("button", name="mysql").click()
    expect(ui.dialog.locator(".new-folder")).to_be_hidden()
    ui.press("Save and approve")
    until(lambda: (desk.library / "mysql/balcony.md").exists(), "the note to be filed")
    ui.visit(f"runs/{run}")
    ui.follow("Why?")
    expect(page.locator(".inspector .origin")).to_have_text([re.compile(ui.t("Changed by {} from {}", "owner", ""))])


def test_a_folder_chosen_among_the_options_is_credited_to_the_person(desk, ui):
    desk.drop({"balcony.md": UNSURE})
    (waiting,) = desk.organize().approvals
    desk.approve(waiting.id, choose=2)
    page = ui.open(f"decisions/{waiting.id}")
    expect(page.locator(".origin")).to_have_text([ui.t("Chosen by {}", "owner")])


def test_a_supervisors_edit_goes_back_to_the_customer_and_both_see_who_changed_what(desk, model, ui):
    set_up_store(desk)
    desk.ledger.people.set_roles(CUSTOMER.name, [])
    model.script(calls("refund", order_id="A1", amount=6000), says("Refunded."))
    asked = desk.ask("Refund 6000 of A1, or 4000 at the least", person=CUSTOMER, desk="shop")
    desk.approve(asked.approvals[0].id, CUSTOMER)
    changed = ui.t("{} changed {} from {} to {}.", "s1", "amount", 6000, 4000)
    supervisor = ui.open(user=SUPERVISOR.name)
    ui.open_card()
    ui.press("Edit", ui.card)
    expect(ui.dialog).to_contain_text(ui.t("An edited call goes back to {} for a yes before it runs.", "c1"))
    ui.dialog.get_by_label("amount").fill("4000")
    ui.press("Save and approve")
    expect(ui.toasts.locator(".toast.warn")).to_contain_text(ui.t("Waits for {}", "c1"))
    assert refunds(desk) == []

    ui.open(f"chat/{asked.thread}", CUSTOMER.name)
    expect(ui.card).to_contain_text(changed)
    expect(ui.card.locator(".origin")).to_have_text([ui.t("From the user"), ui.t("Changed by {} from {}", "s1", 6000)])
    ui.press("Approve", ui.card)
    expect(ui.page.locator(".from-model")).to_contain_text("Refunded.")
    assert refunds(desk) == [4000]

    supervisor.reload()
    expect(supervisor.locator(".outcomes li")).to_contain_text(re.compile(f"{ui.t('Done')}.*{changed}"))
    supervisor.goto(f"{ui.url}/#/audit")
    ui.follow("Why?", supervisor.get_by_role("row").filter(has_text="refund").first)
    expect(supervisor.locator(".standing")).to_contain_text(ui.t("Done"))


def test_the_queue_names_each_argument_and_a_second_editor_is_told(desk, model, ui):
    set_up_ops(desk)
    model.script(calls("send_mail", text="A long letter. " * 40, to="a@example.org"), says("That is all."))
    (waiting,) = desk.ask("Write to a@example.org", desk="ops").approvals
    page = ui.open()
    expect(page.locator(".entry").get_by_text("to: a@example.org")).to_be_in_viewport(ratio=1)
    ui.open_card()
    ui.press("Edit", ui.card)
    ui.dialog.locator("input").fill("c@example.org")
    desk.approve(waiting.id, edit={"to": "b@example.org"})
    ui.press("Save and approve")
    told = {"en": "Your decision was not recorded", "zh": "你的决定没有被记录"}[ui.language]
    expect(ui.dialog.get_by_role("alert")).to_contain_text(re.compile(f"{told}.*b@example.org"))
    assert effects(desk) == ["mail b@example.org"]


def test_a_customer_sees_staffs_check_and_is_not_offered_to_withdraw_it(desk, model, ui):
    set_up_store(desk, handover={"roles": ["support"]})
    change_store(desk, drop_reply=True)
    desk.ledger.people.set_roles(CUSTOMER.name, [])
    model.script(calls("refund", order_id="A1", amount=5))
    desk.approve(desk.ask("Refund A1", person=CUSTOMER).approvals[0].id, CUSTOMER)
    ui.open("approvals", CUSTOMER.name)
    ui.open_card("amount: 5")
    expect(ui.card).to_contain_text(ui.t("Waits for the role {}", "support"))
    expect(ui.card.get_by_role("button")).to_have_count(0)


def test_notes_are_named_by_title_and_rendered_and_the_next_opens_at_its_top(desk, ui):
    lines = "".join(f"- Item **{n}** of the list\n" for n in range(40))
    desk.drop({"n1.md": f"# Kites\n\n{lines}", "n2.md": f"---\ntitle: 风筝\n---\n{'Wind and string. ' * 300}"})
    desk.organize()
    page = ui.open()
    expect(page.locator(".entry b")).to_have_text(["Kites", "风筝"])
    ui.open_card("Kites")
    expect(ui.card.locator(".excerpt li strong").first).to_have_text("0")
    ui.card.locator(".arguments").evaluate("node => node.scrollIntoView()")
    ui.press("Approve", ui.card)
    expect(ui.card.locator("h2")).to_have_text("风筝")
    expect(ui.card.locator("h2")).to_be_in_viewport()
    if ui.is_phone:
        page.go_back()
        expect(page.locator(".entry b")).to_be_visible()
        expect(ui.card).to_be_hidden()


def test_two_hundred_unsure_notes_take_a_key_each_or_one_tick(desk, ui):
    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=7)) for _ in range(4000)]
    desk.drop({f"{words[n]}.md": f"{' '.join(words[n::200])}\n" for n in range(200)})
    assert len(desk.organize().approvals) == 200
    page = ui.open()
    ui.open_card()
    second_guesses = []
    for left in range(200, 195, -1):
        expect(page.locator(".batch")).to_have_text(ui.t("{} waiting", left))
        current = page.locator(".entry[aria-current] b").text_content()
        expect(page.locator(".pane:not([inert]) h2")).to_have_text(current)
        second_guesses.append(
            desk.library / page.locator(".option span").nth(1).inner_text().split()[-1] / f"{current}.md"
        )
        page.keyboard.press("2")
    expect(page.locator(".batch")).to_have_text(ui.t("{} waiting", 195))
    if ui.is_phone:
        ui.press("All approvals")
    page.get_by_role("checkbox", name=ui.t("No likely folder")).check()
    ui.press("Approve", page.locator(".batch"))
    expect(page.get_by_text(ui.t("Nothing waits for you"))).to_be_visible()
    assert not list(desk.inbox.iterdir()) and all(path.exists() for path in second_guesses)


def test_tick_all_leaves_a_guess_and_a_rejection_offers_another_folder(desk, ui):
    desk.drop(CHESS | {"balcony.md": INBOX["balcony.md"]})
    guess = item(desk.organize(), "balcony.md").id
    page = ui.open()
    ui.field("Tick all").check()
    expect(page.get_by_text(ui.t("Left {} with no likely option", 1))).to_be_visible()
    ui.press("Approve", page.locator(".batch"))
    expect(page.locator(".entry")).to_have_count(1)
    until(lambda: desk.ledger.runs.get(desk.ledger.actions.get(guess).run).status == "waiting", "the run to pause")
    ui.open_card("Balcony")
    expect(page.get_by_text(ui.t("Recommended"))).to_have_count(0)
    ui.press("Reject", ui.card)
    ui.press("Name another folder")
    ui.dialog.get_by_label(re.compile("^topic")).fill("plants")
    ui.press("Save and approve")
    until(lambda: (desk.library / "plants/balcony.md").exists(), "the note to be filed")
    assert (desk.library / "chess/forks.md").exists()


def test_rivals_are_chosen_between_or_both_kept(desk, model, ui):
    set_up_ops(desk)
    model.always(says("Noted."))
    for day in ("Monday", "Tuesday", "Friday"):
        model.script(calls("send_mail", to="ops", text=day))
        desk.ask(f"Tell ops {day}", "t")
    page = ui.open()
    expect(ui.field("Tick all")).to_be_disabled()
    ui.open_card("Monday")
    ui.press("Approve and keep both")
    expect(page.locator(".entry")).to_have_count(2)
    ui.open_card("Tuesday")
    expect(ui.card.locator("blockquote")).to_have_text("Tell ops Tuesday")
    ui.press("Approve", ui.card)
    expect(page.get_by_text(ui.t("Nothing waits for you"))).to_be_visible()
    until(lambda: effects(desk) == ["mail ops"] * 2, "two of the three mails")
