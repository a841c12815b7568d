"""Checks that a call's ids and amounts come from the conversation. Small models make them up, or mix them up."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from nodes.model.grammar.requests import CODE
from provider.messages import Json, ToolSpec
from state.actions import Action
from state.text.tokenizer import terms
from tools.policy.provenance import IDENTIFIER_NAME, find_value, leaves
from tools.toolbox import Toolbox

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d|\d\d?:\d\d")
_DATES = re.compile(r"\d{4}-\d\d-\d\d")
_ID_WORDS = {"id", "uuid", "number", "no"}
SPELLED_OUT = 12  # People write numbers up to this one as words.


class Objection(NamedTuple):
    """Why an argument is doubted, and the reads that may give its value."""

    text: str
    lookups: Sequence[str] = ()


class ArgumentCheck:
    """Sets arguments against what the user, the desk and its tools have said on a thread."""

    def __init__(self, toolbox: Toolbox, messages: Sequence[str]) -> None:
        """`messages` are the user's, the latest last."""
        self._toolbox, self._context = toolbox, toolbox.context
        self._goal = self._context.run.goal
        self._messages = "\n".join([*messages, self._goal])
        self._said = "\n".join([self._messages, self._context.run.user, toolbox.desk.instructions])

    def without_invented_filters(self, tool: ToolSpec, arguments: Json) -> Json:
        """An optional argument that nobody gave would hide the records that the user wants."""
        required = tool.parameters.get("required", ())
        return {name: value for name, value in arguments.items() if name in required or self._may_filter(value)}

    def missing_id(self, tool: ToolSpec, untried_reads: Sequence[ToolSpec], is_first_step: bool) -> str | None:
        """The name of an id that it needs, which nothing has given yet and a read may give."""
        for name in filter(IDENTIFIER_NAME.search, tool.parameters.get("required", ())):
            may_come = is_first_step or any(_may_give(read, name) for read in untried_reads)
            is_free = not any(_choices(tool.parameters["properties"].get(name)))
            if may_come and is_free and not self._user_ids and not self._given_as(name):
                return str(name)
        return None

    def invented_words(self, tool: ToolSpec, arguments: Json) -> str | None:
        """A text that shares no word with the conversation, such as a placeholder or a name in translation."""
        known = set(terms(self._seen))
        texts = (
            value for name, value in leaves(arguments) if isinstance(value, str) and not IDENTIFIER_NAME.search(name)
        )
        free = (text for text in texts if text not in _choices(tool.parameters) and not _DATE_OR_TIME.match(text))
        return next((text for text in free if terms(text) and known.isdisjoint(terms(text))), None)

    def objection(self, tool: ToolSpec, arguments: Json, untried_reads: Sequence[ToolSpec]) -> Objection | None:
        writes = self._toolbox.changes_things(tool.name)
        for name, value in leaves(arguments):
            text = str(value)
            if value in _choices(tool.parameters):
                continue
            unseen = Objection(f"{name} {text} is in no message or result. Look it up with another tool.")
            if IDENTIFIER_NAME.search(name) or CODE.fullmatch(text):
                lookups = [read.name for read in untried_reads if read is not tool and _may_give(read, name)]
                if lookups and IDENTIFIER_NAME.search(name) and not self._was_given_as(name, text):
                    return Objection(f"{text} is no {name}. Look the {name} up first.", lookups)
                if not self.was_seen(text):
                    return unseen
                if writes and (named := self._named_instead(text)):
                    return Objection(f"The user named {', '.join(named)}, not {text}.")
            elif writes and isinstance(value, int | float) and not self._is_known_amount(value):
                return unseen
        return None

    def was_seen(self, text: str) -> bool:
        return bool(text.strip()) and find_value(self._seen, text.lstrip("#")) is not None

    @cached_property
    def _results(self) -> list[Action]:
        ledger = self._context.ledger
        return ledger.actions.done_on(ledger.runs.top(self._context.run).thread)

    @cached_property
    def _seen(self) -> str:
        data = [action.result.data for action in self._results if action.result]
        return "\n".join([self._said, *(str(value) for _, value in leaves(data, keys=True))])

    @cached_property
    def _user_ids(self) -> bool:
        """Whether the user wrote anything like an id."""
        return bool(re.search(r"[\d@_]", _DATES.sub("", self._messages)))

    def _was_given_as(self, name: str, text: str) -> bool:
        """Whether the user wrote it as an id, or a result has it under a name that fits."""
        is_users = re.search(r"[\d@_]", text) and find_value(self._said, text.lstrip("#"))
        return bool(is_users) or any(find_value(value, text) for value in self._given_as(name))

    def _given_as(self, name: str) -> list[str]:
        """The values in results that may be ids of this kind: under its name, or as the id of such a thing."""
        found, subject = [], _subject(name)
        for action in self._results:
            fields = list(leaves(action.result and action.result.data))
            is_about_it = not subject or subject & set(terms(" ".join([action.call.tool, *(key for key, _ in fields)])))
            for key, value in fields:
                if (
                    key == name
                    or subject & _subject(key)
                    or (is_about_it and not _subject(key) and (key == "id" or CODE.search(str(value))))
                ):
                    found.append(str(value))
        return found

    def _may_filter(self, value: object) -> bool:
        if isinstance(value, str):
            return self.was_seen(value) or bool(_DATE_OR_TIME.match(value))
        return value not in (None, [])

    def _named_instead(self, text: str) -> list[str]:
        """The ids of the same form in the message, if this is not one of them."""
        alike = [code for code in CODE.findall(self._goal) if _form(code) == _form(text)]
        return [] if find_value(self._goal, text) else alike

    def _is_known_amount(self, amount: float) -> bool:
        if amount in range(SPELLED_OUT + 1):
            return True
        return abs(amount) in {float(number.replace(",", "")) for number in _NUMBER.findall(self._seen)}


def _subject(name: str) -> set[str]:
    """What an id's name says that it identifies: `order` for order_id, and nothing for id or a field of text."""
    return set(terms(name)) - _ID_WORDS if IDENTIFIER_NAME.search(name) else set()


def _may_give(read: ToolSpec, name: str) -> bool:
    is_about_it = not _subject(name).isdisjoint(terms(f"{read.name} {read.description}"))
    return is_about_it and name not in read.parameters.get("required", ())


def _choices(schema: Any) -> list[Any]:
    return [value for key, value in leaves(schema) if key in ("enum", "const", "default")]


def _form(code: str) -> str:
    return re.sub(r"\d+", "0", code.lower())
