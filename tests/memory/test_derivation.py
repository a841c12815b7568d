"""What a model wrote from a memory goes with it, in whatever words, and so does what the memory replaced."""

import json

import pytest

from deskhand.services.trace import json_lines
from evals.scripted import calls, raw, says
from state.runs import Request
from tests.support.desk import THE_OWNER
from tests.support.memory import holders, memory, texts
from tests.support.ops import TOOLS, effects, set_up_ops

ALLERGY = "I am allergic to peanuts"


def answer_of(desk, report):
    return desk.service.report(THE_OWNER, report.run).answer


@pytest.mark.parametrize(
    ("fact", "goal", "reply", "distinctive"),
    [
        (ALLERGY, "Suggest a dessert", "Try flan: it has no peanuts, so it is safe for your allergy.", "flan"),
        (ALLERGY, "Suggest a dinner", "Skip the satay: your allergy could send you to hospital.", "satay"),
        (ALLERGY, "推荐一道菜", "别点宫保鸡丁，里面有花生。", "花生"),
        ("My name is Zoe", "Good morning", "Hi Zoe!", "zoe"),
        ("Zoe", "Good morning", "Hi Zoe!", "zoe"),
        ("我叫李雷", "早上好", "李雷，早！", "李雷"),
    ],
)
def test_a_reply_written_with_the_fact_in_view_goes_whole(desk, model, fact, goal, reply, distinctive):
    set_up_ops(desk)
    model.script(says("The Nile."), raw({"content": reply, "reasoning_content": f"Mind {distinctive}"}), says("Yes."))
    earlier = desk.ask("Name a river", "t")
    kept = memory(desk).add(fact)
    report = desk.ask(goal, "t")
    assert memory(desk).forget(kept.id).replies == [report.run]
    assert holders(desk.home, distinctive) == []
    assert (answer_of(desk, earlier), answer_of(desk, report)) == ("The Nile.", "[forgotten]")
    assert all(map(json.loads, json_lines(desk.ledger, desk.ledger.runs.get(report.run), THE_OWNER)))
    desk.ask("Still there?", "t")
    sent = [message["content"] for message in model.requests[-1]["messages"][1:]]
    assert sent == ["Name a river", "The Nile.", goal, "[forgotten]", "Still there?"]


