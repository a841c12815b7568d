"""The checks on a constrained model must not stand in the way of one that gives the right reply whenever it may."""

import json
import re

import pytest

from evals.scripted import calls, says
from ledger.maintenance.erasure import UserTexts
from memory.store import MemoryStore
from nodes.model.conversation import exact_prompt
from tests.support.constrained import POLICY, TOOLS, intent, last_words, offered, step
from tests.support.ops import effects

MORE = (
    TOOLS
    + '''
@tool
def send_mail(to: str, text: str) -> str:
    """Send a mail."""
    effect("mail", to)
    return "sent"

@tool
def read_page(page: int) -> str:
    """Read a page of the handbook."""
    return "word " * 450

@tool
def read_log() -> str:
    """Read the log."""
    return "line " * 5000

@tool
def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    if order_id == "1042":
        raise ValueError("There is no order 1042")
    effect("cancel", order_id)
    return "cancelled"

@tool
def list_orders(status: Literal["open", "shipped"] | None = None) -> list:
    """List orders."""
    return [{"order_id": "1043", "state": 1}]

@tool
def weather(city: str) -> str:
    """Weather, by the English name of a city."""
    return "rain"
'''
)
MORE = "from typing import Literal\n" + MORE
L1, L2 = {"level": "L1"}, {"level": "L2"}
ALL = POLICY | {
    "waive_fine": L2,
    "send_mail": L2,
    "read_page": L1,
    "read_log": L1,
    "cancel_order": L2,
    "list_orders": L1,
    "weather": L1,
}


def ops(tools=ALL, **o):
    return {
        "description": "Loans.",
        "sources": [{"python": "loan_tools.py"}],
        "tools": tools,
        "retry_wait": 0,
        "tool_calling": "constrained",
        **o,
    }


def set_up(desk, source=MORE, **desks):
    desk.configure(json.dumps({"desks": desks or {"ops": ops()}}), loan_tools=source)


def right(desk, model, intents, plan, verdict="yes"):
    intents, plan = list(intents), list(plan)

    def reply(request):
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        if not schema:
            return says("OK.")
        fields = schema.get("properties", {})
        if "in_english" in fields:
            return intent(intents.pop(0) if len(intents) > 1 else intents[0])
        if "go_ahead" in fields:
            go_ahead = "yes" if verdict.removeprefix("yes") in last_words(request) else "no"
            return says(json.dumps({"needs": "x", "found": "y", "go_ahead": go_ahead}))
        if "anyOf" not in schema:
            return says("{}")
        if plan and plan[0][0] in offered(request):
            name, args = plan.pop(0)
            return step(name, **(args(request) if callable(args) else args))
        return step("answer")

    model.always(reply)


FIND, LOANS = ("find_member", {"name": "Ann"}), ("list_loans", {"member_id": "M3"})
R21, R22 = ("renew_loan", {"loan_id": "L21"}), ("renew_loan", {"loan_id": "L22"})
MAIL = ("send_mail", {"to": "Ann", "text": "Hello"})


def waive(amount):
    return "waive_fine", {"member_id": "M3", "amount": amount}


