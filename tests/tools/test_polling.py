"""A desk waits and polls, and a true loop still stops."""

import json
import signal
import threading

import pytest

from evals.scripted import calls, says
from state.errors import DeskhandError
from tests.support.desk import COMMAND, THE_OWNER
from tests.support.ops import results
from tests.support.server import Server, until

TOOLS = '''
import os, signal
from datetime import datetime
from pathlib import Path
from langchain_core.tools import tool

HERE = Path(__file__).parent


@tool
def build_status(reads_needed: int) -> dict:
    """Say how a build stands."""
    with (HERE / "reads").open("a") as log:
        log.write("x")
    reads = len((HERE / "reads").read_text())
    if reads == 3 and (HERE / "die").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    if reads == 3 and (HERE / "fail").exists():
        raise ValueError("no such build")
    state = "passed" if reads >= reads_needed else "running"
    return {"state": state, "checked": datetime.now().isoformat(), "timestamp": 1_800_000_000 + reads}


@tool
def restart_build() -> str:
    """Restart the build."""
    return "restarted"
'''
POLL = {"until": "result.state != 'running'", "every": 0.01}
SLOW_POLL = POLL | {"every": 500}
NEVER = 10**9
PAUSE = calls("wait", seconds=0.01)


def set_up(desk, top=None, wait=None, budget=None, **policy):
    tools = {"build_status": {"level": "L1", **policy}, "restart_build": {"level": "L2"}}
    ci = {
        "sources": [{"python": "ci.py"}],
        "tools": tools | {"wait": {"level": "L1", **(wait or {})}},
        **(budget or {}),
    }
    desk.configure(json.dumps({"desks": {"ci": ci}, **(top or {})}), ci=TOOLS)


def status(reads_needed):
    return calls("build_status", reads_needed=reads_needed)


def reads(desk):
    return len((desk.home / "reads").read_text()) if (desk.home / "reads").exists() else 0


def seen(model):
    return results(model.requests[-1])


@pytest.mark.parametrize("poll", [POLL, {"every": 0.01}], ids=["until", "any change but a timestamp"])
def test_the_first_call_answers_at_once_and_the_second_polls_past_the_cache(desk, model, poll):
    set_up(desk, poll=poll, cache=600)
    model.script(status(8), status(8), says("It passed."))
    report = desk.ask("Tell me when the build ends")
    first, second = seen(model)
    assert (report.status, report.reason, reads(desk)) == ("done", None, 8)
    assert (first["data"]["state"], second["data"]["state"]) == ("running", "passed")
    assert "same call again" in first["hint"] and second.keys() == {"status", "data"}


def test_a_poll_ends_at_its_limit_and_more_calls_are_a_loop(desk, model):
    set_up(desk, poll=POLL | {"limit": 0.2})
    model.script(*[status(NEVER)] * 3, says("It still runs."))
    assert desk.ask("Wait for the build").reason == "loop"
    assert "which is the limit" in seen(model)[1]["hint"]


def test_a_write_starts_the_poll_afresh(desk, model):
    set_up(desk, poll=SLOW_POLL)
    model.script(status(NEVER), calls("restart_build"), status(NEVER), says("It runs again."))
    desk.ask("Restart it if it still runs")
    assert "same call again" in seen(model)[-1]["hint"]


def test_a_failed_read_ends_the_poll(desk, model):
    set_up(desk, poll=POLL)
    (desk.home / "fail").touch()
    model.script(status(NEVER), status(NEVER), says("It is gone."))
    desk.ask("Wait for the build")
    assert "no such build" in seen(model)[1]["error"]


def test_a_condition_that_cannot_be_checked_is_named(desk, model):
    set_up(desk, poll={"until": "result.phase == 'over'"})
    model.script(status(NEVER), says("It runs."))
    desk.ask("Wait for the build")
    assert "poll.until" in seen(model)[0]["hint"] and "phase" in seen(model)[0]["hint"]


def test_a_poll_keeps_to_the_rate_limit(desk, model):
    set_up(desk, poll=POLL | {"limit": 1}, rate_limit="5/hour")
    model.script(status(NEVER), status(NEVER), says("It still runs."))
    desk.ask("Wait for the build")
    assert reads(desk) <= 3


@pytest.mark.parametrize(
    ("policy", "fault"),
    [
        ({"level": "L2", "poll": POLL}, "only an L1 read"),
        ({"poll": {"until": "result.state =="}}, "poll.until"),
        ({"poll": {"every": 0}}, "every"),
        ({"poll": POLL, "about": "'build'"}, "hold up"),
    ],
)
def test_a_poll_that_cannot_work_is_refused(desk, model, policy, fault):
    set_up(desk, **policy)
    with pytest.raises(DeskhandError, match=fault):
        desk.ask("Wait for the build")


