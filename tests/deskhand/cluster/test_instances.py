"""Two instances on Aegra are one Deskhand."""

import os
import shutil
import subprocess
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from deskhand.server.requests.tokens import Tokens
from evals.scripted import calls, says
from state.config.service_urls import DATABASE, REDIS
from tests.support import postgres
from tests.support.desk import THE_OWNER
from tests.support.memory import holders, memory
from tests.support.notes import INBOX
from tests.support.ops import effects, results, set_up_ops
from tests.support.server import Paused, free_port, until
from tests.support.slow import check_a_busy_thread_holds_up_no_other


def token_for(desk, name, *roles):
    desk.ledger.people.set_roles(name, roles)
    return Tokens(desk.home, desk.ledger).renew(name)


def ask(client, goal):
    thread = client.threads.create()["thread_id"]
    return client.runs.wait(thread, "agent", input={"messages": [{"role": "user", "content": goal}]})["result"]


def yes(report):
    return {"resume": {"decisions": [{"type": "approve", "id": each["id"]} for each in report["approvals"]]}}


def test_two_instances_are_one_deskhand(desk, model, instances, subtests, monkeypatch):
    policy = {"send_mail": {"approvers": ["supervisor"]}, "add_tag": {"level": "L2", "rate_limit": "1/hour"}}
    monkeypatch.setenv("DATABASE_URL", "the desk's own")
    set_up_ops(desk, policy | {"show_environment": {"level": "L1"}}, top={"notes": {"use_model": False}})
    desk.drop(INBOX)
    first, second = instances.two()
    for check in (a_job_moves_between_them, requests_are_checked, people_and_limits_hold, forgetting_reaches_aegra):
        with subtests.test(check.__name__):
            check(desk, model, first, second)
    model.script(calls("show_environment", name="DATABASE_URL"), says("Seen."))
    ask(first.sdk, "Which database?")
    assert "the desk's own" in str(results(model.requests[-1]))
    for server in (first, second):
        assert postgres.url_of(desk.home).split(":")[2].partition("@")[0] not in server.output


def test_a_busy_thread_holds_up_no_other(model, instances):
    check_a_busy_thread_holds_up_no_other(model, instances.one().sdk, queued=12)


def a_job_moves_between_them(desk, model, first, second):
    assert first.token == second.token
    before, paused = desk.files(), Paused(first, desk)
    paused.server = second
    assert second.sdk.threads.get(paused.thread)["status"] == "interrupted"
    assert paused.decide({"type": "approve", "id": paused.ids["merge_notes"]})["status"] == "waiting"
    assert desk.approve(paused.ids["file_note"]).status == "done"
    assert first.sdk.threads.get(paused.thread)["status"] == "idle"
    assert first.sdk.threads.get_state(paused.thread)["values"]["result"]["status"] == "done"
    desk.service.undo(THE_OWNER, paused.run)
    assert desk.files() == before

    outside = desk.ask("", job={"name": "demo"})
    assert [row["thread_id"] for row in first.sdk.threads.search(status="interrupted")] == [outside.thread]
    (interrupt,) = second.sdk.threads.get_state(outside.thread)["interrupts"]
    resume = {interrupt["id"]: {"decisions": [{"type": "approve"}] * interrupt["value"]["count"]}}
    parts = first.sdk.runs.stream(outside.thread, "agent", command={"resume": resume}, stream_mode="values")
    assert [part.data for part in parts if part.event == "values"][-1]["result"]["status"] == "done"


def requests_are_checked(desk, model, first, second):
    paused, bob = Paused(first, desk), token_for(desk, "bob")
    approval = {"resume": {"decisions": [{"type": "approve", "id": paused.ids["merge_notes"]}]}}
    old = first.sdk.threads.get_history(paused.thread)[-1]["checkpoint"]["checkpoint_id"]
    for status, body in [
        (403, {"command": {"goto": "act"}}),
        (403, {"command": {"update": {"run": "x"}}}),
        (403, {"command": approval, "checkpoint_id": old}),
        (403, {"command": approval, "checkpoint": {"checkpoint_id": old}}),
        (403, {"command": approval, "config": {"configurable": {"thread_id": str(uuid4())}}}),
        (403, {"command": approval, "webhook": first.url}),
        (404, {"command": approval, "assistant_id": "other"}),
        (404, {"command": approval, "token": bob}),
        (401, {"command": approval, "token": None}),
        (422, {"command": approval, "metadata": {"nested": {}}}),
        (422, {"command": approval, "multitask_strategy": "interrupt"}),
        (422, {"command": {"resume": "yes"}}),
        (422, {"input": {"run": paused.run}}),
        (403, {"path": "/state", "values": {}}),
    ]:
        assert paused.post(**body).status_code == status, body
    with desk.service.thread_locks.hold(paused.thread):
        assert paused.post(command=approval, multitask_strategy="reject").status_code == 409
        assert second.request("DELETE", f"/threads/{paused.thread}").status_code == 409
    assert desk.ledger.actions.counts(paused.run)["waiting"] == 2
    for method, path in [("POST", "/runs/wait"), ("PUT", "/store/items"), ("POST", "/runs/crons"), ("GET", "/docs")]:
        assert second.request(method, path, json={}).status_code == 403
    assert second.request("GET", f"/threads/{paused.thread}/state", bob).status_code == 404
    assert second.request("POST", "/threads", bob, json={"thread_id": paused.thread}).status_code == 403
    assert second.request("POST", "/threads/search", bob, {"x-deskhand-acts-as": "owner"}, json={}).json() == []
    assert second.request("GET", "/info", headers={"Origin": "http://localhost:1"}).status_code == 403
    assert second.request("GET", f"/threads/{paused.thread.upper()}").json()["thread_id"] == paused.thread
    (assistant,) = second.sdk.assistants.search()
    assert second.sdk.assistants.get_graph(assistant["assistant_id"])["nodes"]


