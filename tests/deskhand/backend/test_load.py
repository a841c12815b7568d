"""One customer's work does not reach another's, and a server stops when it should."""

import os
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial

import httpx
import pytest

from deskhand.console.app import console_app
from deskhand.server.http_server import HttpServer
from deskhand.server.launch import listen
from deskhand.server.queue import TurnQueue
from deskhand.server.requests.http_errors import BusyError, UnavailableError
from deskhand.server.requests.tokens import Tokens
from evals.scripted import calls
from graphs.memory import MemoryService
from ledger.database import LEDGER, PAIRING
from state.config.channels import TurnLimits
from tests.support import postgres
from tests.support.desk import COMMAND
from tests.support.server import Server, until
from tests.support.slow import slow_answers

TOKEN = "backend-0123456789abcdefghij"
STREAM = {"Accept": "text/event-stream"}


def configure(desk, **limits):
    desks = {"ops": {"tools": {"calculator": {"level": "L3"}}}}
    desk.configure(str({"desks": desks, "backends": {"b": {"token": TOKEN, "desks": ["ops"]}}, "turns": limits}))


def client(url):
    limits, headers = httpx.Limits(max_connections=None), {"Authorization": f"Bearer {TOKEN}"}
    return httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False, limits=limits)


@contextmanager
def serving(desk, **limits):
    configure(desk, **limits)
    listener, server = listen(0), HttpServer(console_app(desk.service))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        with client(f"http://127.0.0.1:{listener.getsockname()[1]}") as api:
            yield api
    finally:
        server.should_exit = True
        thread.join()


def send(api, customer, text, thread="t", headers=None):
    return api.post(f"/backend/customers/{customer}/threads/{thread}/messages", json={"text": text}, headers=headers)


def open_stream(api, customer, text):
    """Returns once the turn is queued."""
    path = f"/backend/customers/{customer}/threads/t/messages"
    return api.send(api.build_request("POST", path, json={"text": text}, headers=STREAM), stream=True)


def turns_running():
    return sum(thread.name == "turn" for thread in threading.enumerate())


def test_messages_behind_a_slow_one_hold_up_nobody_and_keep_their_order(desk, model):
    with serving(desk, at_once=2) as api:
        with slow_answers(model):
            queued = [open_stream(api, "ann", f"slow {number}") for number in range(8)]
            assert turns_running() == 1
            assert send(api, "bob", "你好").json()["answer"] == "Read: 你好"
            queued[3].close()  # Its turn goes on.
        assert b"event: turn" in queued[-1].read()
        turns = api.get("/backend/customers/ann/threads/t").json()["turns"]
    assert [turn["answer"] for turn in turns] == [f"Read: slow {number}" for number in range(8)]


@pytest.mark.parametrize("headers", [None, STREAM])
def test_past_the_limits_a_turn_is_refused_at_once_and_not_recorded(desk, model, headers):
    with serving(desk, at_once=2, waiting=3) as api, ThreadPoolExecutor(8) as pool:
        with slow_answers(model):
            sent = [pool.submit(send, api, f"c{number}", "slow", headers=headers) for number in range(8)]
            answered = as_completed(sent, 60)
            refused = [next(answered).result() for _ in range(3)]
            until(lambda: len(model.requests) == 2, "two turns to start")
            assert turns_running() == 2 and api.get("/").status_code == 200
        assert sorted(each.result().status_code for each in sent) == [200] * 5 + [429] * 3
    assert all("3 turns waiting" in each.json()["detail"] and each.headers["Retry-After"] for each in refused)
    assert [run.status for run in desk.ledger.runs.latest()] == ["done"] * 5


def test_a_yes_that_finds_the_queue_full_is_still_carried_out(desk, model):
    model.script(calls("calculator", expression="6 * 7"))
    with serving(desk, at_once=1, waiting=0) as api:
        (request,) = send(api, "ann", "Work it out").json()["requests"]
        with slow_answers(model):
            slow = open_stream(api, "bob", "slow")
            confirmed = api.post(f"/backend/customers/ann/threads/t/requests/{request['id']}/confirm")
            assert (confirmed.status_code, "is recorded" in confirmed.text) == (429, True)
        slow.read()
        until(lambda: api.get("/backend/customers/ann/threads/t").json()["turns"][0]["status"] == "done", "the turn")
    assert desk.ledger.actions.get(request["id"]).status == "done"


def test_console_requests_that_wait_for_a_conversation_leave_the_console_free(desk, model):
    with serving(desk, waiting_per_user=45) as api, ThreadPoolExecutor(50) as pool, slow_answers(model) as released:
        api.headers["Authorization"] = f"Bearer {Tokens(desk.home, desk.ledger).owners()}"
        run = api.post("/api/runs", json={"goal": "slow", "desk": "ops"}).json()["run"]
        undos = [pool.submit(api.post, f"/api/runs/{run}/undo") for _ in range(46)]  # Starlette has 40 threads.
        assert next(as_completed(undos, 60)).result().status_code == 429
        assert api.get(f"/api/runs/{run}").json()["status"] == "running"
        released.set()
        assert 200 in [each.result().status_code for each in undos]


