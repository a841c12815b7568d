import pytest

from evals.live.free_text import FreeText
from evals.live.values import agrees, paired
from evals.live.wording import changes_a_fact

SAID = ['Ship it to 12 Elm Road, Old Town, Leeds and add the note "Ring twice".', "给张三退款，东西坏了"]
RESULTS = [{"tickets": [{"title": "Printer on floor two jams"}]}]


@pytest.mark.parametrize(
    ("name", "value", "is_free"),
    [
        ("reason", "broken", True),
        ("refundReason", "东西坏了", True),
        ("title", "Printer is jammed", True),
        ("blurb", "A few words that the model made up.", True),
        ("customer", "张三", False),
        ("customer", "Ann Lee", False),
        ("destination", "12 Elm Road, Old Town, Leeds", False),
        ("note", "Ring twice", False),
        ("note", "garden/compost.md", False),
        ("title", "Printer on floor two jams", False),
        ("query", "UPDATE stock SET n = 0 WHERE id = 4", False),
        ("kind", "no longer needed by the customer", False),
    ],
)
def test_which_of_a_write_s_arguments_are_free_text(name, value, is_free):
    schema = {"properties": {"body": {"properties": {"kind": {"enum": [value]}}}}}
    masked = FreeText(SAID, RESULTS).masked({"body": {name: value}}, schema, writes=True)
    assert masked == {"body": {name: "*" if is_free else value}}


@pytest.mark.parametrize(
    ("expected", "value", "same"),
    [(40, "40.00", True), ("007", 7, False), (True, 1, False), (["a", "a"], ["a", "b"], False), ("x", ["x"], False)],
)
def test_values_are_compared_by_meaning(expected, value, same):
    assert agrees(expected, value) == same


def test_a_loose_expectation_does_not_take_the_only_call_that_fits_a_strict_one():
    assert paired(["*", "a"], ["a", "b"], agrees) == {0: 1, 1: 0}


@pytest.mark.parametrize(
    ("text", "changed"),
    [("At 16:00 on Friday", True), ("周一 15:30", True), ("Call her soon", False), ("Friday, 15:30 to 16:00", False)],
)
def test_a_fact_may_be_left_out_but_not_replaced(text, changed):
    assert changes_a_fact(["15:30", "friday"], text, "") == changed
