"""Many threads with approvals, while instances are killed and every approval is sent to both."""

import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from uuid import uuid4

import httpx

from deskhand.server.requests.tokens import Tokens
from evals.scripted import calls, says
from state.actions import ActionStatus
from tests.support import postgres
from tests.support.ops import effects, set_up_ops
from tests.support.server import until

THREADS = int(os.environ.get("TEST_THREADS", "200"))
KILLS, AT_ONCE, PATIENCE = 4, 12, 300


def scripted(request):
    """Tag, which runs unasked; mail, which waits; answer. Neither tool may be repeated."""
    name = next(each["content"] for each in request["messages"] if each["role"] == "user").split()[-1]
    steps = [calls("add_tag", tag=name), calls("send_mail", to=name), says("Finished.")]
    return steps[sum(each["role"] == "tool" for each in request["messages"])]


class Clients:
    """A request is sent again only if it got no answer. Nothing else wakes a thread, so a lost run would hang."""

    def __init__(self, desk, servers):
        self.ledger, self.servers, self.unanswered, self.is_over = desk.ledger, servers, count(), False
        self.ledger.people.set_roles("clerk", [])
        self.token = Tokens(desk.home, self.ledger).renew("clerk")

    def post(self, first, path, body):
        for attempt in count(first):
            assert not self.is_over
            with suppress(httpx.TransportError):
                answer = self.servers[attempt % 2].request("POST", path, self.token, json=body)
                assert answer.is_success, answer.text
                return
            next(self.unanswered)

    def see_through(self, number):
        thread, decided = str(uuid4()), set()
        path, run = f"/threads/{thread}/runs", {"assistant_id": "agent"}
        message = {"role": "user", "content": f"Handle job{number}", "id": f"message-{number}"}
        self.post(number, path, run | {"input": {"messages": [message]}, "if_not_exists": "create"})
        (opened,) = self.ledger.runs.latest(thread=thread)
        deadline = time.monotonic() + PATIENCE
        while (status := self.ledger.runs.get(opened.id).status) != "done":
            assert status in ("running", "waiting") and time.monotonic() < deadline and not self.is_over, opened.id
            for action in self.ledger.actions.of_run(opened.id, ActionStatus.WAITING):
                assert action.id not in decided
                decided.add(action.id)
                self.decide_twice(number, path, run, action)
            time.sleep(0.5)

    def decide_twice(self, number, path, run, action):
        approve = action.replaces is None  # Asked about an unknown outcome, carry on without a second try.
        through_sdk = {"resume": {"decisions": [{"type": "approve" if approve else "reject", "id": action.id}]}}
        ways = [
            (path, run | {"command": through_sdk}),
            ("/api/decisions", {"decisions": [{"action": action.id, "approve": approve}]}),
        ]
        with ThreadPoolExecutor() as both:
            list(both.map(lambda each: self.post(each, *ways[(number >> each) % 2]), range(2)))


def kill_and_restart(desk, instances, servers, threads):
    """In turn: from outside at any moment, and from inside a tool, between its effect and its receipt."""
    for kill in range(KILLS):
        due = THREADS * (kill + 1) // (KILLS + 2)
        until(lambda due=due: sum(each.done() for each in threads) >= due, "the threads", PATIENCE)
        if kill % 2:
            servers[kill // 2 % 2].kill()
        else:
            (desk.home / "die").touch()
        until(lambda: any(each.process.poll() for each in servers), "an instance to die", PATIENCE)
        servers[:] = [instances.one() if each.process.poll() else each for each in servers]


def test_no_run_is_lost_and_no_effect_is_repeated(desk, model, instances, capsys):
    set_up_ops(desk)
    model.always(scripted)
    clients, began = Clients(desk, servers := instances.two()), time.monotonic()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        try:
            threads = [pool.submit(clients.see_through, number) for number in range(THREADS)]
            kill_and_restart(desk, instances, servers, threads)
            for each in threads:
                each.result()
        finally:
            clients.is_over = True
    url, unfinished = postgres.url_of(desk.home), "SELECT 1 FROM runs WHERE status IN ('pending', 'running')"
    until(lambda: not postgres.ask(url, unfinished), "the queue to empty", PATIENCE)

    runs, happened = desk.ledger.runs.latest(), Counter(effects(desk))
    assert [(run.status, run.answer) for run in runs] == [("done", "Finished.")] * THREADS
    assert max(happened.values()) == 1
    ran = [each for run in runs for each in desk.ledger.actions.of_run(run.id, ActionStatus.DONE, ActionStatus.UNKNOWN)]
    by_effect = {f"{each.call.tool.partition('_')[2]} {next(iter(each.call.args.values()))}": each for each in ran}
    assert len(by_effect) == len(ran) == 2 * THREADS
    unknown = {effect for effect, action in by_effect.items() if action.status == ActionStatus.UNKNOWN}
    assert by_effect.keys() - unknown <= happened.keys() <= by_effect.keys()
    decisions = Counter(event.action for event in desk.ledger.events.audit() if event.kind == "decision")
    assert (len(decisions), max(decisions.values())) == (THREADS + len(unknown), 1)
    ((jobs, taken_over, failed),) = postgres.ask(
        url, "SELECT count(*), count(execution_params->'_retry_count'), count(error_message) FROM runs"
    )
    assert unknown and taken_over and not failed
    with capsys.disabled():
        print(
            f"\n{THREADS} threads, {KILLS} kills, {time.monotonic() - began:.0f} s: {len(runs)} runs done, "
            f"{len(happened)} effects, none repeated, {len(unknown)} reported unknown; {jobs} jobs, "
            f"{taken_over} taken over; {next(clients.unanswered)} requests got no answer and were sent again."
        )
