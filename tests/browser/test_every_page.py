"""Each page in each view: accessible in both themes, within the screen, in the reader's language, and free of markup.

With SCREENSHOTS=DIR it also saves a picture of each.
"""

import csv
import os
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from deskhand.services.handover import HandoverService
from evals.scripted import calls, fails, says
from librarian.rules import RULES_FILE
from state.config.edit import editing_config
from tests.browser.ui import VIEWS
from tests.support.desk import THE_OWNER, item, write_files
from tests.support.notes import LIBRARY
from tests.support.ops import set_up_ops
from tests.support.store import AGENT, CUSTOMER, SUPERVISOR, set_up_store

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
CHECK = """async () => (await axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], preload: false }))
    .violations.map((each) => `${each.id}: ${each.nodes[0].html.slice(0, 200)} ${each.nodes[0].failureSummary}`)"""
ENGLISH = re.compile(r"(?<![\w./-])[A-Za-z]+ [a-z]+ [a-z]+(?![\w./-]*[./_]\w)")
# What the model is sent, and commands, are in English for every reader.
SHOWN_TEXT = """() => [...document.querySelectorAll("body, [title], [aria-label], [placeholder]")]
    .flatMap((node) => [node === document.body ? node.innerText : "", node.title, node.ariaLabel, node.placeholder])
    .join("\\n").replace(/deskhand( [a-z-]+)+/g, "")"""
MARKUP = '<img src="/planted" onerror="document.title=1"><script>document.title=1</script>'
SOUP = "# {0}汤\n\n先把{0}切好，加盐和高汤，用小火慢慢煮汤。\n\n- 汤要**趁热**喝\n- 盐最后放\n"
SOUP += "\n{0}汤适合配米饭，也可以加一点葱花和香油。\n"
TRIP = "# {0}两日游\n\n坐火车去{0}，住在车站旁的酒店，第二天参观博物馆。\n"


def chinese_notes(desk):
    for path in [*desk.library.rglob("*.md"), *desk.library.iterdir()]:
        path.unlink() if path.is_file() else path.rmdir()
    for folder, text, names in (("菜谱", SOUP, "番茄 冬瓜 萝卜 紫菜 豆腐"), ("旅行", TRIP, "西安 杭州 成都 苏州 青岛")):
        (desk.library / folder).mkdir()
        for number, name in enumerate(names.split()):
            (desk.library / folder / f"{name}.md").write_text(
                text.format(name) + name * (number + 20), encoding="utf-8"
            )
    revised = (desk.library / "菜谱/番茄.md").read_text(encoding="utf-8").replace("盐最后放", "盐和糖最后放")
    copy = (desk.library / "旅行/西安.md").read_bytes()
    desk.drop(
        {
            "新汤.md": "# 排骨汤\n\n排骨加盐和高汤，小火煮汤。\n",
            "番茄.md": revised,
            "副本.md": copy,
            "阳台.md": "# 阳台\n\n周二给蕨类浇水。\n",
            "坏.bin": b"\0",
        }
    )
    write_files(desk.library, {RULES_FILE: "rules:\n  - when: {name: 发票}\n    folder: 财务\n"})