def test_one_user_gets_a_share_and_a_free_place_goes_to_whoever_has_least():
    queue = TurnQueue(TurnLimits(at_once=3, at_once_per_user=2, waiting_per_user=2))
    ends = {name: threading.Event() for name in ("a1", "a2", "a3", "a4", "b1", "c1")}
    started = []

    def work(name):
        started.append(name)
        ends[name].wait(60)

    outcomes = [queue.submit(name[0], name, partial(work, name)) for name in ends]
    with pytest.raises(BusyError, match="a has 2 turns waiting"):
        queue.submit("a", "a5", print)
    until(lambda: len(started) == 3, "three to start")
    ends["a1"].set()
    until(lambda: len(started) == 4, "the next to start")
    assert (sorted(started[:3]), started[3]) == (["a1", "a2", "b1"], "c1")
    for each in ends.values():
        each.set()
    assert [each.result(60) for each in outcomes] == [None] * 6


@pytest.mark.parametrize("how", ["deleted", "replaced"])
def test_a_server_whose_home_is_gone_says_so_on_every_route(desk, model, how):
    with serving(desk) as api, ThreadPoolExecutor() as pool:
        owner = {"Authorization": f"Bearer {Tokens(desk.home, desk.ledger).owners()}"}
        with slow_answers(model):
            under_way = pool.submit(send, api, "ann", "slow")
            until(lambda: model.requests, "the turn to start")
            shutil.rmtree(desk.home)
            if how == "replaced":
                desk.home.mkdir()
                (desk.home / (PAIRING if postgres.SERVER else LEDGER)).touch()
            answers = [api.get("/"), api.get("/ok"), api.get("/api/runs", headers=owner), send(api, "bob", "Hi")]
        assert [(each.status_code, "home" in each.text) for each in answers] == [(503, True)] * 4
        assert postgres.SERVER or under_way.result().status_code != 200  # Its record would be lost.
    assert desk.home.exists() == (how == "replaced")


def test_a_stream_that_was_accepted_and_hung_up_on_outlasts_a_stop(desk, model, monkeypatch):
    closing, close = threading.Event(), TurnQueue.close
    monkeypatch.setattr(TurnQueue, "close", lambda queue, _: (close(queue, 0), closing.set(), close(queue, 60)))
    with slow_answers(model) as released, ThreadPoolExecutor() as pool:
        pool.submit(lambda: closing.wait(60) and released.set())
        with serving(desk) as api:
            for text in ("slow", "second", "第三"):
                open_stream(api, "ann", text).close()
    with serving(desk) as api:
        thread = "/backend/customers/ann/threads/t"
        turns = api.get(thread).json()["turns"]
        assert [turn["status"] for turn in turns] == ["done", "interrupted", "interrupted"]
        answers = [api.post(f"{thread}/turns/{turn['id']}/resume").json()["answer"] for turn in turns]
    assert answers == ["Read: slow", "Read: second", "Read: 第三"]


def test_what_waits_and_cannot_be_kept_is_told_to_come_again():
    queue, end = TurnQueue(TurnLimits()), threading.Event()
    queue.submit("a", "t", partial(end.wait, 60))
    outcomes = [queue.submit("a", "t", print, keep=keep) for keep in (lambda: 1 / 0, None)]
    queue.close(0)
    end.set()
    for each in outcomes:
        with pytest.raises(UnavailableError, match="did not start"):
            each.result(60)


def test_a_customer_does_not_get_the_memory_of_a_removed_user_of_that_name(desk, model):
    with serving(desk) as api, slow_answers(model):
        people = desk.ledger.people
        people.set_roles("ann", ["support"])
        memory = MemoryService(desk.service.settings, desk.ledger, people.named("ann"))
        memory.add("My locker code is 4711")
        people.remove("ann")
        refused = send(api, "ann", "Hello")
        assert (refused.status_code, "forget --all --user ann" in refused.text) == (403, True)
        memory.forget(None)
        assert [send(api, "ann", "I live in Leeds").status_code for _ in range(2)] == [200, 200]
    assert "4711" not in str(model.requests)


@pytest.mark.slow
def test_sigterm_ends_serve_whatever_its_clients_do_and_each_is_told_what_happened(desk, model):
    configure(desk)
    settings = {name: value for name, value in os.environ.items() if name.startswith(("DESKHAND_", "OPENAI_"))}
    with Server([COMMAND, "serve"], desk.home, desk.root, **settings) as server, client(server.url) as api:
        with slow_answers(model), socket.create_connection(("127.0.0.1", server.port)) as stalled:
            head = f"POST /api/runs HTTP/1.1\r\nHost: localhost\r\nx-api-key: {server.token}\r\nContent-Length: 9"
            stalled.sendall(f"{head}\r\n\r\n{{".encode())
            running, waiting = (open_stream(api, "ann", "slow") for _ in range(2))
            until(lambda: model.requests, "the turn to start")
            server.process.terminate()
            server.process.wait(60)
        assert b"resume the turn" in running.read() and b"only recorded" in waiting.read()
    assert "Traceback" not in server.output
    with serving(desk) as api:
        turn, _ = api.get("/backend/customers/ann/threads/t").json()["turns"]
        resumed = api.post(f"/backend/customers/ann/threads/t/turns/{turn['id']}/resume").json()
    assert (turn["status"], resumed["answer"]) == ("interrupted", "Read: slow")
