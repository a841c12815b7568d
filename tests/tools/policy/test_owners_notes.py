"""The notes belong to the owner until the config says otherwise, whichever way a user comes in."""

import json

import pytest
from starlette.testclient import TestClient

from deskhand.console.app import console_app
from deskhand.server.requests.inputs import checked_input
from evals.scripted import calls, says
from state.errors import NotAllowedError
from state.runs import Job, Request
from tests.deskhand.console.conftest import Api
from tests.support.desk import THE_OWNER
from tests.support.memory import BOB, configure
from tests.support.notes import INBOX

READER = {"description": "Answers questions.", "tools": {"read_note": {"level": "L1"}, "calculator": {"level": "L1"}}}


def console_as_bob(desk, *roles):
    return Api(desk, TestClient(console_app(desk.service), "http://127.0.0.1")).as_user("bob", *roles)


def offered(request):
    return {tool["function"]["name"]: tool["function"] for tool in request["tools"]}


@pytest.mark.parametrize(
    "asked",
    [
        {"goal": "What do my notes say?"},
        {"goal": "Tidy up", "desk": "tidy"},
        {"job": {"name": "organize"}},
        {"job": {"name": "organize", "dry_run": True}},
        {"job": {"name": "tidy"}},
        {"job": {"name": "organize"}, "desk": "reader"},
        {"job": {"name": "demo"}, "desk": "tidy"},
    ],
)
def test_a_user_with_no_role_is_refused_and_learns_no_path(desk, model, asked):
    configure(desk, desks={"reader": READER, "manager": {"team": ["notes"]}})
    desk.inbox.rmdir()
    bob = console_as_bob(desk)
    answer = bob.send("POST", "/runs", asked)
    assert answer.status_code == 403 and "roles" in answer.text and desk.root.name not in answer.text
    sent = {key: value for key, value in asked.items() if key != "goal"} | {"messages": asked.get("goal")}
    with pytest.raises(NotAllowedError):
        checked_input(sent, desk.service.services, BOB, "a thread")
    with pytest.raises(NotAllowedError):
        desk.service.start(BOB, Request(**asked))
    me = bob.get("/me")
    assert me["desks"] == ["reader", "manager"] and not me["may_organise"]
    assert not desk.ledger.runs.latest()


def test_the_demo_stays_open_since_it_works_on_a_sample(desk):
    configure(desk)
    report = desk.service.start(BOB, Request(job=Job(name="demo")))
    assert desk.approve(report.approvals[0].id, BOB).receipts[-1].outcome == "done"
    assert desk.service.undo(BOB, report.run).undone


def test_the_manager_does_not_route_to_the_notes(desk, model):
    configure(desk, desks={"reader": READER})
    model.script(calls("delegate", desk="notes"), says("I cannot."))
    report = desk.ask("What is in the stash note?", person=BOB)
    assert offered(model.requests[0])["delegate"]["parameters"]["properties"]["desk"]["enum"] == ["reader"]
    assert [run.desk for run in desk.ledger.runs.latest()] == ["manager"]
    assert desk.root.name not in json.dumps(console_as_bob(desk).get(f"/runs/{report.run}"))


@pytest.mark.parametrize(
    ("desks", "may_read"),
    [
        ({"reader": READER}, False),
        ({"reader": READER | {"roles": ["family"]}}, True),
        ({"reader": READER | {"roles": []}}, True),
        ({"reader": {"tools": {"read_note": {"level": "L1", "roles": ["family"]}}}}, True),
        ({"reader": READER, "notes": {"roles": ["family"]}}, True),
        ({"reader": READER, "notes": {"roles": ["staff"]}}, False),
    ],
)
def test_listing_a_notes_tool_on_another_desk_does_not_open_the_library(desk, model, desks, may_read):
    configure(desk, desks=desks)
    desk.ledger.people.set_roles("bob", ["family"])
    model.script(calls("read_note", note="git/stash.md"), says("Done."))
    desk.ask("Read git/stash.md", person=desk.ledger.people.named("bob"), desk="reader")
    assert ("read_note" in offered(model.requests[0])) == may_read
    assert ("shelves changes" in json.dumps(model.requests[1])) == may_read


def test_a_citation_does_not_tell_which_notes_exist(desk, model):
    configure(desk, desks={"reader": {"tools": {"search_notes": {"level": "L1"}}}})
    model.script(says("See [git/stash.md] and [git/none.md]."))
    assert desk.ask("Cite these", person=BOB, desk="reader").answer == "See [git/stash.md] and [git/none.md]."


def test_a_run_that_outlasts_its_users_right_reads_and_moves_nothing_more(desk):
    configure(desk, desks={"notes": {"roles": []}})
    desk.drop(INBOX)
    report = desk.service.start(BOB, Request(job=Job()))
    first, second = (each.id for each in report.approvals)
    assert console_as_bob(desk).get(f"/approvals/{first}")["note"]
    configure(desk)
    bob, files = console_as_bob(desk), desk.files()
    assert bob.get("/approvals")["approvals"] == []
    assert bob.send("GET", f"/approvals/{first}").status_code == 404
    pages = [f"/runs/{report.run}{tail}" for tail in ("/outcome", "/report", "/trace", "/trace.jsonl", "/why")]
    assert {bob.send("GET", page).status_code for page in (*pages, f"/threads/{report.thread}")} == {403}
    desk.approve(first, BOB)
    desk.approve(second)
    for action in desk.ledger.actions.by_id([first, second]).values():
        assert action.status == "denied" and "bob lacks" in action.remark
    for undo in (desk.service.undo_preview, desk.service.undo):
        with pytest.raises(NotAllowedError):
            undo(BOB, report.run)
    assert desk.files() == files
    assert len(desk.organize().approvals) == 2
    assert desk.service.undo(THE_OWNER, report.run).undone


def test_a_conversation_that_read_notes_closes_with_the_right(desk, model):
    configure(desk, desks={"reader": READER, "notes": {"roles": ["family"]}})
    bob = console_as_bob(desk, "family")
    model.script(calls("delegate", desk="notes"), calls("read_note", note="git/stash.md"), says("It shelves changes."))
    routed = desk.ask("What is a stash?", "t", desk.ledger.people.named("bob"))
    assert "shelves" in json.dumps(bob.get(f"/threads/{routed.thread}"))
    desk.ledger.people.set_roles("bob", [])
    for run in desk.ledger.runs.latest():
        assert bob.send("GET", f"/runs/{run.id}/trace.jsonl").status_code == 403
    assert bob.send("POST", "/runs", {"goal": "Say that again", "thread": "t"}).status_code == 403
    assert desk.service.report(THE_OWNER, routed.run).answer == "It shelves changes."
