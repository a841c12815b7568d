"""The later calls of a model's turn wait behind one that waits."""

import json
import time

import pytest

from evals.scripted import calls, says
from state.actions import Decision
from state.runs import Person
from tests.support.desk import THE_OWNER
from tests.support.notes import INBOX, LIBRARY
from tests.support.ops import TOOLS, effects, results, set_up_ops

MAIL, TAG, READ = calls("send_mail", to="ops"), calls("add_tag", tag="closed"), calls("get_order", order="A1")
BOSS = Person(name="boss", roles={"supervisor"})


def start(desk, model, turn, tools=None, **options):
    set_up_ops(desk, tools)
    desk.ledger.people.set_roles(BOSS.name, BOSS.roles)
    model.script(turn)
    return desk.ask("Go", "t", **options)


def statuses(model):
    return [each["status"] for each in results(model.requests[-1])]


def test_writes_and_reads_wait_through_every_stage_and_a_restart(desk, model):
    staged = {"send_mail": {"confirm": True, "approvers": ["supervisor"]}}
    report = start(desk, model, calls("add_tag", tag="first") + MAIL + TAG + READ, staged)
    assert (report.status, [each.tool for each in report.receipts]) == ("waiting", ["add_tag"])
    (second,) = desk.approve(report.approvals[0].id).approvals
    set_up_ops(desk, staged)  # A new service, and the checkpoint is lost.
    desk.service.graph.checkpointer.delete_thread(report.thread)
    assert (desk.service.resume(THE_OWNER, report.run).status, effects(desk)) == ("waiting", ["tag first"])
    assert desk.approve(second.id, BOSS).status == "done"
    assert (effects(desk), statuses(model)) == (["tag first", "mail ops", "tag closed"], ["ok"] * 4)


@pytest.mark.parametrize("fate", ["rejected", "edited", "expired", "withdrawn"])
def test_they_go_back_to_the_model_unless_it_runs_as_proposed(desk, model, monkeypatch, fate):
    report = start(desk, model, MAIL + TAG + READ, {"send_mail": {"approvers": ["supervisor"]}})
    (asked,), now = report.approvals, time.time
    if fate == "expired":
        monkeypatch.setattr(time, "time", lambda: now() + 8 * 86_400)
        desk.service.resume(THE_OWNER, report.run)
    elif fate == "edited":
        desk.approve(asked.id, BOSS, edit={"to": "sales"})
    else:
        desk.reject(asked.id, BOSS if fate == "rejected" else THE_OWNER)
    _, *later = results(model.requests[-1])
    assert [(each["status"], f"which was {fate}" in each["error"]) for each in later] == [("not_run", True)] * 2
    assert effects(desk) == (["mail sales"] if fate == "edited" else [])


def test_the_model_may_make_a_cancelled_call_again(desk, model):
    (asked,) = start(desk, model, MAIL + TAG).approvals
    model.script(TAG)
    desk.reject(asked.id)
    assert effects(desk) == ["tag closed"]


def test_a_later_call_that_was_approved_first_still_runs_second(desk, model):
    first, second = start(desk, model, MAIL + calls("send_mail", to="sales")).approvals
    assert f"only after send_mail ({first.id})" in second.why
    assert (desk.approve(second.id).status, effects(desk)) == ("waiting", [])
    desk.approve(first.id)
    assert effects(desk) == ["mail ops", "mail sales"]


@pytest.mark.parametrize(("together", "sent"), [(False, []), (True, ["mail sales"])])
def test_a_yes_survives_the_no_before_it_only_if_given_knowingly(desk, model, together, sent):
    first, second = start(desk, model, MAIL + calls("send_mail", to="sales")).approvals
    yes, no = Decision(action=second.id, approve=True), Decision(action=first.id, approve=False)
    for batch in [[yes, no]] if together else [[yes], [no]]:
        desk.service.decide(THE_OWNER, batch)
    assert (effects(desk), desk.waiting()) == (sent, [])