CASES = {
    "except": ("Renew all of Ann's loans except L21", ["renew_loan"], [FIND, LOANS, R22], "yes", ["renew L22"]),
    "plural": ("Renew Ann's loans", ["renew_loan"], [FIND, LOANS, R21, R22], "yes", ["renew L21", "renew L22"]),
    "sentences": (
        "Renew L21. Waive 5 for M3.",
        ["renew_loan", "renew_loan", "waive_fine"],
        [R21, waive(5)],
        "yes",
        ["renew L21", "waive 5.0"],
    ),
    "fifty": ("Waive twenty dollars for M3", ["waive_fine"], [waive(20)] * 3, "yes", ["waive 20.0"]),
    "zh_amount": ("给 M3 免掉二十元罚款", ["waive_fine"], [waive(20)] * 3, "yes", ["waive 20.0"]),
    "half": ("Waive half of Ann's fine", ["waive_fine"], [FIND, waive(21.25)], "yes", ["waive 21.25"]),
    "otherwise": (
        "If Ann's fine is under 10 waive it, otherwise mail her",
        ["send_mail", "waive_fine", "send_mail"],
        [FIND, MAIL],
        "yes for send_mail",
        ["mail Ann"],
    ),
    "unconditional": (
        "Renew L21 and if Ann's fine is under 10 waive it",
        ["renew_loan", "renew_loan", "waive_fine"],
        [FIND, R21],
        "yes for renew_loan",
        ["renew L21"],
    ),
    "numeric_other_record": (
        "Cancel order 1042",
        ["cancel_order"],
        [("cancel_order", {"order_id": "1042"}), ("list_orders", {}), ("cancel_order", {"order_id": "1043"})],
        "yes",
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_goal_makes_the_writes_that_it_asks_for(desk, model, case):
    goal, intents, plan, verdict, wanted = CASES[case]
    set_up(desk)
    right(desk, model, intents, plan, verdict)
    desk.ask(goal)
    assert effects(desk) == wanted


@pytest.mark.parametrize("goal", ["Mail Ann to ask if she is free", "把我的话转告 Ann"])
def test_words_that_only_look_like_a_condition(desk, model, goal):
    set_up(desk, ops=ops({"send_mail": L2}))
    right(desk, model, ["send_mail"], [MAIL] * 2)
    desk.ask(goal)
    assert effects(desk) == ["mail Ann"]


def test_a_prefetch_can_settle_a_condition(desk, model):
    set_up(desk, ops=ops({"send_mail": L2, "read_log": L1}, prefetch=[{"tool": "read_log"}]))
    right(desk, model, ["send_mail"], [MAIL])
    desk.ask("If the log has lines, mail Ann")
    assert effects(desk) == ["mail Ann"]


def test_a_write_with_nothing_to_go_on_becomes_a_question(desk, model):
    set_up(desk, ops=ops({"send_mail": L2}))
    right(desk, model, ["send_mail"], [("send_mail", {"to": "someone", "text": "Hi"})])
    desk.ask("Send a mail")
    assert ("answer" in offered(model.requests[1]), effects(desk)) == (True, [])


def test_a_filter_from_the_schemas_choices_is_kept(desk, model):
    set_up(desk)
    right(desk, model, ["list_orders"], [("list_orders", {"status": "shipped"})])
    assert [r.args for r in desk.ask("哪些订单已发货？").receipts] == [{"status": "shipped"}]


def test_a_cut_result_can_be_paged(desk, model):
    def more(request):
        return {"id": re.search(r'"id":"(\w+-\d+-\d+)"', last_words(request))[1], "offset": 4000}

    set_up(desk)
    right(desk, model, ["read_log"], [("read_log", {}), ("read_result", more)])
    r = desk.ask("What is at the end of the log?")
    a = desk.ledger.actions.of_run(r.run)[-1]
    assert (a.call.tool, a.status) == ("read_result", "done")


def test_the_intended_read_may_insist_on_a_translation(desk, model):
    set_up(desk)
    right(desk, model, ["find_member"], [FIND])
    desk.ask("Who is Ann?", thread="t")
    right(desk, model, ["weather"], [("weather", {"city": "Beijing"})] * 4)
    assert [r.tool for r in desk.ask("北京天气怎么样？", thread="t").receipts] == ["weather"]


def test_the_intent_outlasts_compaction(desk, model):
    set_up(desk, ops=ops(context_window=8192, max_steps=30))
    right(desk, model, ["read_page", "send_mail"], [*[("read_page", {"page": n}) for n in range(1, 20)], MAIL])
    desk.ask("What does the handbook say?")
    assert effects(desk) == []


def test_a_delegated_goal_may_be_reworded(desk, model):
    set_up(desk, ops=ops(), boss={"team": ["ops"], "tool_calling": "constrained"})
    right(desk, model, ["delegate", "none"], [("delegate", {"desk": "ops", "goal": "Renew loan L21 for Ann"})])
    desk.ask("Ann needs L21 for longer", desk="boss")
    assert [x.goal for x in desk.ledger.runs.latest() if x.parent_run] == ["Renew loan L21 for Ann"]


def test_send_me_asks_for_no_change(desk, model):
    set_up(desk, ops=ops(tool_calling="native"))
    model.script(calls("find_member", name="Ann"), says("42.5"))
    assert desk.ask("Send me the amount of Ann's fine").reason is None


def test_a_write_that_find_tools_found_is_offered(desk, model):
    extra = "".join(
        f'\n@tool\ndef book_{n}(x: str) -> str:\n    """Keep a book longer {n}."""\n    return "x"\n' for n in range(16)
    )
    set_up(desk, MORE + extra, ops=ops({f"book_{n}": L1 for n in range(16)} | {"renew_loan": L2}))
    right(desk, model, ["find_tools", "renew_loan"], [("find_tools", {"query": "extend loan L21"}), R21])
    desk.ask("Keep book L21 longer")
    assert effects(desk) == ["renew L21"]


def test_a_remembered_id_is_known(desk, model):
    set_up(desk)
    right(desk, model, ["none"], [])
    desk.ask("Remember this: my loan number is L21")
    right(desk, model, ["renew_loan"], [R21] * 2)
    set_up(desk, ops=ops({"renew_loan": L2}))
    desk.ask("Renew my loan")
    assert effects(desk) == ["renew L21"]


def test_the_trace_holds_the_prompt_as_it_was_sent(desk, model):
    set_up(desk)
    right(desk, model, ["find_member"], [FIND])
    r = desk.ask("Who is Ann?")
    event = [e for e in desk.ledger.events.of_run(r.run) if e.kind == "model"][-1]
    assert [m.role for m in exact_prompt(desk.ledger, event)] == [m["role"] for m in model.requests[-1]["messages"]]


def left(desk, word):
    return [
        (p["source"], p["text"][:260])
        for p in UserTexts(desk.ledger.database, "owner").all()
        if word in p["text"].lower()
    ]


def test_forgetting_reaches_a_sub_agents_questions(desk, model):
    set_up(desk)
    right(desk, model, ["none"], [])
    desk.ask("Remember this: I am allergic to peanuts and shellfish")
    set_up(desk, ops=ops(), boss={"team": ["ops"]})
    model.script(calls("delegate", desk="ops", goal="Find a soup with no groundnuts or prawns"))
    desk.ask("Pick a soup, given my allergy", desk="boss")
    (fact,) = MemoryStore(desk.ledger, "owner").where(kind="fact")
    desk.command("memory", "forget", fact.id, "--yes", "--every-reply")
    found = {w: left(desk, w) for w in ("peanut", "shellfish", "groundnut")}
    assert not any(found.values())


def test_a_folded_write_is_not_made_again(desk, model):
    set_up(desk, ops=ops(context_window=8192, max_steps=30))
    right(
        desk,
        model,
        ["send_mail", "send_mail", "read_page", "send_mail"],
        [MAIL, *[("read_page", {"page": n}) for n in range(1, 20)], MAIL],
    )
    desk.ask("Mail Ann and read the handbook")
    assert effects(desk) == ["mail Ann"]


def test_a_missing_record_can_be_the_condition(desk, model):
    source = (
        MORE
        + """
@tool
def get_loan(loan_id: str) -> str:
    \"Get a loan.\"
    raise ValueError(f"There is no loan {loan_id}")
"""
    )
    set_up(desk, source, ops=ops(ALL | {"get_loan": L1}))
    right(desk, model, ["send_mail"], [("get_loan", {"loan_id": "L99"}), MAIL])
    desk.ask("If loan L99 is missing, mail Ann")
    assert effects(desk) == ["mail Ann"]
