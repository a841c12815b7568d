"""A desk's `answer_schema`: checked with its tools, and then used to read the model's final answer."""

from provider.chat import json_in
from provider.messages import compact_json
from state.errors import UsageError
from state.i18n import msg
from tools.policy.provenance import leaves
from tools.schemas import Schema
from tools.sources.arguments import ArgumentReader, check_schema
from tools.sources.config_location import ConfigLocation
from tools.sources.json_refs import inline_refs


class AnswerSchema:
    """The shape of a desk's answers. Plain slips are repaired as they are in a tool's arguments."""

    def __init__(self, written: Schema, place: ConfigLocation) -> None:
        try:
            check_schema(written)
            schema = inline_refs(written)
        except UsageError as error:
            raise place.wrong(str(error)) from error
        if schema.get("type", "object") != "object":
            raise place.wrong(msg("it must describe an object. Put a list or a single value in one of its properties."))
        self._reader = ArgumentReader(schema)
        self.schema = self._reader.schema

    def read(self, answer: str) -> str:
        """As compact JSON. Raises ValueError, in words for the model, if it does not fit."""
        value = self._reader.repaired(json_in(answer))
        if problems := self._reader.problems(value):
            raise ValueError(problems)
        return compact_json(value)

    def prose_in(self, answer: str) -> str:
        """Each value as a paragraph, for the checks that read sentences. They pass over what is in quotes."""
        try:
            return "\n\n".join(str(value) for _, value in leaves(json_in(answer)))
        except ValueError:
            return answer
