"""Staff stand in for the model from the console."""

from evals.scripted import calls, says
from tests.support.store import CUSTOMER, set_up_store


def test_staff_read_the_briefing_answer_take_over_and_hand_back(desk, model, connect):
    set_up_store(desk, handover={"roles": ["support"]})
    owner = connect()
    agent, customer = owner.as_user("a1", "support"), owner.as_user(CUSTOMER.name)
    model.script(says("A private note."), says("Hello."), calls("hand_over", reason="Looks like fraud."))
    desk.ask("My diary", "t", CUSTOMER, desk="manager")
    calm = desk.ask("Hi", person=CUSTOMER).thread
    thread = desk.ask("Help", "t", CUSTOMER, desk="shop").thread
    path = f"/staff/threads/{thread}"
    listed = agent.get("/staff/threads")["threads"]
    assert [(each["thread"], "waits" in each) for each in listed] == [(thread, True), (calm, False)]
    seen = agent.get(path)
    assert "Looks like fraud." in seen["briefing"] and "diary" not in str(seen) and "private" not in str(seen)
    assert (customer.get("/me")["is_staff"], customer.get("/staff/threads")["threads"]) == (False, [])
    assert [customer.send("POST", f"{path}/{deed}").status_code for deed in ("take-over", "say", "hand-back")] == [
        403
    ] * 3
    assert agent.post(f"{path}/say", text="请稍等。")["turns"][-1]["answer"] == "请稍等。"
    assert agent.post(f"{path}/take-over")["holder"] == "a1"
    desk.ask("Any news?", "t", CUSTOMER)
    model.script(says("I am back."))
    after = agent.post(f"{path}/hand-back")
    assert (after["holder"], after["briefing"], after["turns"][-1]["answer"]) == (None, "", "I am back.")


def test_a_sub_agents_approval_and_trace_are_reached_from_its_caller(desk, model, connect):
    set_up_store(desk)
    api = connect()
    model.script(calls("delegate", desk="shop"), calls("refund", order_id="A1", amount=5))
    run = desk.ask("Refund A1", person=CUSTOMER, desk="manager").run
    outcome = api.get(f"/runs/{run}/outcome")
    (below,), (waiting,) = outcome["sub_agents"], outcome["waiting"]
    assert api.get(f"/approvals/{waiting}")["run"] == below["run"]
    assert "refund" in [row["name"] for row in api.get(f"/runs/{below['run']}/trace")["rows"]]
    assert ["observe", "delegate", 1] in api.get(f"/runs/{run}/path")["edges"]


def test_staff_take_over_a_thread_that_the_manager_routed_to_their_desk(desk, model, connect):
    set_up_store(desk, handover={"roles": ["support"]})
    agent = connect().as_user("a1", "support")
    model.script(says("A private matter."), calls("delegate", desk="shop"), says("Hello."))
    thread = desk.ask("My diary", "t", CUSTOMER, desk="manager").thread
    path = f"/staff/threads/{thread}"
    assert agent.send("POST", f"{path}/take-over").status_code == 403
    desk.ask("About my order", "t", CUSTOMER)
    assert [each["thread"] for each in agent.get("/staff/threads")["threads"]] == [thread]
    assert agent.post(f"{path}/take-over")["holder"] == "a1"
    agent.post(f"{path}/say", text="I am looking.")
    asked = desk.ask("Any news?", "t", CUSTOMER)
    assert [each.get("waits") for each in agent.get("/staff/threads")["threads"]] == [True]
    assert "Any news?" in agent.get(path)["briefing"]
    seen = agent.post(f"{path}/say", text="On Friday.")
    assert [each["answer"] for each in seen["turns"]] == ["Hello.", "I am looking.", "On Friday."]
    assert desk.service.report(CUSTOMER, asked.run).answer == "On Friday."
    asked = desk.ask("Which Friday?", "t", CUSTOMER)
    model.script(says("This one."))
    agent.post(f"{path}/hand-back")
    assert desk.service.report(CUSTOMER, asked.run).answer == "This one."
    assert "I am looking." in str(model.requests[-1])
