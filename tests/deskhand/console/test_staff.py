"""Staff stand in for the model from the console."""

from deskhand.services.handover import HandoverService
from evals.scripted import calls, says
from tests.support.store import AGENT, CUSTOMER, set_up_store


def answers(conversation):
    return [(each["speaker"], each["body"][0][-1]) for each in conversation["entries"] if each.get("body")]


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
    assert [(each["thread"], each["waits_for_me"]) for each in listed] == [(thread, True), (calm, False)]
    seen = agent.get(path)
    assert "Looks like fraud." in seen["briefing"] and "diary" not in str(seen) and "private" not in str(seen)
    assert (customer.get("/me")["is_staff"], customer.get("/staff/threads")["threads"]) == (False, [])
    assert [customer.send("POST", f"{path}/{deed}").status_code for deed in ("take-over", "say", "hand-back")] == [
        403
    ] * 3
    assert agent.post(f"{path}/say", text="请稍等。")["holder"] == "a1"
    assert answers(agent.get(path)) == [("staff", "请稍等。")]
    desk.ask("Any news?", "t", CUSTOMER)
    model.script(says("I am back."))
    after = agent.post(f"{path}/hand-back")
    assert (after["holder"], after["briefing"], answers(after)[-1]) == (None, "", ("model", "I am back."))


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
    assert [each["waits_for_me"] for each in agent.get("/staff/threads")["threads"]] == [True]
    assert "Any news?" in agent.get(path)["briefing"]
    seen = agent.post(f"{path}/say", text="On Friday.")
    assert [text for _, text in answers(seen)] == ["Hello.", "I am looking.", "On Friday."]
    assert desk.service.report(CUSTOMER, asked.run).answer == "On Friday."
    asked = desk.ask("Which Friday?", "t", CUSTOMER)
    model.script(says("This one."))
    agent.post(f"{path}/hand-back")
    assert desk.service.report(CUSTOMER, asked.run).answer == "This one."
    assert "I am looking." in str(model.requests[-1])


def test_one_reply_answers_all_that_waits_on_a_routed_thread(desk, model, connect):
    set_up_store(desk, handover={"roles": ["support"]})
    agent = connect().as_user("a1", "support")
    model.script(calls("delegate", desk="shop"), calls("hand_over", reason="Unsure."))
    path = f"/staff/threads/{desk.ask('Help', 't', CUSTOMER, desk='manager').thread}"
    agent.post(f"{path}/say", text="One.")
    runs = [desk.ask(text, "t", CUSTOMER).run for text in ("And?", "Well?")]
    seen = agent.post(f"{path}/say", text="Two.")
    assert answers(seen) == [("staff", "One."), ("staff", "Two.")] and desk.waiting() == []
    assert [(each.status, each.answer) for each in map(desk.ledger.runs.get, runs)] == [("done", ""), ("done", "Two.")]


def test_a_reply_to_a_sub_agents_own_goal_reaches_the_user_word_for_word(desk, model):
    set_up_store(desk, handover={"roles": ["support"]})
    model.script(calls("delegate", desk="shop", goal="Find the parcel"), calls("hand_over", reason="Lost."))
    asked = desk.ask("Where is it?", "t", CUSTOMER, desk="manager")
    assert desk.approve(asked.approvals[0].id, AGENT, message="It comes on Friday.").answer == "It comes on Friday."


def test_a_late_reply_stands_once_in_the_prompt_after_what_was_said_meanwhile(desk, model):
    set_up_store(desk, handover={"roles": ["support"]})
    model.script(calls("hand_over", reason="Unsure."), says("Second answer."), says("Back again."))
    first = desk.ask("First", "t", CUSTOMER)
    desk.ask("Second", "t", CUSTOMER)
    desk.approve(first.approvals[0].id, AGENT, message="From staff.")
    HandoverService(desk.service, AGENT, first.thread).hand_back()
    desk.ask("Third", "t", CUSTOMER)
    prompt = str(model.requests[-1]["messages"][1:])
    assert prompt.count("From staff.") == 1 and prompt.index("Second answer.") < prompt.index("From staff.")


def test_a_held_thread_stays_at_its_desk_and_a_no_has_the_model_answer_all_of_it_once(desk, model):
    set_up_store(desk, handover={"roles": ["support"]})
    first = desk.ask("I want to talk to a human", "t", CUSTOMER, desk="shop")
    HandoverService(desk.service, AGENT, first.thread).take_over()
    last = desk.ask("Well?", "t", CUSTOMER, desk="manager")
    assert [each.approvers for each in desk.waiting()] == [["support"]] * 2
    model.script(says("Here I am."))
    answered = desk.reject(first.approvals[0].id, AGENT)
    assert (answered.run, answered.answer, desk.waiting()) == (last.run, "Here I am.", [])