def people_and_limits_hold(desk, model, first, second):
    li, boss = token_for(desk, "小李"), token_for(desk, "boss", "supervisor")
    model.script(calls("add_tag", tag="a"), says("Fine."), calls("add_tag", tag="b"), calls("send_mail", to="ops"))
    first_report = second.client(li).runs.wait(
        str(uuid4()), "agent", input={"messages": ["Tag a"], "desk": "ops"}, if_not_exists="create"
    )["result"]
    report = ask(first.client(li), "Tag b, then mail ops")
    assert (first_report["status"], report["status"], effects(desk)) == ("done", "waiting", ["tag a"])
    path, (action,) = f"/threads/{report['thread']}/runs", (each["id"] for each in report["approvals"])
    assert second.request("POST", path, li, json={"assistant_id": "agent", "command": yes(report)}).status_code == 403

    model.script(says("Sent."))
    decided = second.request("POST", "/api/decisions", boss, json={"decisions": [{"action": action, "approve": True}]})
    assert decided.is_success, decided.text
    woken = first.request("GET", path, li).json()[0]
    assert (woken["user_id"], woken["input"]["resume"]) == ("小李", report["run"])
    assert first.client(li).runs.join(report["thread"], woken["run_id"])["result"]["status"] == "done"
    assert (effects(desk), desk.ledger.actions.get(action).decided_by) == (["tag a", "mail ops"], "boss")

    model.script(says("Hello."))
    begun = first.request("POST", "/api/runs", li, json={"goal": "Greet me"}).json()
    until(lambda: second.request("GET", f"/api/runs/{begun['run']}", li).json()["status"] == "done", "the run")
    assert len(second.client(li).runs.list(begun["thread"])) == 1
    desk.ledger.people.remove("小李")
    assert [each.request("GET", path, li).status_code for each in (first, second)] == [401, 401]


def forgetting_reaches_aegra(desk, model, first, second):
    model.script(says("Noted."))
    ask(first.sdk, "I am allergic to tamarind.")
    assert {"runs", "thread", "checkpoint_blobs"} <= set(holders(desk.home, "tamarind"))
    (fact,) = memory(desk).listing("fact")
    memory(desk).forget(fact.id)
    assert holders(desk.home, "tamarind") == []


def test_a_backup_restores_and_what_waited_must_be_checked(desk, model, instances, tmp_path, monkeypatch):
    set_up_ops(desk)
    model.script(calls("send_mail", to="ops"), says("Sent."))
    programs, dump = Path(os.environ["TEST_PROGRAMS"]), tmp_path / "deskhand.dump"
    with instances.one() as server:
        report = ask(server.sdk, "Mail ops")
        subprocess.run([programs / "pg_dump", "-Fc", "-f", dump, postgres.url_of(desk.home)], check=True)
        subprocess.run(["tar", "-C", desk.home, "-cf", tmp_path / "home.tar", "."], check=True)
    shutil.rmtree(desk.home)
    desk.home.mkdir()
    subprocess.run(["tar", "-C", desk.home, "-xf", tmp_path / "home.tar"], check=True)
    with postgres.empty_database() as restored:
        subprocess.run([programs / "pg_restore", "--no-owner", "-1", "-d", restored, dump], check=True)
        monkeypatch.setenv(DATABASE, restored)
        with instances.one() as server:
            assert server.sdk.threads.get(report["thread"])["status"] == "interrupted"
            with pytest.raises(httpx.HTTPStatusError, match="restored from a copy"):
                server.sdk.runs.wait(report["thread"], "agent", command=yes(report))
            assert effects(desk) == []
            checked = {"approvals": desk.command("approvals", "--json")}
            assert server.sdk.runs.wait(report["thread"], "agent", command=yes(checked))["result"]["status"] == "done"
        assert postgres.ask(restored, "SELECT status FROM deskhand_ledger.runs") == [("done",)]
    assert effects(desk) == ["mail ops"]


def test_a_missing_server_is_named(desk, monkeypatch):
    assert REDIS in desk.command("cluster", code=2)
    monkeypatch.setenv(REDIS, f"redis://:hunter2two@127.0.0.1:{free_port()}")
    told = desk.command("cluster", code=1)
    assert "Cannot reach" in told and "hunter" not in told
