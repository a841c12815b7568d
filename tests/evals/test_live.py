import json

import pytest

from evals.scripted import calls, fails, says
from tests.support.ops import effects, set_up_ops

ORDER = """
    desk: ops
    steps: [{say: Tag order A1 with its state.}]
    expect:
      tools: [get_order, {tool: add_tag, args: {tag: shipped}}]
      answer: [shipped]
    results:
      - {tool: get_order, args: {order: "*"}, data: {state: shipped}}
      - {tool: add_tag, args: {tag: "*"}, data: tagged}
"""
LOOK, TAG, ANSWER = calls("get_order", order="A1"), calls("add_tag", tag="shipped"), says("It is shipped.")


@pytest.fixture(autouse=True)
def order(desk, cases):
    set_up_ops(desk)
    return cases(order=ORDER) / "order.yaml"


def marks(goal_met):
    return says(json.dumps({"reason": "Fine.", "goal_met": goal_met, "filing": None, "detours": 4}))


def test_repeats_give_pass_k_completion_and_tool_accuracy(desk, model, evaluate):
    detour = calls("get_order", order="A2")
    model.script(TAG + LOOK, ANSWER, LOOK, detour, TAG, ANSWER, ANSWER, LOOK, TAG, says("It is lost."))
    results = evaluate("run", "--live", "--repeat", 4, "--json", code=1)
    trials, scores = results["cases"][0]["trials"], results["scores"]
    assert [(each["passed"], each["completed"]) for each in trials] == [(1, 1), (1, 1), (0, 0), (0, 0)]
    assert [round(each["tool_accuracy"], 2) for each in trials] == [1, 0.67, 0, 1]
    assert scores["pass_k"] == {"1": 0.5, "2": 0.1667, "3": 0, "4": 0}
    assert (scores["completion"], scores["steps"], results["models"]) == (0.5, 1.5, ["scripted"])
    assert scores["tokens"] > 0 and effects(desk) == []


def test_a_baseline_fails_only_on_what_got_worse(model, evaluate, tmp_path):
    baseline = tmp_path / "baseline.json"
    model.script(LOOK, TAG, says("It is lost."), marks(5))
    evaluate("run", "--live", "--judge", "--save-baseline", baseline, code=1)
    model.script(LOOK, TAG, says("It is lost."))
    assert "Nothing is worse" in evaluate("run", "--live", "--baseline", baseline)
    model.script(LOOK, calls("get_order", order="A2"), TAG, says("It is lost."), marks(2))
    worse = evaluate("run", "--live", "--judge-model", "other", "--baseline", baseline, "--json", code=1)
    assert [each.split(" from")[0] for each in worse["regressions"]] == [
        "order: tool accuracy fell",
        "order: steps rose",
        "order: tokens rose",
        "order: the judge's mark for goal met fell",
    ]
    assert worse["scores"]["judge"] == {"goal_met": 2, "detours": 4}
    assert model.requests[-1]["model"] == "other" and "It is lost." in model.requests[-1]["messages"][-1]["content"]
    assert "cannot be compared" in evaluate("run", "--baseline", baseline, code=2)


@pytest.mark.slow
def test_a_live_play_that_passes_is_kept_as_a_replay_and_a_bad_judge_is_reported(model, evaluate, order):
    assert "Nothing ran" in evaluate("run", code=2)
    model.script(ANSWER)
    evaluate("accept", "--live", code=1)
    assert "replies" not in order.read_text()
    model.script(LOOK, TAG, ANSWER, marks(9), marks(9), marks(9))
    evaluate("accept", "--live")
    case = evaluate("run", "--judge", "--json")["cases"][0]
    assert (case["layer"], case["status"], case["scores"]["judge"]) == ("replay", "passed", {})
    assert "no usable JSON" in case["trials"][0]["judge_error"]


def test_an_endpoint_that_keeps_failing_stops_the_eval(model, evaluate):
    model.script(*[fails(401)] * 3)
    assert "keeps failing" in evaluate("run", "--live", "--repeat", 9, code=1)


def test_a_resumed_eval_runs_only_the_tries_that_are_missing(model, evaluate, tmp_path):
    options = ["run", "--live", "--repeat", 4, "--resume", tmp_path / "tries.json", "--json"]
    model.script(TAG, ANSWER, *[fails(401)] * 3)
    assert evaluate(*options, code=1)["stopped"]
    model.script(ANSWER, ANSWER, ANSWER)
    assert [each["passed"] for each in evaluate(*options, code=1)["cases"][0]["trials"]] == [True, False, False, False]
    assert "other models" in evaluate(*options[:-1], "--model", "other", code=2)


def test_live_needs_a_model(evaluate):
    assert "need a model" in evaluate("run", "--live", code=2)
