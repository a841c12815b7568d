"""Checks that a call's ids, amounts and words come from the conversation. Small models make them up, or mix them up."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from nodes.model.constrained.known import Known, subject_of
from nodes.model.grammar.requests import CODE, may_name_several
from provider.messages import Json, ToolSpec
from state.text.chinese import has_chinese
from state.text.tokenizer import terms
from tools.policy.provenance import IDENTIFIER_NAME, find_value, leaves
from tools.toolbox import Toolbox

WORDS_IN_A_NAME = 2
MOST_IDS_LISTED = 10
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d|\d\d?:\d\d")


class Objection(NamedTuple):
    """Why an argument is doubted, and the reads that may give its value."""

    text: str
    lookups: Sequence[str] = ()
    may_retry: bool = False


class ArgumentCheck:
    """Judges a step's arguments before the gate sees them."""

    def __init__(self, toolbox: Toolbox, known: Known) -> None:
        self._toolbox, self._known = toolbox, known
        self._goal = toolbox.context.run.goal

    def missing_id(self, tool: ToolSpec, untried_reads: Sequence[ToolSpec], is_first_step: bool) -> str | None:
        """The name of an id that it needs, which nothing has given yet and a read may give."""
        for name in filter(IDENTIFIER_NAME.search, tool.parameters.get("required", ())):
            may_come = is_first_step or any(_may_give(read, name) for read in untried_reads)
            has_choices = _choices(tool.parameters.get("properties", {}).get(name))
            if may_come and not has_choices and not self._known.may_have_id(name):
                return str(name)
        return None

    def without_invented_filters(self, tool: ToolSpec, arguments: Json) -> Json:
        """Beside a read's other arguments, an optional one that nobody gave would hide what the user wants."""
        if self._is_internal(tool) or self._toolbox.changes_things(tool.name):
            return arguments
        required = tool.parameters.get("required", ())
        given = {name: value for name, value in arguments.items() if name in required or value not in (None, "", [])}
        kept = {name: value for name, value in given.items() if name in required or not self._is_invented(tool, value)}
        return kept or given

    def invented_words(self, tool: ToolSpec, arguments: Json, insists: bool) -> str | None:
        """A placeholder, or a name in translation.

        Beside a known value, a write may have words of the model's own. A translated name must be insisted on.
        """
        values = [value for name, value in leaves(arguments) if isinstance(value, str)]
        texts = [value for name, value in leaves(arguments) if not IDENTIFIER_NAME.search(name)]
        invented = [] if self._is_internal(tool) else [text for text in texts if self._is_invented(tool, text)]
        if self._toolbox.changes_things(tool.name) and len(invented) < len(values):
            invented = [text for text in invented if not insists and self._may_be_translated(text)]
        return invented[0] if invented else None

    def objection(self, tool: ToolSpec, arguments: Json, untried_reads: Sequence[ToolSpec]) -> Objection | None:
        writes, choices = self._toolbox.changes_things(tool.name), _choices(tool.parameters)
        for name, value in [] if self._is_internal(tool) else leaves(arguments):
            text, is_id = str(value), IDENTIFIER_NAME.search(name)
            unseen = Objection(f"{name} {text} is in no message or result. Look it up with another tool.")
            if value in choices:
                continue
            if is_id or CODE.fullmatch(text):
                lookups = [read.name for read in untried_reads if read is not tool and _may_give(read, name)]
                if lookups and not self._known.has_id(name, text):
                    return Objection(f"{text} is no {name}. Look the {name} up first.", lookups)
                if not self._known.has_value(text):
                    return self._with_choices(tool, name, text) or unseen
                if writes and (named := self._named_instead(text, arguments)):
                    return Objection(f"The user named {', '.join(named)}, not {text}.")
            elif writes and isinstance(value, int | float) and not self._known.has_amount(value):
                return unseen
        return None

    def _with_choices(self, tool: ToolSpec, name: str, text: str) -> Objection | None:
        """A read may try again with an id from the results. A write that guessed once would only guess again."""
        known = list(dict.fromkeys(self._known.ids_in_results(name)))
        if self._toolbox.changes_things(tool.name) or not 0 < len(known) <= MOST_IDS_LISTED:
            return None
        return Objection(f"There is no {name} {text}. The results have {', '.join(known)}.", may_retry=True)

    def _may_be_translated(self, text: str) -> bool:
        return has_chinese(self._goal) and not has_chinese(text) and len(text.split()) <= WORDS_IN_A_NAME

    def _is_internal(self, tool: ToolSpec) -> bool:
        return self._toolbox.get(tool.name).tool.internal

    def _is_invented(self, tool: ToolSpec, value: object) -> bool:
        if not isinstance(value, str) or value in _choices(tool.parameters) or _DATE_OR_TIME.match(value):
            return False
        return not self._known.has_a_word_of(value)

    def _named_instead(self, text: str, arguments: Json) -> list[str]:
        """The ids of the same form in a message about one record, if the call has none of them."""
        if may_name_several(self._goal) or find_value(self._goal, text):
            return []
        if text.isdigit():
            alike = re.findall(rf"(?<![A-Za-z\d.,:-])\d{{{max(len(text), 3)}}}(?![\d:-]|[.,]\d)", self._goal)
        else:
            alike = [code for code in CODE.findall(self._goal) if _form(code) == _form(text)]
        return [each for each in alike if not any(find_value(str(value), each) for _, value in leaves(arguments))]


def _may_give(read: ToolSpec, name: str) -> bool:
    is_about_it = not subject_of(name).isdisjoint(terms(f"{read.name} {read.description}"))
    return is_about_it and name not in read.parameters.get("required", ())


def _choices(schema: Any) -> list[Any]:
    return [value for key, value in leaves(schema) if key in ("enum", "const", "default")]


def _form(code: str) -> str:
    return re.sub(r"\d+", "0", code.lower())
