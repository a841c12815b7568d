"""What the pages are given."""

import csv
import io
import json
import re
from unittest.mock import patch

import pytest

from deskhand.console.api import audit, runs, traces
from deskhand.console.app import ASSETS
from evals.scripted import calls, fails, raw, says
from tests.support.desk import item
from tests.support.ops import set_up_ops
from tools.policy.argument_sources import ArgumentSources


@pytest.fixture
def ops(desk, model, connect):
    set_up_ops(desk)
    return connect()


def test_each_argument_shows_where_its_value_came_from(desk, model, ops):
    model.script(
        calls("get_order", order="A150"), calls("ask_user", question="Who?"), calls("send_mail", to="jo.ann@a.co")
    )
    asked = desk.ask("Refund 50.5 on order A150，寄到杭州西湖", desk="ops")
    waiting = desk.approve(asked.approvals[0].id, message="Write to jo.ann@a.co.").approvals[0].id
    (option,) = ops.get(f"/approvals/{waiting}")["options"]
    assert option["origins"]["to"]["source"] == "user" and option["schema"]["required"] == ["to"]
    origins = ArgumentSources(desk.ledger, desk.ledger.runs.get(asked.run), desk.ledger.actions.get(waiting))
    for source, values in {
        "user": ["a150", 50.5, "杭州"],
        "tool": ["shipped", 3.0, ["A150", "4111"]],
        "nowhere": [50, 15, "ann@a.co", "ship", True, "", {"a": "A150", "b": "invented"}, "100%"],
    }.items():
        assert [origins.of({"x": value})["x"].source for value in values] == [source] * len(values)


def test_the_trace_gives_the_exact_prompt_and_the_download_equals_the_commands(desk, model, ops):
    thinking = raw({"content": "Look it up.", "reasoning_content": "The order must be read."})
    model.script(thinking + calls("get_order", order="A1"), says("It has shipped."))
    run = desk.ask("Where is A1?", desk="ops").run
    why = ops.get(f"/runs/{run}/why", action=f"{run}-1-1")
    ((call,), (action,)) = why["models"], why["actions"]
    assert [each["content"] for each in call["prompt"]] == [each["content"] for each in model.requests[0]["messages"]]
    assert (why["plan"], call["reasoning"]) == ("Look it up.", "The order must be read.")
    assert action["result"]["data"]["state"] == "shipped"
    download = ops.send("GET", f"/runs/{run}/trace.jsonl").text
    assert download == desk.command("trace", run, "--jsonl")
    last = [line for line in map(json.loads, download.splitlines()) if line["kind"] == "model"][-1]["data"]
    assert (last["prompt"][-1]["role"], last["reply"]["content"]) == ("tool", "It has shipped.")
    assert ["observe", "plan", 1] in ops.get(f"/runs/{run}/path")["edges"]
    other = desk.ask("", job={"name": "demo"}).approvals[0].id
    assert ops.send("GET", f"/runs/{run}/why", action=other).status_code == 404


def test_the_drawn_graph_is_the_real_one(desk):
    drawn = set(re.findall(r'\["(\w+)", "(\w+)", "M', (ASSETS / "js/trace/graph.js").read_text()))
    assert drawn == {(edge.source.strip("_"), edge.target.strip("_")) for edge in desk.service.graph.get_graph().edges}


def pages(api, path, key, cursor, **query):
    page = api.get(path, **query)
    return page[key] + (pages(api, path, key, cursor, **query | {cursor: page["next"]}) if page["next"] else [])


def test_pages_join_up_and_filters_narrow(desk, model, ops):
    model.script(calls("add_tag", tag="100%_sure"), says("Tagged."), fails(401), calls("send_mail", to="a@b.co"))
    done, failed, waiting = (desk.ask(goal, desk="ops").run for goal in ("Tag 发布 notes", "Break", "Mail"))
    cut_off = desk.ask("", job={"name": "demo"}).run
    desk.ledger.runs.update(cut_off, status="running")
    whole_trace, whole_audit = ops.get(f"/runs/{cut_off}/trace")["rows"], ops.get("/audit")["rows"]
    with patch.object(runs, "PAGE", 1), patch.object(traces, "PAGE", 7), patch.object(audit, "PAGE", 4):
        for query, expected in [
            ({}, [cut_off, waiting, failed, done]),
            ({"status": "waiting"}, [waiting]),
            ({"status": "interrupted"}, [cut_off]),
            ({"status": "failed", "desk": "ops", "user": "owner"}, [failed]),
            ({"text": "TAGGED 发布"}, [done]),
            ({"text": "%"}, []),
        ]:
            assert [row["run"] for row in pages(ops, "/runs", "runs", "before", **query)] == expected
        assert pages(ops, f"/runs/{cut_off}/trace", "rows", "offset") == whole_trace
        assert pages(ops, "/audit", "rows", "before") == whole_audit
    assert ops.get(f"/runs/{cut_off}/trace", step=2)["rows"][0]["step"] == 2
    assert [row["kind"] for row in ops.get("/audit", text="0%_s")["rows"]] == ["call", "verdict"]
    model.script(says("Mended."))
    ops.post(f"/runs/{failed}/resume")
    assert ops.when_idle(failed)["answer"] == "Mended."


