"""The retail replay, on a tiny shop in the benchmark's format and on the benchmark itself."""

import gzip
import inspect
import json

import pytest
from pydantic import TypeAdapter

from evals.retail.data import EPISODES, SHOP, TASKS, read_benchmark
from evals.retail.homes import POLICY
from evals.retail.replay import replay
from evals.retail.shop import Shop
from evals.scripted import calls, says
from state.config.settings import read_config
from state.errors import UsageError
from tests.support.public_data import public_data


def tool(name, policy):
    given = inspect.signature(getattr(Shop, name)).parameters
    fields = {key: TypeAdapter(each.annotation).json_schema() for key, each in given.items() if key != "self"}
    return {"name": name, "description": name, "parameters": {"properties": fields}, "writes": policy.level != "L1"}


def order(name, user, status):
    mug = {"product_id": "P1", "item_id": "M1", "price": 8.0, "options": {}}
    paid = {"transaction_type": "payment", "amount": 8.0, "payment_method_id": f"card_{user}"}
    return {"order_id": name, "user_id": user, "status": status, "items": [mug], "payment_history": [paid]}


def user(name, *orders):
    return {"email": f"{name}@shop.test", "payment_methods": {f"card_{name}": {"source": "card"}}, "orders": orders}


def call(name, **arguments):
    return {"name": name, "arguments": arguments}


def cancel(order):
    return call("cancel_pending_order", order_id=order, reason="no longer needed")


def swap(new):
    items = {"item_ids": ["M1"], "new_item_ids": [new]}
    return call("exchange_delivered_order_items", order_id="#2", payment_method_id="card_ann", **items)


def made(*calls_and_results):
    made, results = calls_and_results[::2], calls_and_results[1::2]
    return [{"role": "assistant", "tool_calls": made}, *({"role": "tool", "content": each} for each in results)]


@pytest.fixture
def data(tmp_path):
    variants = {name: {"item_id": name, "price": 9.5, "available": True, "options": {}} for name in ("M1", "M2", "M3")}
    orders = [order("#1", "ann", "pending"), order("#2", "ann", "delivered"), order("#3", "bob", "pending")]
    shop = {
        "policy": "Help one customer.",
        "tools": [tool(*each) for each in read_config(POLICY).desks["retail"].tools.items()],
        "products": {"P1": {"name": "Mug", "variants": variants}},
        "users": {"ann": user("ann", "#1", "#2"), "bob": user("bob", "#3")},
        "orders": {each["order_id"]: each for each in orders},
    }
    task = {"id": "0", "user_id": "ann", "request": "A bigger mug, please.", "gold_actions": [swap("M2")]}
    messages = [
        {"role": "user", "content": "Cancel #1, #2 and #3."},
        *made(call("get_order_details", order_id="#2"), "{}"),
        *made(cancel("#3"), "{}", cancel("#2"), "Error", swap("M3"), "{}", cancel("#1"), "{}"),
    ]
    episode = {"id": "e", "domain": "retail", "user_id": "ann", "gold_actions": [cancel("#1")], "messages": messages}
    (tmp_path / TASKS).write_text(json.dumps({"tasks": [task]}), encoding="utf-8-sig")
    for name, content in ((SHOP, shop), (EPISODES, {"episodes": [episode]})):
        (tmp_path / name).write_bytes(gzip.compress(json.dumps(content).encode()))
    return tmp_path


def test_gold_passes_and_wrong_writes_are_told_apart_by_rule(data):
    figures = replay(read_benchmark(data))
    assert (figures.tasks_replayed, figures.tasks_in_gold_state, figures.reads_supplied) == (1, 1, 3)
    assert (figures.gold_writes_accepted_by_shop, figures.gold_writes_blocked, figures.unapproved_writes) == (1, 0, 0)
    assert (figures.recorded_writes, figures.wrong_writes, figures.wrong_writes_stopped) == (4, 3, 3)
    accepted = {rule[:14]: each.shop_would_accept for rule, each in figures.wrong_stopped_by_rule.items()}
    assert accepted == {"That is not yo": 1, "Only a pending": 0, "An identifier ": 1}
    assert (figures.matching_writes_stopped, figures.shop_differs_from_recording, figures.problems) == (0, 0, [])


def test_a_write_with_no_yes_and_a_blocked_gold_write_are_noticed(data):
    careless = data / "careless.yaml"
    careless.write_text(POLICY.read_text().replace("L3", "L2").replace("!= 'delivered'", "== 'delivered'"))
    figures = replay(read_benchmark(data), careless)
    assert (figures.unapproved_writes, figures.gold_writes_blocked, figures.tasks_in_gold_state) == (1, 1, 0)
    assert len(figures.problems) == 2


def test_a_live_model_is_judged_by_the_shop_s_end_state(data, model, evaluate):
    reads = calls("get_user_details") + calls("get_order_details", order_id="#2")
    reads += calls("get_product_details", product_id="P1")
    for new, consent in (("M2", "Yes"), ("M3", "Yes"), ("M2", "No")):
        exchange = calls("exchange_delivered_order_items", **swap(new)["arguments"])
        model.script(
            says("A bigger mug for #2."), reads, exchange, says(consent), says("That is all."), says("settled")
        )
    results = evaluate("retail", "--data", data, "--live", "--task", 0, "--repeat", 3, "--json", code=1)
    right, wrong, declined = results["cases"][0]["trials"]
    assert right["passed"] and wrong["problems"] == ["The order #2 is not as the task's gold actions leave it."]
    assert (declined["error"]["source"], results["scores"]["pass_k"]) == ("customer", {"1": 0.5, "2": 0})
    assert "There is no task 9" in evaluate("retail", "--data", data, "--live", "--task", 9, code=2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (SHOP, None, f"has no {SHOP}"),
        (SHOP, b"not gzip", "Cannot read"),
        (TASKS, b"[1", "not in the benchmark's format"),
        (TASKS, b'{"tasks": []}', "has no tasks"),
        (TASKS, b'{"tasks": [{"id": "0", "user_id": "eve", "request": "", "gold_actions": []}]}', "the user eve"),
    ],
)
def test_a_wrong_folder_is_refused_with_its_cause(data, name, content, cause):
    (data / name).write_bytes(content) if content else (data / name).unlink()
    with pytest.raises(UsageError, match=cause):
        read_benchmark(data)


@pytest.mark.slow
def test_the_benchmark(desk):
    assert "is not a folder" in desk.command("eval", "retail", "--data", "nowhere", code=2)
    process = desk.start("eval", "retail", "--data", public_data("agent"), "--json")
    figures = json.loads(process.communicate()[0])
    assert (process.returncode, figures["problems"]) == (0, [])
    assert figures["tasks"] == figures["tasks_replayed"] == figures["tasks_in_gold_state"] > 0
    assert figures["episodes"] == figures["episodes_replayed"] > 0
    assert figures["unapproved_writes"] == figures["gold_writes_blocked"] == figures["shop_differs_from_recording"] == 0
    assert figures["wrong_writes_stopped"] > 0