def test_a_new_message_neither_releases_nor_doubles_what_is_held(desk, model):
    (asked,) = start(desk, model, MAIL + TAG).approvals
    model.script(TAG, says("It is in hand."))
    assert desk.ask("Close it, please", "t").status == "done"
    assert "behind an earlier call" in results(model.requests[1])[1]["error"]
    assert effects(desk) == []
    desk.approve(asked.id)
    assert effects(desk) == ["mail ops", "tag closed"]


def test_a_crash_in_the_first_call_keeps_the_rest_behind_its_check(desk, model):
    (asked,) = start(desk, model, MAIL + TAG).approvals
    (desk.home / "die").touch()
    desk.command("approve", asked.id, code=-9)
    (check,) = desk.service.resume(THE_OWNER, asked.run).approvals
    assert (check.kind, effects(desk)) == ("retry", ["mail ops"])
    assert (desk.reject(check.id).status, effects(desk)) == ("done", ["mail ops"])


def test_a_refused_business_write_stops_later_writes_but_no_read(desk, model):
    start(desk, model, MAIL + TAG + READ, {"send_mail": {"rules": [{"when": "true", "deny": "No."}]}})
    assert (statuses(model), effects(desk)) == (["error", "not_run", "ok"], [])


def test_a_write_made_before_a_question_was_answered_goes_back(desk, model):
    (question,) = start(desk, model, calls("ask_user", question="Shall I close it?") + TAG).approvals
    desk.approve(question.id, message="No, leave it open")
    assert (statuses(model), effects(desk)) == (["ok", "not_run"], [])


@pytest.mark.parametrize(("decide", "done"), [("approve", ["mail ops", "tag closed"]), ("reject", [])])
def test_a_call_waits_behind_a_sub_agent(desk, model, decide, done):
    source = {"sources": [{"python": "ops_tools.py"}]}
    desks = {
        "mail": source | {"tools": {"send_mail": {}}},
        "lead": source | {"team": ["mail"], "tools": {"add_tag": {"level": "L2"}}},
    }
    desk.configure(json.dumps({"desks": desks}), ops_tools=TOOLS)
    model.script(calls("delegate", desk="mail", goal="Mail ops") + TAG, MAIL)
    (asked,) = desk.ask("Go", desk="lead").approvals
    assert effects(desk) == []
    assert (getattr(desk, decide)(asked.id).status, effects(desk)) == ("done", done)


def fill_inbox(desk):
    desk.drop(INBOX)
    desk.configure(json.dumps({"notes": {"inbox": str(desk.inbox), "library": str(desk.library), "use_model": False}}))


def test_a_call_after_organising_does_not_see_the_library_as_it_was(desk, model):
    fill_inbox(desk)
    model.script(calls("organize_inbox") + calls("list_topics"), calls("list_topics"))
    report = desk.ask("Organise my inbox, then count my notes")
    desk.service.decide(THE_OWNER, [Decision(action=each.id, approve=False) for each in report.approvals])
    _, early, late = results(model.requests[-1])
    assert (early["status"], late["status"]) == ("not_run", "ok")
    assert "had yet to make its changes" in early["error"]


def test_different_notes_that_the_model_merges_into_one_are_no_rivals(desk, model):
    fill_inbox(desk)
    desk.drop({"a.md": "Alpha is first.", "b.md": "Beta is second."})
    into = next(iter(LIBRARY))
    for note in ("a.md", "b.md"):
        model.script(calls("merge_notes", note=f"inbox:{note}", into=into))
        desk.ask(f"Merge {note}", "t")
    assert [each.rivals for each in desk.waiting()] == [[], []]


def test_a_playbook_that_the_model_starts_is_not_held_up(desk, model):
    fill_inbox(desk)
    model.script(calls("organize_inbox"))
    report = desk.ask("Organise my inbox")
    assert desk.ledger.actions.of_run(report.run, "approved") == []
    first, *others = report.approvals
    assert others and [each.id for each in desk.reject(first.id).approvals] == [each.id for each in others]