@pytest.mark.parametrize(
    "turns",
    [[status(5), PAUSE] * 4 + [status(5)], [PAUSE + status(5)] * 5, [status(5) + PAUSE] * 5],
    ids=["in turn", "wait first", "read first"],
)
def test_a_read_after_a_wait_is_fresh_and_no_loop(desk, model, turns):
    set_up(desk, cache=600)
    model.script(*turns, says("It passed."))
    report = desk.ask("Wait for the build")
    assert (report.reason, reads(desk)) == (None, 5)
    assert not any("warning" in result for result in seen(model))


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        ([status(NEVER)] * 3, "loop"),
        ([PAUSE, *[status(NEVER)] * 3], "loop"),
        ([PAUSE + calls("restart_build")] * 3, "loop"),
        ([PAUSE + status(NEVER)] * 6, "max_steps"),
    ],
    ids=["only a timestamp changes", "one wait", "a repeated write", "for ever"],
)
def test_a_true_loop_still_stops(desk, model, turns, reason):
    set_up(desk, budget={"max_steps": 6})
    model.script(*turns, says("It still runs."))
    assert desk.ask("Wait for the build").reason == reason


def test_a_read_runs_after_the_wait_beside_it_and_a_wait_is_capped(desk, model):
    set_up(desk, wait={"timeout": 0.2})
    model.script(calls("wait", seconds=9999) + status(1), says("It passed."))
    waited, read = desk.ledger.actions.of_run(desk.ask("Wait for the build").run)
    assert waited.result.data == "Waited 0.2 seconds." and read.started_at >= waited.started_at + 0.19


@pytest.mark.slow
@pytest.mark.parametrize("turn", [status(NEVER), calls("wait", seconds=500)])
def test_the_time_budget_ends_a_wait(desk, model, turn):
    set_up(desk, poll=SLOW_POLL, wait={"timeout": 500}, budget={"time_budget": 4})
    model.always(lambda request: turn if request.get("tools") else says("It still runs."))
    assert desk.ask("Wait for the build").reason == "time_budget"


def test_runs_that_wait_never_take_every_place(desk, model):
    set_up(desk, poll=POLL | {"every": 0.05}, top={"turns": {"at_once": 2}})
    model.script(*[status(NEVER)] * 2, PAUSE, says("Ask me later."), says("It is gone."))
    polling = threading.Thread(target=desk.ask, args=("Wait for the build",))
    polling.start()
    until(lambda: reads(desk) > 3, "the poll")
    desk.ask("Wait a moment")
    assert "Too many conversations" in seen(model)[0]["error"]
    (desk.home / "fail").touch()
    (desk.home / "reads").write_text("")
    polling.join()


@pytest.mark.slow
def test_a_poll_goes_on_after_a_crash(desk, model):
    set_up(desk, poll=POLL)
    (desk.home / "die").touch()
    model.script(status(6), status(6), says("It passed."))
    desk.command("run", "Wait for the build", code=-signal.SIGKILL)
    (run,) = desk.service.runs(THE_OWNER)
    assert (desk.service.resume(THE_OWNER, run.id).answer, reads(desk)) == ("It passed.", 6)


@pytest.mark.slow
def test_ctrl_c_ends_a_poll(desk, model):
    set_up(desk, poll=SLOW_POLL)
    model.script(status(NEVER), status(NEVER))
    process = desk.start("run", "Wait for the build", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    until(lambda: reads(desk) == 2, "the poll")
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert [run.status for run in desk.service.runs(THE_OWNER)] == ["interrupted"]


@pytest.mark.slow
def test_one_ctrl_c_ends_the_polls_of_parallel_sub_agents(desk, model):
    ci = {"sources": [{"python": "ci.py"}], "tools": {"build_status": {"level": "L1", "poll": SLOW_POLL}}}
    desk.configure(json.dumps({"desks": {"ci": ci, "cd": ci, "boss": {"team": ["ci", "cd"]}}}), ci=TOOLS)
    both = calls("delegate", desk="ci", goal="Wait for it") + calls("delegate", desk="cd", goal="Wait for it")
    model.script(both, *[status(NEVER)] * 4)
    process = desk.start(
        "run", "Wait for both", "--desk", "boss", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    try:
        until(lambda: reads(desk) == 4, "both polls")
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=30)
    finally:
        process.kill()
    assert process.returncode == 130
    assert {run.status for run in desk.service.runs(THE_OWNER)} == {"interrupted"}


@pytest.mark.slow
def test_a_server_cancels_a_poll_and_stops_during_another(desk, model):
    set_up(desk, poll=SLOW_POLL)
    model.script(status(NEVER), status(NEVER), says("Hello."), status(NEVER), status(NEVER))
    endpoint = {"DESKHAND_MODEL": "scripted", "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": model.key}
    with Server([COMMAND, "dev"], desk.home, desk.root, **endpoint) as server:
        runs, thread = server.sdk.runs, server.sdk.threads.create()["thread_id"]
        message = {"messages": [{"role": "user", "content": "Wait for the build"}]}
        polling = runs.create(thread, "agent", input=message)
        until(lambda: reads(desk) == 2, "the poll")
        runs.cancel(thread, polling["run_id"])
        assert runs.wait(thread, "agent", input=message)["result"]["answer"] == "Hello."
        runs.create(thread, "agent", input=message)
        until(lambda: reads(desk) == 4, "the second poll")
        server.process.terminate()
        server.process.wait(60)
