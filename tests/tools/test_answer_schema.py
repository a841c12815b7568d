"""A desk's answers fit its schema, or the run says that they did not."""

import json

import pytest

from evals.scripted import calls, says
from state.errors import UsageError
from tests.support.constrained import intent, last_words
from tests.support.desk import THE_OWNER
from tests.support.memory import system_of
from tests.support.ops import set_up_ops

SCHEMA = {
    "properties": {"state": {"$ref": "#/$defs/state"}, "days": {"type": "integer"}, "note": {"type": "string"}},
    "required": ["state", "days"],
    "$defs": {"state": {"enum": ["shipped", "lost"]}},
}
SHIPPED = {"state": "shipped", "days": 2}


def test_an_answer_that_fits_is_data_in_the_report_and_costs_no_more_calls(desk, model):
    set_up_ops(desk, answer_schema=SCHEMA)
    model.script(calls("get_order", order="A7"), says('```json\n{"state": "shipped", "days": "2"}\n```'))
    report = desk.ask("Where is A7?")
    assert (report.status, report.structured_response, json.loads(report.answer)) == ("done", SHIPPED, SHIPPED)
    assert desk.service.report(THE_OWNER, report.run).structured_response == SHIPPED
    assert '"enum":["shipped","lost"]' in system_of(model.requests[0])


def test_one_that_does_not_is_sent_back_and_never_returned_as_data(desk, model):
    set_up_ops(desk, answer_schema=SCHEMA)
    wrong = says('{"state": "gone", "days": 2}')
    model.script(says("It is shipped."), wrong, says(json.dumps(SHIPPED)), wrong, wrong, wrong)
    assert desk.ask("Where is A7?").structured_response == SHIPPED
    assert "'gone' is not one of" in last_words(model.requests[2])
    report = desk.ask("Where is A7?")
    assert (report.status, report.reason, report.structured_response) == ("stopped", "malformed", None)


def test_a_claim_in_a_field_is_still_checked(desk, model):
    set_up_ops(desk, answer_schema=SCHEMA)
    model.always(says(json.dumps(SHIPPED | {"note": "I sent the mail to Ann."})))
    report = desk.ask("Mail Ann")
    assert "No result shows" in last_words(model.requests[1]) and "I sent the mail" in last_words(model.requests[1])
    assert (report.reason, report.structured_response["state"]) == ("unverified", "shipped")


def test_a_small_model_is_held_to_it(desk, model):
    set_up_ops(desk, answer_schema=SCHEMA, tool_calling="constrained")
    model.script(intent(), says(json.dumps(SHIPPED)))
    assert desk.ask("A7 went two days ago.").structured_response == SHIPPED
    assert model.requests[1]["response_format"]["json_schema"]["schema"]["required"] == ["state", "days"]


def test_a_routed_answer_is_data_only_if_its_desk_has_a_schema(desk, model):
    desk.configure(json.dumps({"desks": {"a": {"answer_schema": SCHEMA}, "b": {}}}))
    for name, expected in (("a", SHIPPED), ("b", None)):
        model.script(calls("delegate", desk=name), says(json.dumps(SHIPPED)))
        assert desk.ask("Where is A7?", desk="manager").structured_response == expected


def test_a_schema_that_contains_itself_holds_at_every_depth(desk, model):
    tree = {"properties": {"n": {"type": "integer"}, "parts": {"type": "array", "items": {"$ref": "#/$defs/tree"}}}}
    set_up_ops(desk, answer_schema={"$ref": "#/$defs/tree", "$defs": {"tree": tree}})
    model.script(says('{"parts": [{"n": "many"}]}'), says('{"parts": [{"n": 2}]}'))
    assert desk.ask("What is in it?").structured_response == {"parts": [{"n": 2}]}
    assert "parts[0].n" in last_words(model.requests[1])


def test_a_date_in_the_yaml_is_its_text(desk, model):
    desk.configure("desks: {a: {answer_schema: {properties: {day: {enum: [2024-01-01]}}}}}")
    model.script(says('{"day": "2024-01-01"}'))
    assert desk.ask("When?", desk="a").structured_response == {"day": "2024-01-01"}


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "strng"},
        {"type": "array"},
        {"$ref": "https://a.invalid/b.json"},
        {"total": "number"},
        {"type": "object"},
    ],
)
def test_a_wrong_schema_is_named_before_a_run_starts(desk, model, schema):
    set_up_ops(desk, answer_schema=schema)
    with pytest.raises(UsageError, match=r"desks\.ops\.answer_schema: "):
        desk.ask("Hi")