def test_the_overview_counts_each_event_once(desk, model, ops):
    usage = {"prompt_tokens": 100, "completion_tokens": 7}
    model.script(
        calls("nonesuch") + calls("send_mail", to="a@b.co") + says("", usage=usage), says("Left.", usage=usage)
    )
    waiting = desk.ask("Mail", desk="ops").approvals[0].id
    assert ops.get("/overview")["totals"]["runs"] == {"": {"started": 1}}
    desk.reject(waiting)
    found = ops.get("/overview", days=30)
    totals = found["totals"]
    assert (totals["steps"], totals["failures"]) == ({"1": {"done": 1}}, {"1": {"denied": 1}})
    assert (totals["tools"], totals["waits"]) == ({"": {"denied": 1}}, {"0": {"rejected": 1}})
    assert (len(found["days"]), found["days"][-1]["input_tokens"], found["days"][-1]["output_tokens"]) == (30, 200, 14)
    assert ops.get("/overview", user="ann")["totals"] == {}


def test_exported_cells_stay_text(desk, model, ops):
    reasons = ["=1+1", "+A1", "-A1", "@SUM(A1)", " \t=1+1", "＝1+1", "00123", "12e4567890", "1/2", '好,"=1"\n=2']
    for reason in reasons:
        model.script(calls("send_mail", to="a@b.co"), says("Left."))
        desk.reject(desk.ask("Mail", desk="ops").approvals[0].id, message=reason)
    exported = ops.send("GET", "/audit/export", kind="decision").content
    rows = list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"), newline="")))[::-1]
    assert [row["text"] for row in rows] == [f"'{reason}" for reason in reasons[:-1]] + reasons[-1:]
    assert json.loads(rows[0]["args"]) == {"to": "a@b.co"}
    lines = ops.send("GET", "/audit/export", kind="decision", format="jsonl").text.splitlines()
    assert [json.loads(line)["text"] for line in lines][::-1] == reasons


def test_undo_does_what_its_preview_says(desk, organized, connect):
    api, path = connect(), f"/runs/{organized.run}/undo"
    (desk.library / "git/pick.md").write_text("Edited since.")
    files, onion = desk.files(), item(organized, "onion.md").id
    assert [each["id"] for each in api.post(f"{path}/preview", only=[onion])["undone"]] == [onion]
    planned = api.post(f"{path}/preview")
    assert desk.files() == files
    done = api.post(path)
    assert [len(planned[part]) for part in ("undone", "withdrawn", "not_undone")] == [2, 2, 1]
    assert [each["id"] for each in planned["undone"]] == [each["id"] for each in done["undone"]]
    assert (planned["withdrawn"], planned["not_undone"]) == (done["withdrawn"], done["not_undone"])


def test_a_request_that_cannot_start_says_why(connect):
    api = connect()
    for body, words in [
        ({"goal": "Hello"}, "needs a model"),
        ({"job": {}}, "No inbox"),
        ({"goal": "x" * 2**21}, "limit"),
    ]:
        answer = api.send("POST", "/runs", body)
        assert answer.status_code == 422 and words in answer.text
    assert api.get("/runs")["runs"] == []


def test_the_models_text_and_a_jobs_progress_show_while_they_run(desk, model, ops):
    seen = []
    conclude = desk.ledger.runs.conclude

    def looking_first(run, *ending):
        seen.append(ops.get(f"/runs/{run.id}")["live"])
        conclude(run, *ending)

    model.script(says("Good morning."))
    with patch.object(desk.ledger.runs, "conclude", looking_first):
        ops.when_idle(ops.post("/runs", goal="Hello", desk="ops")["run"])
        ops.when_idle(ops.post("/runs", job={"name": "demo", "dry_run": True, "use_model": False})["run"])
    chat, job = seen
    assert chat["text"] == "Good morning." and job["progress"]["done"] == job["progress"]["total"] > 0


def test_a_hand_overs_note_is_shown_only_to_staff(desk, model, connect):
    set_up_ops(desk, handover={"roles": ["agent"]})
    owner = connect()
    customer, staff = owner.as_user("cy"), owner.as_user("sam", "agent")
    model.script(calls("hand_over", reason="Looks like fraud."))
    run = customer.post("/runs", goal="Refund me", desk="ops")["run"]
    (action,) = customer.when_idle(run)["waiting"]
    assert "fraud" not in str([customer.get("/approvals"), customer.get(f"/approvals/{action}")])
    assert "fraud" in staff.get(f"/approvals/{action}")["staff_note"]
