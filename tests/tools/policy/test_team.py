"""Routing, and sub-agents."""

import json
from pathlib import Path

import pytest

from deskhand.services.trace import trace_of
from evals.scripted import calls, fails, says
from state.errors import NotAllowedError
from state.runs import Person
from tests.support.desk import THE_OWNER
from tests.support.notes import NEW_GIT
from tests.support.ops import TOOLS, effects, results

EXAMPLE = Path(__file__).parents[3] / "docs/examples/notes-team.yaml"


def set_up_desks(desk, mail=None, **manager):
    source = {"sources": [{"python": "ops_tools.py"}]}
    desks = {
        "logs": source | {"instructions": "At logs.", "tools": {"read_page": {"level": "L1"}}},
        "mail": source | {"instructions": "At mail.", "tools": {"send_mail": {}}, **(mail or {})},
        "manager": manager,
    }
    desk.configure(json.dumps({"desks": desks}), ops_tools=TOOLS)


def by_desk(model, **scripts):
    """Sub-agents run side by side, so each desk has a script of its own."""

    def reply(request):
        system = request["messages"][0]["content"]
        return scripts[next((name for name in scripts if f"At {name}." in system), "manager")].pop(0)

    model.script(*[reply] * sum(map(len, scripts.values())))


def test_a_goal_is_routed_with_one_call_and_its_answer_passed_on(desk, model):
    set_up_desks(desk)
    model.script(calls("delegate", desk="logs"), calls("read_page", number=1, size=50), says("All quiet."))
    report = desk.ask("What does the log say?")
    assert (report.status, report.answer, report.usage["calls"]) == ("done", "All quiet.", 3)
    assert model.requests[1]["messages"][-1]["content"] == "What does the log say?"
    assert [each.tool for each in report.receipts] == ["read_page"]


def test_a_split_goal_surfaces_approvals_and_each_part_gets_its_own_result(desk, model):
    set_up_desks(desk)
    split = calls("delegate", desk="logs", goal="Read page 1") + calls("delegate", desk="mail", goal="Mail ops")
    by_desk(model, manager=[split], logs=[says("All quiet.")], mail=[calls("send_mail", to="ops")])
    report = desk.ask("Read the log and mail ops")
    (approval,) = report.approvals
    state = desk.service.graph.get_state({"configurable": {"thread_id": report.thread}})
    assert [each["id"] for each in state.interrupts[0].value["action_requests"]] == [approval.id]
    assert desk.service.resume(THE_OWNER, report.run).status == "waiting"
    set_up_desks(desk)  # A new service, as in another process.
    by_desk(model, mail=[says("Mail sent.")], manager=[says("The log is quiet, and I have sent the mail.")])
    done = desk.approve(approval.id)
    assert (done.run, done.status, done.reason, effects(desk)) == (report.run, "done", None, ["mail ops"])
    assert [result["data"]["answer"] for result in results(model.requests[-1])] == ["All quiet.", "Mail sent."]
    assert "send_mail" in [entry.name for entry in trace_of(desk.ledger, desk.ledger.runs.get(report.run), THE_OWNER)]


def test_a_rejected_call_cannot_be_had_by_delegating_again(desk, model):
    set_up_desks(desk)
    model.script(calls("delegate", desk="mail", goal="Mail ops"), calls("send_mail", to="ops"))
    (approval,) = desk.ask("Mail ops").approvals
    again = calls("delegate", desk="mail", goal="Mail ops, really")
    model.script(says("Refused."), again, calls("send_mail", to="ops"), says("Refused."), says("It was refused."))
    assert (desk.reject(approval.id).status, effects(desk)) == ("done", [])


def test_a_sub_agent_spends_its_caller_s_budget(desk, model):
    set_up_desks(desk, max_steps=2)
    model.script(calls("delegate", desk="logs"), calls("read_page", number=1, size=50), says("So far, quiet."))
    report = desk.ask("Read it all")
    assert (report.status, report.reason, report.answer) == ("stopped", "max_steps", "So far, quiet.")


def test_a_sub_agent_has_no_more_rights_than_its_caller(desk, model):
    set_up_desks(desk, mail={"roles": ["staff"]})
    model.script(calls("delegate", desk="mail"), says("I may not."))
    assert desk.ask("Mail ops", person=Person(name="guest")).approvals == []
    with pytest.raises(NotAllowedError):
        desk.ask("Mail ops", person=Person(name="guest"), desk="mail")
    model.script(calls("delegate", desk="mail"), calls("send_mail", to="ops"), says("I would mail ops."))
    assert [each.tool for each in desk.ask("Mail ops", dry_run=True).previews] == ["send_mail"]


def test_a_sub_agent_s_failure_is_resumed_through_its_parent(desk, model):
    set_up_desks(desk)
    model.script(calls("delegate", desk="logs"), fails(401), says("All quiet."))
    report = desk.ask("Read")
    assert report.status == "failed"
    assert desk.service.resume(THE_OWNER, report.run).answer == "All quiet."


def test_the_notes_team_puts_a_disagreement_to_the_user_and_can_be_undone(desk, model):
    folders = f"notes: {{inbox: '{desk.inbox}', library: '{desk.library}'}}"
    desk.configure(EXAMPLE.read_text().replace("notes: {}", folders))
    desk.drop({"pick.md": NEW_GIT})
    before = desk.files()
    filing = calls("file_note", note="inbox:pick.md", topic="git")
    merge = calls("merge_notes", note="inbox:pick.md", into="git/tags.md")
    model.script(calls("delegate", desk="cleaner", goal="Clean"), merge)
    (proposed,) = desk.ask("Sort out my inbox", desk="notes_team").approvals
    model.script(says("Left."), calls("delegate", desk="topic_specialist", goal="File"), filing, says("Filed."))
    model.script(says("All is in order."))
    report = desk.reject(proposed.id)
    assert (desk.library / "git/pick.md").exists()
    desk.service.undo(THE_OWNER, report.run)
    assert desk.files() == before

    def once_the_merge_waits(request):
        while not desk.waiting():
            pass
        return filing

    def reply(request):
        return once_the_merge_waits(request) if "file_note" in json.dumps(request["tools"]) else merge

    both = calls("delegate", desk="cleaner", goal="Clean") + calls("delegate", desk="topic_specialist", goal="File")
    model.script(both, reply, reply)
    _, disputed = desk.ask("Sort out my inbox", desk="notes_team").approvals
    assert "disagree" in disputed.why and desk.files() == before


def test_desks_that_share_a_slow_tool_file_can_start_side_by_side(desk, model):
    set_up_desks(desk)
    (desk.home / "ops_tools.py").write_text(f"import time\ntime.sleep(0.3)\n{TOOLS}")
    split = calls("delegate", desk="logs", goal="Look") + calls("delegate", desk="mail", goal="Look")
    model.script(split, *[says("Nothing new.")] * 3)
    desk.ask("Look around")
    assert [result["status"] for result in results(model.requests[-1])] == ["ok", "ok"]
