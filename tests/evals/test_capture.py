import json
import random
from functools import partial

import pytest

from deskhand.examples.shop.install import CUSTOMER, SUPERVISOR, install
from deskhand.examples.shop.service import DESK, Shop
from evals.harness.case_files import load_case, read_written
from evals.record.capture import capture
from evals.scripted import calls, fails, raw, says
from ledger.maintenance.pruning import Pruning
from librarian.documents.fetched import Download
from state.config.edit import editing_config
from state.errors import NotAllowedError
from state.runs import Job, Person, Request
from tests.support import postgres
from tests.support.desk import THE_OWNER, read_files, write_files
from tests.support.notes import LIBRARY, NEW_GIT, REVISION
from tests.support.ops import effects, results, set_up_ops
from tools.notes.changes import fetching

NOTE = next(iter(LIBRARY))


def added(evaluate, run, *options):
    made = evaluate("add", run, "--name", "made", "--json", *options)
    assert evaluate("run", "--json")["passed"] == 1
    return made


@pytest.mark.slow
def test_a_thread_with_approvals_becomes_a_case_that_replays_without_its_effects(desk, model, evaluate):
    set_up_ops(desk, tools={"send_mail": {"approvers": ["lead"]}})
    desk.ledger.people.set_roles("lin", ["lead"])
    lin, ann = desk.ledger.people.named("lin"), Person(name="ann")
    model.script(
        calls("read_page", number=1, size=40_000) + calls("get_order", order="A1"),
        lambda request: calls("read_result", id=results(request)[0]["id"], search="ticket"),
        says("工单是 TK-7001。"),
        calls("send_mail", to="bob") + calls("send_mail", to="eve"),
        says("It still waits."),
        says("I sent the mail about TK-7001 to cy."),
    )
    desk.ask("查一下工单号", "t", ann)
    waiting = desk.ask("Mail bob and eve.", "t", ann)
    desk.ask("Is it sent?", "t", ann)
    desk.reject(waiting.approvals[1].id, lin, message="Not her.")
    desk.approve(waiting.approvals[0].id, lin, edit={"to": "cy"})

    made = added(evaluate, waiting.run, "--origin", "played by a model")
    case = load_case(desk.home / "evals" / "made.yaml")
    assert (made["warnings"], effects(desk)) == ([], ["mail cy"])
    assert (case.origin, case.user, case.roles) == ("played by a model", "ann", {"lin": ["lead"]})
    assert case.expect.answer == []  # It is judged by its writes.
    assert [step.edit or step.message for step in case.steps[3:]] == ["Not her.", {"to": "cy"}]
    written = b"".join(read_files(desk.home / "evals").values()).decode()
    assert "{run1}-1-1" in written and "查一下工单号" in written
    assert not any(secret in written for secret in (waiting.run, model.key, str(desk.home)))


@pytest.mark.slow
def test_choices_between_rivals_and_the_model_s_withdrawal_are_replayed(desk, model, evaluate):
    set_up_ops(desk)
    model.always(says("Noted."))
    asked = []
    for day in ("Monday", "Tuesday", "Thursday", "Friday"):
        model.script(calls("send_mail", to="ops", text=day))
        asked += desk.ask(f"Tell ops {day}.", "t").approvals
    model.script(calls("withdraw_call", id=asked[0].id))
    desk.ask("Not Monday.", "t")
    desk.approve(asked[1].id, keep_both=True)
    desk.approve(asked[3].id)

    assert added(evaluate, asked[3].run)["warnings"] == []
    steps = load_case(desk.home / "evals" / "made.yaml").steps[5:]
    assert [(step.args["text"], step.keep_both) for step in steps] == [("Tuesday", True), ("Friday", False)]


@pytest.mark.slow
def test_bad_replies_a_resumed_failure_and_a_cut_off_call_are_replayed(desk, model, evaluate):
    set_up_ops(desk, tools={"hang": {"level": "L2", "timeout": 0.05}})
    broken = {"id": "c", "type": "function", "function": {"name": "get_order", "arguments": '{"order": "A'}}
    model.script(
        raw({"tool_calls": [broken]}, "length"), fails(400, "Down."), calls("hang", label="x"), says("Unsure.")
    )
    failed = desk.ask("Try it.")
    desk.reject(desk.service.resume(THE_OWNER, failed.run).approvals[0].id)
    assert added(evaluate, failed.run)["warnings"] == []
    assert effects(desk) == ["hang x"]


