"""Tools' JSON Schemas as a grammar can take them."""

import json

import jsonschema
from pydantic import BaseModel, Field

from nodes.model.constrained.schemas import plain, step_schema
from provider.messages import ToolSpec


class Part(BaseModel):
    pattern: str = Field(pattern=r"^\p{L}+$")
    parts: list["Part"] = []


class Order(BaseModel):
    part: Part
    format: int = Field(gt=0)


def test_references_are_written_out_and_parameters_may_have_a_keywords_name():
    schema = step_schema([ToolSpec(name="order", parameters=Order.model_json_schema())], may_answer=False)
    assert "$ref" not in json.dumps(schema) and "{L}" not in json.dumps(schema)
    check = jsonschema.Draft202012Validator(schema)
    call = {"thought": "", "tool": "order", "arguments": {"part": {"pattern": "a", "parts": []}, "format": 1}}
    assert check.is_valid(call)
    assert not check.is_valid(call | {"arguments": {"format": 1}})
    assert not check.is_valid({"thought": "", "tool": "answer"})


def test_the_parts_of_an_all_of_are_joined():
    parts = [{"properties": {name: {"const": name}}, "required": [name]} for name in "ab"]
    assert plain({"allOf": parts}) == {
        "properties": {"a": {"enum": ["a"]}, "b": {"enum": ["b"]}},
        "required": ["a", "b"],
    }


def test_subschemas_that_are_no_objects_allow_anything():
    properties = {"a": True, "b": {"type": "array", "items": [{"type": "number"}]}, "c": {"anyOf": [True]}}
    assert plain({"properties": properties}) == {"properties": {"a": {}, "b": {"type": "array"}, "c": {"anyOf": [{}]}}}
