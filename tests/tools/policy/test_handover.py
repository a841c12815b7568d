"""When a system is down or the model cannot help: fallbacks, then a person."""

import pytest

from deskhand.services.handover import HandoverService
from deskhand.services.trace import entries_of, json_lines, trace_of
from evals.scripted import calls, says
from ledger.queries.listings import Listings
from ledger.queries.text_index import TextIndex
from state.errors import NotAllowedError
from tests.support.desk import THE_OWNER
from tests.support.ops import effects, results
from tests.support.store import AGENT, CUSTOMER, SUPERVISOR, change_store, set_up_store

STAFFED = {"handover": {"roles": ["support"]}}


def test_a_fallback_tool_stands_in_after_the_retries(desk, model):
    set_up_store(desk, {"my_orders": {"fallback": {"tool": "get_order_copy", "args": {"order_id": "'A1'"}}}})
    change_store(desk, down=["my_orders"])
    model.script(calls("my_orders"), says("Here is last night's copy."))
    desk.ask("My orders?", person=CUSTOMER)
    assert effects(desk) == ["my_orders", "my_orders", "get_order_copy"]
    assert results(model.requests[1])[0]["from_fallback"] == "get_order_copy"


def test_a_fallback_message_is_the_answer_and_the_model_is_not_asked(desk, model):
    set_up_store(desk, {"my_orders": {"fallback": {"message": "Orders are down. Try later."}}})
    change_store(desk, down=["my_orders"])
    model.script(calls("my_orders"))
    report = desk.ask("My orders?", person=CUSTOMER)
    assert (report.status, report.reason, report.answer) == ("stopped", "tool_failed", "Orders are down. Try later.")


def test_a_failed_lookup_is_not_filled_in(desk, model):
    set_up_store(desk)
    change_store(desk, down=["my_orders"])
    model.script(calls("my_orders"), says("Your parcel is SF20931."), says("I could not look it up."))
    assert desk.ask("My orders?", person=CUSTOMER).answer == "I could not look it up."


def test_a_system_that_stays_down_hands_over_with_the_goal_and_receipts(desk, model):
    set_up_store(desk, **STAFFED)
    change_store(desk, down=["my_orders"])
    model.script(calls("get_order", order_id="A1"), calls("my_orders"))
    (seen_by_customer,) = desk.ask("Where is A1?", person=CUSTOMER).approvals
    (waiting,) = desk.service.approvals(AGENT)
    assert all(part in waiting.preview for part in ("Where is A1?", "get_order", "my_orders failed"))
    assert (seen_by_customer.preview, seen_by_customer.args) == ("A person will answer you here.", {})
    report = desk.approve(waiting.id, AGENT, message="It leaves today.")
    assert (report.status, report.reason, report.answer) == ("done", "handed_over", "It leaves today.")


@pytest.mark.parametrize(
    ("goal", "script"),
    [
        ("I want to talk to a human", []),
        ("请帮我转人工", []),
        ("Is this covered?", [calls("hand_over", reason="I am unsure.")]),
        ("Look", [calls("my_orders"), calls("get_order", order_id="A1")]),
    ],
)
def test_asking_doubt_and_a_spent_budget_hand_over(desk, model, goal, script):
    set_up_store(desk, max_steps=2, **STAFFED)
    model.script(*script)
    (waiting,) = desk.ask(goal, person=CUSTOMER).approvals
    assert (waiting.kind, waiting.approvers) == ("handover", ["support"])
    model.script(says("I am back."))
    assert desk.reject(waiting.id, AGENT).answer == "I am back."


def test_not_wanting_a_person_is_no_request_for_one(desk, model):
    set_up_store(desk, **STAFFED)
    model.script(says("Of course."))
    assert desk.ask("I don't want to talk to a human, just help me", person=CUSTOMER).status == "done"


def test_a_desk_with_no_staff_has_no_hand_over(desk, model):
    set_up_store(desk)
    model.script(calls("hand_over", reason="Unsure."), says("I cannot."))
    assert desk.ask("Hello", person=CUSTOMER).status == "done"
    assert "hand_over" not in str(model.requests[0]["tools"])


def test_staff_not_the_customer_resolve_an_unknown_outcome(desk, model):
    set_up_store(desk, **STAFFED)
    change_store(desk, drop_reply=True)
    model.script(calls("refund", order_id="A1", amount=5))
    (unknown,) = desk.approve(desk.ask("Refund A1", person=CUSTOMER).approvals[0].id, CUSTOMER).approvals
    assert (unknown.kind, unknown.approvers) == ("retry", ["support"])


@pytest.mark.slow
def test_staff_take_a_thread_over_and_hand_it_back(desk, model):
    set_up_store(desk, **STAFFED)
    model.script(says("Hello."))
    thread = desk.ask("Hi", "t", CUSTOMER).thread
    for outsider in (CUSTOMER, SUPERVISOR):
        with pytest.raises(NotAllowedError):
            HandoverService(desk.service, outsider, thread)
    staff = HandoverService(desk.service, AGENT, thread)
    staff.take_over()
    staff.say("I am looking into it.")
    asked = desk.ask("Any news?", "t", CUSTOMER)
    staff.say("It ships on Friday.")
    assert desk.service.report(CUSTOMER, asked.run).answer == "It ships on Friday."
    asked = desk.ask("Which Friday?", "t", CUSTOMER)
    model.script(says("This one."))
    desk.command("hand-back", asked.run, "--user", AGENT.name)
    assert desk.service.report(CUSTOMER, asked.run).answer == "This one."
    assert "I am looking into it." in str(model.requests[-1]) and "ships on Friday" in str(model.requests[-1])


def test_only_staff_can_read_why_a_conversation_was_handed_over(desk, model):
    set_up_store(desk, **STAFFED)
    model.script(calls("my_orders"), calls("hand_over", reason="Smells of fraud."), says("Sorry."), says("Bye."))
    first = desk.reject(desk.ask("Refund me", "t", CUSTOMER).approvals[0].id, AGENT)
    runs = [desk.ledger.runs.get(report.run) for report in (first, desk.ask("Thanks", "t", CUSTOMER))]

    def seen_by(person):
        viewer, words = "" if person.is_owner else person.name, TextIndex(desk.ledger.database).words("fraud")
        found = Listings(desk.ledger).audit(
            viewer=viewer, user="", kind="", words=words, span=(None, None), before=None, limit=9
        )
        views = [trace_of(desk.ledger, runs[0], person), entries_of(desk.ledger, desk.ledger.events.audit(), person)]
        views += [list(json_lines(desk.ledger, run, person)) for run in runs]
        return [bool(found), *("fraud" in str(view) for view in views)]

    assert all(seen_by(THE_OWNER)) and not any(seen_by(CUSTOMER))
    assert '"prompt":[{' in "".join(json_lines(desk.ledger, runs[0], CUSTOMER))


def test_the_owner_can_answer_at_a_desk_with_staff(desk, model):
    set_up_store(desk, **STAFFED)
    asked = desk.ask("I want to talk to a human", person=CUSTOMER)
    HandoverService(desk.service, THE_OWNER, asked.thread).say("Here I am.")
    assert desk.service.report(CUSTOMER, asked.run).answer == "Here I am."