@pytest.mark.slow
def test_an_organise_run_is_rewound_past_later_runs_and_leaves_private_notes_out(desk, evaluate):
    desk.configure("notes: {private: ['#diary']}")
    secret = "---\ntags: [diary]\n---\n# Today\n\nThe safe's code is zebra.\n"
    desk.drop({"copy.md": LIBRARY[NOTE], "newer.md": f"{LIBRARY[NOTE]}\nOne more thing to know.\n"})
    before = desk.files()
    desk.drop({"zebra.md": secret})
    first = desk.organize()
    desk.approve(next(each.id for each in first.approvals if each.tool == "merge_notes"))
    desk.drop({"later.md": f"{(desk.library / NOTE).read_text()}\nAnd a last one.\n"})
    desk.approve(next(each.id for each in desk.organize().approvals if each.tool == "merge_notes"))
    desk.drop({"latest.md": "# Unseen\n\nIt came after both runs.\n"})
    now = desk.files()

    assert "private" in added(evaluate, first.run)["warnings"][0]
    assert read_files(desk.home / "evals" / "made.files") == before
    assert b"zebra" not in b"".join(read_files(desk.home / "evals").values())
    assert desk.files() == now


@pytest.mark.slow
def test_an_organise_run_that_asked_the_model_replays_its_judgements(desk, model, evaluate):
    desk.inbox = desk.library / "Inbox"
    write_files(desk.inbox, {"odd.md": "# Knots\n\nA bowline makes a loop that does not slip under load.\n"})
    model.script(says(json.dumps({"entries": [{"id": 1, "topic": "sailing", "summary": "How a bowline holds."}]})))
    asked = desk.organize()
    unsure = desk.approve(asked.approvals[0].id).approvals[0]
    desk.approve(unsure.id, choose=1 + [each.args["topic"] for each in unsure.options].index("sailing"))
    added(evaluate, asked.run)
    case = load_case(desk.home / "evals" / "made.yaml")
    assert case.expect.files == {"library/sailing/odd.md": True, "library/Inbox/odd.md": False}
    assert [step.approve for step in case.steps] == [None, "file_note"]


@pytest.mark.parametrize("is_usable", [True, False])
def test_a_case_passes_after_a_dry_run_with_a_plan_shown_first_and_with_unusable_json(desk, model, is_usable):
    desk.drop({"odd.md": "# Knots\n\nA bowline makes a loop that does not slip under load.\n"})
    entries = json.dumps({"entries": [{"id": 1, "topic": "sailing", "summary": "How a bowline holds."}]})
    model.always(says(entries if is_usable else "Knots are fine things."))
    desk.organize(dry_run=True, use_model=True)
    asked = len(model.requests)
    run = desk.approve(desk.organize(use_model=True, confirm=True).approvals[0].id).run
    assert (len(model.requests) == asked) == is_usable
    made = capture(desk.service, THE_OWNER, run)
    assert (made.passes, made.warnings) == (True, [])


def test_only_the_owner_makes_a_case_and_none_is_overwritten(desk, evaluate):
    run = desk.organize().run
    with pytest.raises(NotAllowedError):
        capture(desk.service, Person(name="ann"), run)
    assert capture(desk.service, THE_OWNER, run).name == f"organize-{run[:6]}"
    assert "There already is a case" in evaluate("add", run, code=2)
    assert "cannot name a case" in evaluate("add", run, "--name", "../up", code=2)
    assert "There is no run" in evaluate("add", "nothing", code=2)


@pytest.mark.slow
def test_a_note_that_an_earlier_run_holds_is_left_out(desk, evaluate):
    desk.drop({"revised.md": REVISION})
    desk.organize()
    desk.drop({"pick.md": NEW_GIT})
    added(evaluate, desk.organize().run)
    assert list(read_files(desk.home / "evals" / "made.files" / "inbox")) == ["pick.md"]


