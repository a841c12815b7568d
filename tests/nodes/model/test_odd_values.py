"""Whatever a model, a tool or a person sends, a run ends in a report or a plain error."""

import json
from functools import reduce
from operator import add

import pytest

from deskhand.services.handover import HandoverService
from evals.scripted import calls, raw, says
from state.errors import UsageError
from tests.support.desk import THE_OWNER
from tests.support.ops import set_up_ops

TOOLS = r'''
from typing import Any
from langchain_core.tools import tool


@tool
def echo(value: Any) -> Any:
    """Give a value back."""
    return value


@tool
def odd(kind: str) -> Any:
    """Give something odd."""
    circle = []
    circle.append(circle)
    deep = []
    for _ in range(220):
        deep = [deep]
    return {
        "half": {"\ud83d": "\ud83d", "a": float("nan")},
        "half in JSON": '{"a": "\\ud83d", "b": NaN}',
        "circle": circle,
        "deep": deep,
        "deep JSON": "[" * 100_000,
        "huge": {"a": 10**5000},
        "bytes": b"\xff",
    }[kind]
'''


def set_up(desk, **policy):
    tools = {"echo": policy, "odd": policy, "calculator": {"level": "L1"}}
    desks = {"ops": {"sources": [{"python": "odd_tools.py"}], "tools": tools}}
    desk.configure(json.dumps({"desks": desks}), odd_tools=TOOLS)


def call(name, arguments, **more):
    made = {"id": "a", "type": "function", "function": {"name": name, "arguments": arguments}}
    return raw({"tool_calls": [made | more]}, "tool_calls")


def echo(value):
    return call("echo", f'{{"value": {value}}}')


ODD_CALLS = {
    "half an emoji": call("echo", r'{"value": "\ud83d"}'),
    "half in the id": call("echo", '{"value": 1}', id="\ud83d"),
    "half in a provider's field": call("echo", '{"value": 1}', extra_content={"\ud83d": "\ud83d"}),
    "half in the name": call("\ud83d", "{}"),
    "NUL": call("echo", r'{"value": {"\u0000": "\u0000", "order_id": "\u0000"}}'),
    "infinite": call("echo", '{"value": 1e999}'),
    "huge": echo("9" * 4299),
    "huge negative": echo("-" + "9" * 4300),
    "huge offset": calls("read_result", id="x", offset=10**400),
    "deep": echo("[" * 198 + "]" * 198),
    "deeper": echo("[" * 400 + "]" * 400),
    "long id": call("echo", json.dumps({"value": {"order_id": "x" * 60_000}})),
    "power": calls("calculator", expression="9**9**9"),
}


def test_no_odd_call_crashes_a_run(desk, model):
    set_up(desk, level="L2", rules=[{"when": "args.value == 2", "deny": "No."}])
    for name, odd in ODD_CALLS.items():
        model.script(odd, says("That is all."))
        assert desk.ask("Go").answer == "That is all.", name


@pytest.mark.parametrize("policy", [{}, {"fields": ["a", "b"], "digest": "{a}", "success": "true"}])
def test_a_write_with_an_odd_result_is_done(desk, model, policy):
    set_up(desk, level="L2", **policy)
    kinds = ["half", "half in JSON", "circle", "deep", "deep JSON", "huge", "bytes"]
    model.script(reduce(add, (calls("odd", kind=kind) for kind in kinds)), says("That is all."))
    assert [receipt.outcome for receipt in desk.ask("Go").receipts] == ["done"] * len(kinds)


@pytest.mark.parametrize("value", [r'"\ud83d"', "NaN", "[" * 300 + "]" * 300], ids=["half", "NaN", "deep"])
def test_an_odd_edit_is_refused_and_the_call_still_waits(desk, model, value):
    set_up(desk)
    model.script(calls("echo", value=1))
    (waiting,) = desk.ask("Go").approvals
    with pytest.raises(UsageError, match="edit"):
        desk.approve(waiting.id, edit={"value": json.loads(value)})
    assert [each.id for each in desk.waiting()] == [waiting.id]


def test_what_people_write_reaches_the_model_without_a_key_or_half_an_emoji(desk, model):
    set_up_ops(desk)
    model.script(calls("send_mail", to="ops"), says("Left."), says("Hello."))
    report = desk.reject(desk.ask("Go", "t").approvals[0].id, message=f"No \ud83d {model.key}")
    staff = HandoverService(desk.service, THE_OWNER, report.thread)
    staff.say(f"Try \ud83d {model.key}")
    staff.hand_back()
    desk.ask("Hi", "t")
    assert "Try ?" in str(model.requests[-1]) and model.key not in str(model.requests)
