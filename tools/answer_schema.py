"""A desk's `answer_schema`: checked with its tools, and then used to read the model's final answer."""

import json

from jsonschema import Draft202012Validator as Validator
from jsonschema.exceptions import best_match

from provider.chat import json_in
from provider.messages import compact_json
from state.errors import UsageError
from state.i18n import msg
from tools.policy.provenance import leaves
from tools.schemas import Schema
from tools.sources.arguments import ArgumentReader, check_schema
from tools.sources.config_location import ConfigLocation
from tools.sources.json_refs import inline_refs

_SAYS_WHICH_KEYS = {"properties", "additionalProperties", "patternProperties", "anyOf", "oneOf", "allOf"}


class AnswerSchema:
    """The shape of a desk's answers. Plain slips are repaired as they are in a tool's arguments."""

    def __init__(self, written: Schema, place: ConfigLocation) -> None:
        written = json.loads(text := json.dumps(written, default=str))  # YAML reads 2024-01-01 as a date.
        try:
            check_schema(written)
            schema = inline_refs(written)
        except UsageError as error:
            raise place.wrong(str(error)) from error
        if schema.get("type", "object") != "object":
            raise place.wrong(msg("it must describe an object. Put a list or a single value in one of its properties."))
        if _SAYS_WHICH_KEYS.isdisjoint(schema):
            raise place.wrong(msg("list the answer's keys under `properties`, since any other key is refused."))
        # Written out, a schema that contains itself takes any value at that place.
        self._whole = Validator(written) if '"$ref"' in text else None
        self._reader = ArgumentReader(schema)
        self.schema = self._reader.schema

    def read(self, answer: str) -> str:
        """As compact JSON. Raises ValueError, in words for the model, if it does not fit."""
        value = self._reader.repaired(json_in(answer))
        if problems := self._reader.problems(value):
            raise ValueError(problems)
        if self._whole and (error := best_match(self._whole.iter_errors(value))):
            raise ValueError(f"{error.json_path}: {error.message}")
        return compact_json(value)

    def prose_in(self, answer: str) -> str:
        """Each value as a paragraph, for the checks that read sentences. They pass over what is in quotes."""
        try:
            return "\n\n".join(str(value) for _, value in leaves(json_in(answer)))
        except ValueError:
            return answer