def test_the_support_desk_is_replayed_with_its_bindings_lookups_and_stages(desk, model, evaluate, monkeypatch):
    with Shop(desk.root / "shop.sqlite") as shop:
        install(desk.home, shop, postgres.url_of(desk.home))
        monkeypatch.setenv("SHOP_URL", shop.url)
        monkeypatch.setenv("SHOP_TOKEN", shop.token)
        desk.configure(
            (desk.home / "deskhand.yaml").read_text().replace("level: L3", "level: L3\n        retry_waits: []")
        )
        customer, supervisor = map(desk.ledger.people.named, (CUSTOMER, SUPERVISOR))
        refund = partial(calls, "create_refund", order_id="A10002", reason="It is broken.")
        model.script(calls("get_logistics", order_id="A20001"), refund(amount=6000), says("Refund RF0001 is paid."))
        first = desk.ask("Where is A20001? And refund 6000 of A10002.", "t", customer)
        shop.loses = lambda call: "reply" if call.startswith("POST") else None
        desk.approve(desk.approve(first.approvals[0].id, customer).approvals[0].id, supervisor)
        model.script(calls("get_order", order_id="A10002"), refund(amount=3000), refund(amount=10), says("Withdrawn."))
        second = desk.ask("Refund the rest.", "t", customer)
        desk.reject(desk.approve(second.approvals[0].id, customer).approvals[0].id, customer)

    assert added(evaluate, second.run, "--config", DESK)["warnings"] == []
    case = load_case(desk.home / "evals" / "made.yaml")
    assert [call.outcome for call in case.expect.tools] == [None, "denied", None, None, "denied", "withdrawn"]
    assert case.config == DESK
    theirs = next(each.data for each in case.results if each.args == {"order_id": "A20001"})
    assert theirs["customer_id"] == "C1002" and "items" not in theirs


@pytest.mark.slow
def test_sub_agents_that_ran_side_by_side_replay_without_drift(desk, model, evaluate):
    desks = {name: {"instructions": name, "tools": {"calculator": {"level": "L1"}}} for name in ("sums", "rates")}
    desk.configure(json.dumps({"desks": desks}))

    def answer(request):
        is_manager = any(tool["function"]["name"] == "delegate" for tool in request["tools"])
        if results(request):
            return says("Both give 42." if is_manager else "42")
        if is_manager:
            return calls("delegate", desk="sums", goal="6 * 7") + calls("delegate", desk="rates", goal="84 / 2")
        return calls("calculator", expression=request["messages"][-1]["content"])

    model.always(answer)
    assert added(evaluate, desk.ask("Work it out twice.").run)["warnings"] == []
    assert "run 1.1.2, step 1: verdict" in (desk.home / "evals" / "recorded" / "made.txt").read_text()


@pytest.mark.slow
def test_a_tidy_run_is_replayed(desk, evaluate):
    write_files(desk.library, {"git/stash-again.md": LIBRARY["git/stash.md"]})
    before = desk.files()
    tidy = desk.service.start(THE_OWNER, Request(job=Job(name="tidy", library=desk.library, kinds=["duplicates"])))
    desk.approve(tidy.approvals[0].id)
    added(evaluate, tidy.run)
    assert read_files(desk.home / "evals" / "made.files") == before != desk.files()


@pytest.mark.slow
def test_fetched_pages_are_recorded_and_not_fetched_again(desk, evaluate, monkeypatch):
    page = f"<html><body><h1>Git cherry-pick</h1><p>{NEW_GIT.splitlines()[-1]}</p></body></html>"
    asked = []
    monkeypatch.setattr(
        fetching, "_download", lambda url, _: asked.append(url) or Download(page.encode(), ".html", url)
    )
    desk.drop({"links.md": "https://example.com/pick\n"})
    run = desk.organize()
    desk.approve(run.approvals[0].id)
    added(evaluate, run.run)
    assert asked == ["https://example.com/pick"]
    assert any(name.startswith("library/git/") for name in load_case(desk.home / "evals" / "made.yaml").expect.files)


def test_a_pruned_run_is_refused(desk, model, evaluate):
    model.script(says("Hello."))
    report = desk.ask("Hi.")
    Pruning(desk.ledger).drop_trace(report.thread)
    assert "was pruned or forgotten" in evaluate("add", report.run, code=2)


@pytest.mark.slow
def test_any_text_is_read_back_from_a_case_as_it_was_written(tmp_path):
    pieces = [*" \n\t\r?:#-'\"{],|%=~\x85\x1b\u2028\ufeff中😀", "<<", "null", "2026-01-02", "1e3", "word"]
    pick = random.Random(1)
    texts = ["".join(pick.choices(pieces, k=size)) for size in [0, 900, *[1, 2, 3, 8] * 25]]
    written = {"results": [{"data": text, "args": {text[:9]: [text]}} for text in texts]}
    with editing_config(tmp_path / "case.yaml") as case:
        case.update(written)
    assert read_written(tmp_path / "case.yaml") == written
