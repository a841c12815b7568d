"""What an answer is checked against: the calls that succeeded, the desk's tools and the user's request."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from nodes.model.grammar.requests import requests_among
from nodes.model.grammar.vocabulary import (
    COMMON_ACTIONS,
    CREATE,
    DO,
    LOOK,
    PAST_FORM,
    SEND,
    term,
    terms_in,
    words_in,
)
from state.actions import Arguments
from state.text.chinese import has_chinese
from tools.execution.result_filter import as_text
from tools.policy.provenance import find_value

LONGEST_STATUS = 60
_STATUS_KEYS = {"status", "state", "type", "action", "result", "outcome", "conclusion", "状态"}
_STAMPS = ("created", "updated", "modified")  # Every record has these.
_DENIED = re.compile(r"(?:\b(?:not|never|cannot|no)|n't) (?:\w+ ){0,2}\w+|[未没][^，。\n]{0,4}", re.I)
_PARTICIPLE = re.compile(rf"\b{PAST_FORM}", re.I)
_INFLECTED = re.compile(r"\b(?:\w{3,}(?:ing|(?<!e)ed)|sent)\b")  # "Thanks for sending it" asks for nothing.


@dataclass(frozen=True)
class ToolWords:
    """What a tool's name and description say that it does."""

    name: str
    description: str

    @cached_property
    def summary(self) -> str:
        return re.split(r"\.\s|[。\n]", self.description.strip(), maxsplit=1)[0]

    @cached_property
    def verb(self) -> str:
        return next(iter(terms_in(self.summary) or terms_in(self.name)), "")

    @cached_property
    def actions(self) -> set[str]:
        """Its verbs. Where the verb only makes or sends something, that thing is an action too: create_refund."""
        named, parts = terms_in(self.name), re.split(r"\b(?:and|or|then)\b|[并或]", self.summary)
        leading = [terms[0] for terms in map(terms_in, parts) if terms]
        if not self.summary.isascii():
            leading += [each for each in terms_in(self.summary) if each in COMMON_ACTIONS][:1] or terms_in(self.summary)
        verbs = (*(each for each in leading[:1] if each in named), *(each for each in named if each in COMMON_ACTIONS))
        verb = next(iter(verbs), None)
        if verb and not re.search("_(?:and|or)_", self.name):
            start = min(named.index(verb), max(len(named) - 2, 0))  # The thing may come first: refunds_create.
            named = named[start:] if verb in (CREATE, SEND, DO) else [verb]
        return {*named, *leading} - {LOOK, DO}

    @cached_property
    def subjects(self) -> set[str]:
        return {*terms_in(self.name), *terms_in(self.summary)}

    @cached_property
    def side_effects(self) -> set[str]:
        """As in "The payment will be refunded"."""
        return set(map(term, re.findall(rf"\bbe ({PAST_FORM})", _DENIED.sub("", self.description))))


@dataclass(frozen=True)
class CompletedCall(ToolWords):
    """A call that succeeded."""

    result: str
    writes: bool
    args: Arguments = field(default_factory=dict)
    is_recent: bool = True  # It was made for the message that is being answered.

    @cached_property
    def data(self) -> object:
        try:
            return json.loads(self.result)
        except (ValueError, RecursionError):
            return self.result

    def statuses(self, records: Sequence[str] = ()) -> set[str]:
        """What the result's status fields say has happened. Free text, which anyone may have written, is left out."""
        return set(_statuses(self.data, records))

    @cached_property
    def told(self) -> set[str]:
        """What the result says has happened, free text included."""
        text = _DENIED.sub("", re.sub(r'"\w+":', "", self.result))
        chinese = terms_in(re.sub("[A-Za-z]+", " ", text)) if has_chinese(text) else ()
        participles = {word.lower() for word in _PARTICIPLE.findall(text)} - {"set"}  # More often a noun.
        return {*map(term, participles), *chinese}


@dataclass(frozen=True)
class Evidence:
    """All that is known of the work when its answer is checked."""

    calls: Sequence[CompletedCall] = ()
    write_tools: Sequence[ToolWords] = ()
    goal: str = ""
    has_only_read: bool = False  # Calls were made for this message, and no write was tried.

    @cached_property
    def writes(self) -> list[CompletedCall]:
        return [call for call in self.calls if call.writes]

    @cached_property
    def reads(self) -> list[CompletedCall]:
        return [call for call in self.calls if not call.writes]

    @cached_property
    def actions(self) -> set[str]:
        """What desks commonly do, and what this one's write tools do."""
        return COMMON_ACTIONS.union(*(tool.actions for tool in (*self.write_tools, *self.writes)))

    @cached_property
    def unused_tools(self) -> list[ToolWords]:
        used = {call.name for call in self.writes}
        return [tool for tool in self.write_tools if tool.name not in used]

    @cached_property
    def requested(self) -> set[str]:
        """The terms of what the user asked to have done, as opposed to asked about."""
        return {each for request in requests_among(self.goal) for each in terms_in(_INFLECTED.sub("", request))}


def _statuses(value: object, records: Sequence[str], is_status: bool = True) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if item:
                words = words_in(key)  # "cancelled_at" reports a state; "scheduled_arrival_time" does not.
                if len(words) == 1 and _PARTICIPLE.fullmatch(words[0]) and (item is True or words[0] not in _STAMPS):
                    yield term(words[0])
                yield from _statuses(item, records, not _STATUS_KEYS.isdisjoint(words))
    elif isinstance(value, list):
        named = [item for item in value if any(find_value(as_text(item), record) for record in records)]
        for item in named or value:
            yield from _statuses(item, records, is_status)
    elif isinstance(value, str) and is_status and len(value) <= LONGEST_STATUS:
        text = _DENIED.sub("", value)
        is_label = len(words_in(text)) <= 2 or re.search("[已了]|成功", text)  # Such as "return requested".
        yield from terms_in(text) if is_label else map(term, _PARTICIPLE.findall(text))