@pytest.fixture
def busy(desk, model):
    """A home with some of everything, all in Chinese, so that any English on a page is Deskhand's own."""
    chinese_notes(desk)
    set_up_store(
        desk, handover={"roles": ["support"], "message": "客服会在这里回复您。"}, description="处理订单和退款。"
    )
    with editing_config(desk.home / "deskhand.yaml") as config:
        config["notes"] = {"inbox": str(desk.inbox), "library": str(desk.library), "use_model": False}
        config["desks"]["shop"]["tools"]["refund"]["rules"][2]["why"] = "金额较大。"
    desk.stop()
    desk.ledger.people.set_roles(CUSTOMER.name, [])
    organised = desk.organize()
    model.script(calls("get_order", order_id="A1"), says("订单 **A1** 共 8000 元：\n\n1. 已付款\n2. 已发货"))
    desk.ask("我住在杭州。订单 A1 怎么样了？", "t", CUSTOMER, desk="shop")
    desk.ask("转人工", "t", CUSTOMER)
    thread = desk.ledger.runs.latest()[0].thread
    HandoverService(desk.service, AGENT, thread).say("您好，我来帮您。")
    HandoverService(desk.service, AGENT, thread).hand_back()
    model.script(calls("refund", order_id="A1", amount=6000), fails(401, "密钥无效。"))
    (large,) = desk.approve(desk.ask("退 6000 元", "t", CUSTOMER).approvals[0].id, CUSTOMER).approvals
    desk.approve(large.id, SUPERVISOR, edit={"amount": 4000})
    failed = desk.ask("你好", person=THE_OWNER, desk="shop").run
    merge, unsure = (item(organised, name).id for name in ("番茄.md", "阳台.md"))
    return {
        "approvals": ("approvals", ".entry"),
        "merge": (f"approvals/{merge}", ".diff"),
        "edit": (f"approvals/{unsure}", ".excerpt", "Edit"),
        "decision": (f"decisions/{large.id}", ".standing"),
        "new-chat": ("chat", ".threads"),
        "conversations": ("conversations", ".rows"),
        "conversation": (f"conversations/{thread}", ".is-waiting"),
        "library": ("library", ".notes"),
        "note": ("library/note?name=菜谱/冬瓜.md", ".markdown"),
        "inbox": ("library/inbox", ".rows"),
        "rules": ("library/rules", ".rules"),
        "tidy": ("library", ".notes", "Tidy"),
        "runs": ("runs", ".rows"),
        "organise": ("runs", ".rows", "Organise"),
        "outcome": (f"runs/{organised.run}", ".rows"),
        "undo": (f"runs/{organised.run}", ".rows", "Undo"),
        "trace": (f"runs/{organised.run}/trace?action={merge}", ".story"),
        "failed": (f"runs/{failed}", ".notice"),
        "overview": ("overview", ".chart"),
        "audit": ("audit", ".rows"),
        "memory": ("memory", ".memory"),
        "settings": ("settings", ".form"),
        "chat": (f"chat/{thread}", ".approval"),
    }


def faults_of(ui, view, name):
    page, faults = ui.page, []
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        faults += page.evaluate(CHECK)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{view}-{theme}-{name}.png"))
    if page.evaluate("() => document.documentElement.scrollWidth > innerWidth"):
        faults.append("It is wider than the screen.")
    if ui.language == "zh":
        faults += [line for line in page.evaluate(SHOWN_TEXT).splitlines() if ENGLISH.search(line)]
    return [f"{name}: {fault}" for fault in dict.fromkeys(faults)]


@pytest.mark.parametrize("view", VIEWS)
def test_every_page(busy, ui, view):
    page = ui.open(user=None)
    expect(ui.field("Token")).to_be_visible()
    faults = faults_of(ui, view, "sign-in")
    ui.open()
    for name, (place, content, *button) in busy.items():
        page = ui.open(user=CUSTOMER.name) if name == "chat" else ui.page
        ui.visit(place)
        page.reload()
        expect(page.locator(content).first).to_be_visible()
        for label in button:
            page.get_by_role("button", name=ui.t(label)).first.click()
            expect(ui.dialog).to_be_visible()
        faults += faults_of(ui, view, name)
    assert faults == [], "\n".join(faults)


def test_markup_stays_text_on_every_page_and_in_an_export(desk, model, ui):
    set_up_ops(desk, top={"notes": {"use_model": False, "inbox": str(desk.inbox), "library": str(desk.library)}})
    (desk.library / "git/odd.md").write_text(f"# {MARKUP}\n\n{MARKUP}\n")
    desk.drop(
        {"<b>new.md": LIBRARY["git/rebase.md"] + f"\n{MARKUP}\n", "strange.md": f"# Strange\n\nKites. {MARKUP}\n"}
    )
    notes = [each.id for each in desk.organize().approvals]
    model.script(calls("get_order", order=MARKUP), calls("send_mail", to=MARKUP), says(MARKUP))
    asked = desk.ask(MARKUP, desk="ops")
    desk.reject(asked.approvals[0].id, message="=1+1")
    page = ui.open()
    places = [f"approvals/{each}" for each in notes] + [f"decisions/{asked.approvals[0].id}", "chat"]
    places += ["runs", f"runs/{asked.run}", f"runs/{asked.run}/trace?action={asked.run}-1-1", f"chat/{asked.thread}"]
    for place in [*places, "library", "library/note?name=git/odd.md", "memory", "audit"]:
        ui.visit(place)
        expect(ui.main).to_contain_text('<img src="/planted"')
        expect(page.locator("main img, main script")).to_have_count(0)
        expect(page).to_have_title(re.compile("Deskhand"))
    page.get_by_role("searchbox").fill("=1+1")
    expect(page.locator("tbody tr")).to_have_count(1)
    with page.expect_download() as saved:
        page.get_by_role("button", name="CSV").click()
    assert [row["text"] for row in csv.DictReader(saved.value.path().read_text().splitlines())] == ["'=1+1"]
