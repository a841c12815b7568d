"""Runs, traces, the overview and the audit."""

import re
import time
from datetime import date, timedelta
from unittest.mock import patch

from playwright.sync_api import expect

from deskhand.console.api import audit, runs
from deskhand.services.retention import prune
from evals.scripted import calls, fails, says
from tests.support.desk import THE_OWNER
from tests.support.notes import INBOX
from tests.support.ops import set_up_ops
from tests.support.store import set_up_store


def test_the_overview_counts_each_run_once_and_keeps_tokens_after_a_prune(desk, model, ui):
    set_up_ops(desk)
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    model.script(
        fails(401), fails(401), says("Hello.", usage=usage), calls("send_mail", to="a") + says("", usage=usage)
    )
    failed = desk.ask("Hi", desk="ops").run
    for _ in range(2):
        desk.service.resume(THE_OWNER, failed)
    desk.service.undo(THE_OWNER, desk.ask("Mail a", desk="ops").run)
    assert prune(desk.service, days=0).traces == 2
    page = ui.open("overview")
    for name, figure in {"Runs started": "2", "Runs ended": "2", "Tokens": "220"}.items():
        expect(page.locator(".tile", has_text=ui.t(name)).locator("b")).to_have_text(figure)


def test_a_failed_runs_end_row_explains_the_failure(desk, model, ui):
    set_up_ops(desk)
    model.script(calls("get_order", order="A1"), fails(401))
    page = ui.open(f"runs/{desk.ask('Where is A1?', desk='ops').run}/trace")
    page.locator(".span.is-end").click()
    expect(page.locator(".inspector h2")).to_have_text(ui.t("Why it ended"))
    expect(page.locator(".inspector .story > li").last).to_contain_text("OPENAI_API_KEY")
    expect(page.locator(".inspector h3", has_text="get_order")).to_have_count(0)


def test_a_routed_runs_trace_has_its_sub_agents_rows_and_the_desk_filter_finds_it(desk, model, ui):
    set_up_store(desk)
    model.script(calls("delegate", desk="shop"), calls("my_orders"), says("You have none."), says("Hello."))
    desk.ask("My orders?", desk="manager")
    desk.ask("Only a greeting", desk="manager")
    page = ui.open("runs")
    ui.field("Desk").select_option("shop")
    expect(page.locator("tbody b")).to_have_text(["My orders?"])
    page.get_by_role("link", name="My orders?").click()
    ui.follow("Trace", page.locator(".tabs"))
    call = page.locator(".span.is-call", has_text="my_orders")
    expect(call.locator("code")).to_have_text("shop")
    call.click()
    expect(page.locator(".inspector h3 code")).to_have_text("my_orders")


def test_runs_and_audit_keep_their_page_and_filters_on_back_and_filter_by_date(desk, model, ui):
    set_up_ops(desk)
    model.always(says("Noted."))
    made = [desk.ask(f"Errand {number}", desk="ops").run for number in range(5)]
    desk.ask("Something else", desk="ops")
    desk.ledger.runs.update(made[0], started_at=time.time() - 3 * 86_400)
    page, yesterday = ui.open(), (date.today() - timedelta(1)).isoformat()
    with patch.object(runs, "PAGE", 2), patch.object(audit, "PAGE", 2):
        for place in ("audit", "runs"):
            ui.go(place)
            page.get_by_role("searchbox").fill("Errand")
            expect(page).to_have_url(re.compile("text=Errand"))
            expect(page.locator("tbody")).not_to_contain_text("Something else")
            ui.press("Older")
            expect(page.get_by_role("button", name=ui.t("Newer"))).to_be_visible()
            shown = page.locator("tbody").text_content()
            page.locator("tbody a").first.click()
            expect(page.locator(".tabs")).to_be_visible()
            page.go_back()
            expect(page.locator("tbody")).to_have_text(shown)
            expect(page.get_by_role("searchbox")).to_have_value("Errand")
        ui.field("Until").fill(yesterday)
        expect(page.locator("tbody b")).to_have_text(["Errand 0"])
        ui.go("audit")
        ui.field("Until").fill(yesterday)
        expect(ui.main).to_contain_text(ui.t("Nothing matches."))


def test_a_run_is_found_by_a_notes_name_and_made_a_case_after_a_dry_run(desk, ui):
    desk.drop(INBOX)
    desk.organize(dry_run=True)
    run = desk.organize().run
    desk.drop({"西安.md": "# 西安\n\n城墙和兵马俑。\n"})
    later = desk.organize().run
    page = ui.open("runs")
    page.get_by_role("searchbox").fill("西安")
    expect(page.locator("tbody small")).to_have_text([later])
    page.get_by_role("searchbox").fill("onion")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_role("link", name=run).click()
    ui.press("Make a case")
    expect(ui.dialog).to_contain_text(ui.t("It passes. Run it with: deskhand eval"))
    assert (desk.home / "evals" / f"organize-{run[:6]}.yaml").is_file()
