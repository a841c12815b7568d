"""Long runs: what stays in the prompt, and what stays reachable."""

import json
from itertools import pairwise

import pytest

from evals.scripted import calls, fails, says
from provider.messages import estimate_tokens
from tests.support.ops import results, set_up_ops


def read_pages(model, count, size=4000):
    first = says("Plan: read every page.") + calls("read_page", number=0, size=size)
    model.script(first, *(calls("read_page", number=number, size=size) for number in range(1, count)))


def test_a_long_run_keeps_its_goal_plan_and_last_results_and_can_reach_the_rest(desk, model):
    set_up_ops(desk, max_steps=100)
    read_pages(model, 45)
    model.script(calls("read_result", search="TK-7001"), says("Done reading."))
    assert desk.ask("Find the first fault").status == "done"
    for step, request in enumerate(model.requests[1:46], 1):
        assert "Find the first fault" in json.dumps(request) and "Plan: read every page." in json.dumps(request)
        assert [len(result["data"]) > 3900 for result in results(request)[-3:]] == [True] * min(step, 3)
    sizes = [len(json.dumps(request)) for request in model.requests]
    assert max(sizes[30:]) < 1.3 * max(sizes[:20])
    assert "ticket TK-7001 end" in results(model.requests[-1])[-1]["data"][0]["text"]
    prompts = [request["messages"] for request in model.requests]
    assert sum(later[: len(earlier)] != earlier for earlier, later in pairwise(prompts)) <= len(prompts) / 4


def test_a_digest_keeps_the_result_s_id_and_figures(desk, model):
    set_up_ops(desk)
    read_pages(model, 8)
    model.script(lambda request: calls("read_result", id=results(request)[0]["id"]), says("Done reading."))
    desk.ask("Read")
    first, *_, again = results(model.requests[-1])
    assert "TK-7000" in first["digest"] and "data" not in first
    assert again["data"] == results(model.requests[1])[0]["data"]


def test_many_ordinary_results_all_stay_in_full(desk, model):
    set_up_ops(desk, max_steps=30)
    read_pages(model, 24, size=1000)
    model.script(says("Done reading."))
    desk.ask("Read")
    assert ["data" in result for result in results(model.requests[-1])] == [True] * 24


def test_a_very_large_result_is_cut_and_can_be_paged_to_its_end(desk, model):
    set_up_ops(desk)

    def read_on(request):
        return calls("read_result", id=results(request)[0]["id"], offset=199_000)

    model.script(calls("read_page", number=1, size=200_000), read_on, says("Done reading."))
    desk.ask("Read")
    cut, end = results(model.requests[-1])
    assert len(cut["data"]) <= 4000 and "read_result" in cut["hint"]
    assert end["data"].endswith("TK-7001 end")


def test_another_thread_s_result_cannot_be_read(desk, model):
    set_up_ops(desk)
    model.script(calls("get_order", order="A1"), says("Found."))
    (receipt,) = desk.ask("Look").receipts
    model.script(calls("read_result", id=receipt.id), says("No."))
    desk.ask("Peek")
    assert results(model.requests[-1])[0]["status"] == "error"


@pytest.mark.parametrize("words", ["Tell me more about it. " * 40, "请再详细说一说这件事情。" * 20])
def test_a_long_chat_stays_under_seven_tenths_of_a_small_window(desk, model, words):
    set_up_ops(desk, context_window=4000)
    model.always(says(words))
    for number in range(16):
        desk.ask(f"Question {number}: {words}", thread="t")
    prompts = [[message["content"] for message in request["messages"]] for request in model.requests]
    assert max(estimate_tokens("".join(prompt)) for prompt in prompts) <= 2800
    assert f"Question 15: {words}" in prompts[-1][-1] and "Question 0" in prompts[-1][1]


def test_an_overflow_compacts_and_retries(desk, model):
    set_up_ops(desk)
    read_pages(model, 5)
    model.script(fails(400, "This model's maximum context length is 4096 tokens.", code="context_length_exceeded"))
    model.script(says("Done reading."))
    assert desk.ask("Read").status == "done"
    assert len(json.dumps(model.requests[-1])) < 0.8 * len(json.dumps(model.requests[-2]))


def test_an_overflow_that_cannot_be_repaired_fails_with_the_cause(desk, model):
    set_up_ops(desk)
    model.script(fails(400, "This model's maximum context length is 100 tokens.", code="context_length_exceeded"))
    report = desk.ask("Hello")
    assert (report.status, report.reason) == ("failed", "context_overflow")
