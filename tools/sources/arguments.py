"""Checks a model's arguments against a JSON Schema. Plain slips are repaired, and no default is filled in."""

import json
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator as Validator
from jsonschema.exceptions import SchemaError, ValidationError, best_match

from state.actions import Arguments
from state.errors import UsageError
from state.i18n import join, msg
from state.text.validation_errors import MOST_PROBLEMS, suggest
from tools.contract import InvalidCallError
from tools.schemas import Schema, map_children

_SAYS_WHAT_ELSE_MAY_COME = ("additionalProperties", "patternProperties", "unevaluatedProperties")
_COMBINES = ("anyOf", "oneOf", "allOf", "if")
LONGEST_PROBLEM = 200


def check_schema(schema: Schema) -> None:
    try:
        Validator.check_schema(schema)
    except SchemaError as error:
        where = ".".join(str(key) for key in error.absolute_path if key != "properties")
        raise UsageError(
            msg("{where} is not valid JSON Schema: {message}.", where=where, message=error.message)
        ) from error


class ArgumentReader:
    """Validates arguments against one tool's schema."""

    def __init__(self, schema: Schema) -> None:
        """The schema must be valid and hold no references: see `check_schema` and `inline_refs`."""
        self.schema = {"type": "object", "properties": {}} | schema

    @cached_property
    def _validator(self) -> Validator:
        return Validator(_closed(self.schema))

    def read(self, tool: str, args: Arguments, keep_nulls: bool = False) -> Arguments:
        """Models send null for "not given", so one that the schema forbids is dropped, or else refused."""
        repaired: Arguments = self.repaired(args, keep_nulls)
        try:
            json.dumps(repaired, ensure_ascii=False, allow_nan=False).encode()
        except ValueError:
            raise InvalidCallError(
                msg("Bad arguments for {tool}: send only finite numbers and valid Unicode.", tool=tool)
            ) from None
        if problems := self.problems(repaired):
            raise InvalidCallError(msg("Bad arguments for {name}: {problems}", name=tool, problems=problems))
        return repaired

    def repaired(self, value: Any, keep_nulls: bool = False) -> Any:
        return _repair(value, self._validator.schema, keep_nulls)

    def problems(self, value: Any) -> str:
        return join(" ", map(_sentence, islice(self._validator.iter_errors(value), MOST_PROBLEMS)))


def _closed(schema: Schema) -> Schema:
    """JSON Schema lets unknown keys through, and a misspelt filter that is ignored gives a wrong result."""
    if "allOf" in schema or ("properties" in schema and any(key in schema for key in _COMBINES)):
        return schema  # Its keys are spread over several schemas, so no one of them can be closed.
    closed = map_children(schema, _closed)
    free_form = "properties" not in schema or any(key in schema for key in _SAYS_WHAT_ELSE_MAY_COME)
    return closed if free_form else closed | {"additionalProperties": False}


def _fits(value: Any, schema: Any) -> bool:
    return Validator(schema).is_valid(value)


def _repair(value: Any, schema: Any, keep_nulls: bool) -> Any:
    if not isinstance(schema, dict):
        return value
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        readings = ((_repair(value, choice, keep_nulls), choice) for choice in choices)
        if not any(_fits(value, choice) for choice in choices):
            value = next((reading for reading, choice in readings if _fits(reading, choice)), value)
    value = _as_type(value, schema.get("type"))
    if isinstance(value, list):
        return [_repair(each, schema.get("items"), keep_nulls) for each in value]
    if isinstance(value, dict):
        known, required = schema.get("properties", {}), schema.get("required", ())
        return {
            key: _repair(each, known.get(key, schema.get("additionalProperties")), keep_nulls)
            for key, each in value.items()
            if each is not None or keep_nulls or key in required or key not in known or _fits(None, known[key])
        }
    return value


def _as_type(value: Any, declared: str | list[str] | None) -> Any:
    types = [declared] if isinstance(declared, str) else declared or []
    if isinstance(value, str) and types and "string" not in types:
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value)
            json.dumps(parsed, allow_nan=False)
            value = parsed if _fits(parsed, {"type": types}) else value
    if isinstance(value, float) and value.is_integer() and "integer" in types:
        return int(value)
    if type(value) is int and "string" in types and not _fits(value, {"type": types}):
        return str(value)
    return value


def _sentence(error: ValidationError) -> str:
    error = best_match([error]) or error
    path = [str(key) for key in error.absolute_path]
    if (
        error.validator == "additionalProperties"
        and isinstance(error.schema, dict)
        and isinstance(error.instance, dict)
    ):
        known = error.schema.get("properties", {})
        key = next(key for key in error.instance if key not in known)
        advice = suggest(key, known) or msg(" Remove it.")
        return msg("{name} is not a known parameter.", name=".".join([*path, key])) + advice
    if error.instance is None and path:
        return msg("{path} cannot be null. Give it a value, or leave it out if it is optional.", path=".".join(path))
    # A message starts with the value, which may be long, and ends with what is wrong.
    message = error.message if len(error.message) <= LONGEST_PROBLEM else f"…{error.message[-LONGEST_PROBLEM:]}"
    message = _common_message(error, message)
    sentence = msg("{problem}.", problem=message)
    return msg("{key}: {problem}", key=".".join(path), problem=sentence) if path else sentence


def _common_message(error: ValidationError, english: str) -> str:
    """The library's message, with a code if it is worded as expected."""
    value, limit = repr(error.instance), repr(error.validator_value)
    common = (
        msg("{name} is a required property", name=english.partition(" is a required")[0]),
        msg("{value} is not of type {type}", value=value, type=limit.strip("[]")),
        msg("{value} is not one of {choices}", value=value, choices=limit),
        msg("{value} is less than the minimum of {limit}", value=value, limit=limit),
        msg("{value} is greater than the maximum of {limit}", value=value, limit=limit),
        msg("{value} does not match {pattern}", value=value, pattern=limit),
    )
    return next((each for each in common if each == english), english)
