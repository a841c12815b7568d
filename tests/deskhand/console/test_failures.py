"""A user with no role learns no failure's cause, and is never led to ask twice."""

import threading

import pytest

from evals.scripted import calls, fails, says
from tests.support.ops import effects, set_up_ops
from tests.support.store import CUSTOMER, change_store, set_up_store


@pytest.fixture
def customer(desk, model, connect):
    set_up_store(desk, handover={"roles": ["support"]})
    return connect().as_user(CUSTOMER.name)


@pytest.mark.parametrize("fault", [{"drop_reply": True}, {"down": ["get_order"]}, {"down": ["refund"]}])
def test_no_route_gives_the_cause_of_an_outage_or_an_unknown_outcome(desk, model, customer, fault):
    model.script(calls("refund", order_id="A1", amount=5))
    asked = desk.ask("Refund A1", person=CUSTOMER)
    change_store(desk, **fault)
    (waiting,) = desk.approve(asked.approvals[0].id, CUSTOMER).approvals
    run = f"/runs/{asked.run}"
    paths = [f"/threads/{asked.thread}", "/approvals", f"/approvals/{waiting.id}", "/decisions", "/audit"]
    paths += [f"{run}/{part}" for part in ("outcome", "report", "trace", "trace.jsonl")]
    seen = {path: customer.send("GET", path).text for path in paths} | {"why": str(customer.get(f"{run}/why", step=1))}
    assert [path for path, text in seen.items() if "no answer" in text] == []
    assert "no answer" in str(customer.as_user("sam", "support").get(f"/approvals/{waiting.id}"))


def test_a_second_failure_still_names_the_refund_and_the_first_is_not_tried_again(desk, model, customer):
    model.script(calls("refund", order_id="A1", amount=5), fails(401), fails(401))
    first = desk.approve(desk.ask("Refund A1", "t", CUSTOMER).approvals[0].id, CUSTOMER)
    desk.ask("Did it go through?", "t", CUSTOMER)
    failures = [each for each in customer.get(f"/threads/{first.thread}")["entries"] if each["kind"] == "failed"]
    assert [("do not ask for it again" in each["text"], each["is_overtaken"]) for each in failures] == [
        (True, True),
        (True, False),
    ]
    assert customer.send("POST", f"/runs/{first.run}/resume").status_code == 409


def test_stop_reaches_a_sub_agent(desk, model, connect):
    set_up_ops(desk)
    api, asked, stopped = connect(), threading.Event(), threading.Event()
    held = lambda _: asked.set() or (stopped.wait(60) and calls("add_tag", tag="red"))  # noqa: E731
    model.script(calls("delegate", desk="ops", goal="Tag it red"), held, says("Tagged."), says("It is red."))
    run = api.post("/runs", goal="Tag it red", desk="manager")["run"]
    assert asked.wait(60)
    api.post(f"/runs/{run}/stop")
    stopped.set()
    assert (api.when_idle(run)["status"], effects(desk)) == ("interrupted", [])
    api.post(f"/runs/{run}/resume")
    assert (api.when_idle(run)["answer"], effects(desk)) == ("It is red.", ["tag red"])