def test_a_reply_that_stays_loses_the_reasoning_that_cannot_be_read(desk, model):
    set_up_ops(desk)
    fact = memory(desk).add(ALLERGY)
    details = [{"type": "reasoning.encrypted", "data": "CiQB"}]
    signed = calls("get_order", order="A7")
    signed.message["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "Et8B"}}
    model.script(signed, raw({"content": "The Nile.", "reasoning_details": details}), says("Yes."), says("Yes."))
    report = desk.ask("Name a river", "t")
    desk.ask("Still there?", "t")
    assert all(part in json.dumps(model.requests[-1]) for part in ("CiQB", "Et8B"))
    assert report.run in memory(desk).forget(fact.id).unrelated_replies
    desk.ask("Still there?", "t")
    assert [part in json.dumps(model.requests[-1]) for part in ("The Nile.", "CiQB", "Et8B")] == [True, False, False]


def test_a_call_loses_the_models_prose_and_keeps_its_ids_and_the_users_words(desk, model):
    set_up_ops(desk)
    fact = memory(desk).add(ALLERGY)
    lookups = (
        calls("get_order", order="A7") + calls("get_order", order="the satay one") + calls("add_tag", tag="peanut")
    )
    mails = calls("send_mail", to="ben", text="See you at six") + calls("send_mail", to="cook", text="Hold the satay")
    model.script(says("First the satay.") + lookups, mails)
    report = desk.ask('Order dinner, and tell Ben "See you at six"')
    (desk.home / "effects.log").unlink()
    dictated, derived = report.approvals
    assert memory(desk).forget(fact.id).withdrawn == [derived.id]
    assert holders(desk.home, "satay", "peanut") == []
    model.script(says("Ben knows."))
    after = desk.approve(dictated.id)
    assert [each.args for each in after.receipts] == [
        {"order": "A7"},
        {"order": "[forgotten]"},
        {"tag": "[forgotten]"},
        {"to": "ben", "text": "See you at six"},
    ]
    assert effects(desk) == ["mail ben"]


def test_questions_and_searches_of_the_conversation_lose_it_too(desk, model):
    set_up_ops(desk)
    fact = memory(desk).add(ALLERGY)
    model.script(calls("ask_user", question="Is satay off the menu?"), says("Then the satay is out."))
    desk.approve(desk.ask("Plan a dinner", "t").approvals[0].id, message="Ask the cook on Friday")
    model.script(calls("read_result", search="out"), says("As I said."))
    desk.ask("What did you say?", "t")
    memory(desk).forget(fact.id, every_reply=True)
    assert holders(desk.home, "satay") == []
    model.script(says("Yes."))
    desk.ask("Still there?", "t")
    assert "Ask the cook on Friday" in json.dumps(model.requests[-1])


def test_a_summary_loses_the_models_lines(desk, model):
    set_up_ops(desk, context_window=2500)
    fact = memory(desk).add(ALLERGY)
    model.script(says("I will avoid satay.\nAnd gado-gado.") + calls("get_order", order="all but satay"))
    for number in range(6):
        model.script(says("No satay for you. " + "Something else instead. " * 60))
        desk.ask(f"Plan dinner {number}", "t")
    assert "You: No satay" in json.dumps(model.requests[-1])
    memory(desk).forget(fact.id, every_reply=True)
    assert holders(desk.home, "satay", "gado") == []
    model.script(says("Yes."))
    desk.ask("Still there?", "t")
    assert "User: Plan dinner 0" in json.dumps(model.requests[-1])


def test_what_a_sub_agent_recalled_leaves_its_caller_too(desk, model):
    cook = {"sources": [{"python": "ops_tools.py"}], "tools": {"search_memory": {"level": "L1"}}}
    desk.configure(json.dumps({"desks": {"cook": cook, "other": {}}, "memory": {"recall_tokens": 0}}), ops_tools=TOOLS)
    memory(desk).import_lines(json.dumps({"id": "nuts", "text": ALLERGY}), "test")
    model.script(calls("delegate", desk="cook", goal="Choose a dish"), calls("search_memory", query="allergic peanuts"))
    model.script(says("Not satay."), says("The cook rules out satay."))
    desk.ask("Plan a dinner")
    assert len(memory(desk).forget("nuts").replies) == 2
    assert holders(desk.home, "satay", "peanut") == []


def test_an_older_run_that_was_resumed_afterwards_saw_it(desk, model):
    set_up_ops(desk)
    model.script(calls("send_mail", to="cook"), says("Noted."), says("Sent, and no satay."))
    waiting = desk.ask("Write to the cook", "t")
    desk.ask(f"{ALLERGY}.", "t")
    desk.approve(waiting.approvals[0].id)
    memory(desk).forget(memory(desk).listing("fact")[0].id)
    assert holders(desk.home, "satay") == []


def test_staff_are_still_asked_after_their_briefing_has_gone(desk, model):
    set_up_ops(desk, handover={"roles": ["support"]})
    fact = memory(desk).add(ALLERGY)
    model.script(calls("hand_over", reason="Worried about the satay", message="Someone will check the satay."))
    report = desk.service.start(THE_OWNER, Request(goal="Is my dinner fine?"))
    assert memory(desk).forget(fact.id, every_reply=True).withdrawn == []
    assert holders(desk.home, "satay") == []
    assert [each.id for each in desk.waiting()] == [report.approvals[0].id]


def test_unrelated_replies_are_named_and_stay(desk, model, cli):
    set_up_ops(desk)
    fact = memory(desk).add(ALLERGY)
    model.script(says("It is safe for your allergy."), says("The Nile."))
    related, unrelated = desk.ask("Suggest a dessert"), desk.ask("Name a river")
    preview = cli("memory", "forget", fact.id, "--dry-run")
    assert (preview["replies"], preview["unrelated_replies"]) == ([related.run], [unrelated.run])
    assert cli("memory", "forget", fact.id)["replies"] == [related.run]
    assert (answer_of(desk, related), answer_of(desk, unrelated)) == ("[forgotten]", "The Nile.")


def test_a_hint_with_no_word_of_the_fact_goes_on_request(desk, model, cli):
    set_up_ops(desk)
    fact = memory(desk).add(ALLERGY)
    model.script(says("Skip the satay, which could send you to hospital."))
    hint = desk.ask("Suggest a dinner")
    assert cli("memory", "forget", fact.id, "--every-reply")["replies"] == [hint.run]
    assert holders(desk.home, "satay") == []


def test_what_a_fact_replaced_goes_with_it(desk, model):
    set_up_ops(desk)
    model.script(says("Will do."), says("Noted."), says("The Nile."))
    desk.ask("Text 555-010-7001 when it ships")
    desk.ask("My phone number is 555-010-7001. Water the ferns.")
    first = memory(desk).listing("fact")[0]
    second = memory(desk).correct(first.id, "Reach me on 555-010-7002")
    third = memory(desk).add("My phone number is 555-010-7003")
    desk.ask("Name a river")
    assert [each.id for each in memory(desk).forget(third.id).facts] == [third.id, second.id, first.id]
    assert holders(desk.home, "555-010") == []
    assert "ferns" in memory(desk).search("ferns")[0].text


def test_forgetting_a_replaced_fact_keeps_its_successor(desk):
    old, new = memory(desk).add("I live in Lisbon"), memory(desk).add("I live in Porto")
    assert memory(desk).forget(old.id).forgotten == [old.id]
    assert texts(memory(desk).listing(profile=True)) == [new.text]


def test_the_preview_of_an_episode_quotes_every_profile_fact_that_goes(desk, model, cli):
    set_up_ops(desk)
    facts = [f"I never eat dish number {number}." for number in range(12)]
    model.script(says("Noted."))
    run = desk.ask(" ".join(facts)).run
    for fact in memory(desk).listing("fact"):
        memory(desk).confirm(fact.id)
    told = " ".join(cli("memory", "forget", f"run-{run}", "--dry-run", text=True).stdout.split())
    assert all(f"in the profile): “{fact}”" in told for fact in facts)
