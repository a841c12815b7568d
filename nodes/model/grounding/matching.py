"""Compares the words of one claim with those of one tool or call."""

import re
from collections.abc import Iterable

from nodes.model.grammar.sentences import Claim, Form
from nodes.model.grammar.vocabulary import COMMON_ACTIONS, CREATE, DO, READING, SEND, UPDATE, terms_in
from nodes.model.grounding.evidence import CompletedCall, Evidence, ToolWords
from nodes.model.grounding.records import records_in
from state.text.chinese import has_chinese
from tools.execution.result_filter import as_text
from tools.policy.provenance import IDENTIFIER_NAME, find_value, leaves

_PREPOSITION = re.compile(r"\b(?:for|of|to|from|on|with|as|in|using)\b")


def changes_nothing(claim: Claim, evidence: Evidence) -> bool:
    """To have read, thought or said something needs no receipt, unless a write tool has that verb."""
    if claim.verb in READING:
        tools = [tool for tool in evidence.write_tools if tool.verb == claim.verb]
        return not (best_fit(claim, tools) or (tools and claim.verb in evidence.requested))
    head = _head(claim) if claim.verb in (DO, "run") and claim.form != Form.DONE else []
    return not READING.isdisjoint(head) and COMMON_ACTIONS.isdisjoint(head)  # "I ran a search."


def specific(claim: Claim, evidence: Evidence) -> Claim:
    """With the verb that its noun stands for: "the refund was processed" claims a refund."""
    if claim.verb != DO or claim.form == Form.DONE:
        return claim
    return claim._replace(verb=next((each for each in _head(claim) if each in evidence.actions), DO))


def _head(claim: Claim) -> list[str]:
    """Its nouns, as far as the first preposition."""
    return terms_in(re.sub(r"\b\w{3,}ed\b", "", _PREPOSITION.split(claim.clause)[0]))


def does(call: CompletedCall, claim: Claim) -> bool:
    """Whether the write's own words say that it did this."""
    others = set(terms_in(claim.clause)) - {claim.verb, DO}
    if claim.verb in call.actions:
        # So much can be created that the thing must agree too.
        return claim.verb != CREATE or not others or has_chinese(claim.clause) or bool(others & call.subjects)
    if claim.verb == UPDATE and (not others or best_fit(claim, [call])):
        return call.actions.isdisjoint(("delete", "cancel"))
    if UPDATE in call.actions and may_do(call, claim) and _names_the_new_value(call, claim):
        return True
    return claim.verb in call.side_effects or claim.verb in call.statuses() - set(terms_in(as_text(call.args)))


def _names_the_new_value(call: CompletedCall, claim: Claim) -> bool:
    """As "upgraded to business" does after an update with the cabin "business". The record's id alone does not."""
    named = [name for name, value in leaves(call.args) if len(str(value)) > 2 and find_value(claim.clause, str(value))]
    if any(name.startswith("new") for name in named):
        return True
    return len(named) > 1 or any(
        not IDENTIFIER_NAME.search(name) and not records_in(str(call.args.get(name))) for name in named
    )


def may_do(tool: ToolWords, claim: Claim) -> bool:
    """False where the tool and the claim are known to be different kinds of action."""
    if claim.verb not in COMMON_ACTIONS or tool.actions.isdisjoint(COMMON_ACTIONS):
        return True
    if UPDATE in tool.actions:
        return claim.verb not in (SEND, "merge", "book", "transfer")
    return CREATE in tool.actions and claim.verb in (CREATE, SEND, UPDATE, "book", "save", "reply")


def shows(read: CompletedCall, claim: Claim, evidence: Evidence) -> bool:
    """A read backs the state of the record that it read. Free text never shows that what was asked for is done."""
    if claim.form == Form.OWN:
        return claim.verb == read.verb
    if claim.verb == UPDATE and UPDATE in evidence.requested:
        return False  # That a record was modified does not show this change.
    records = records_in(claim.clause)
    if records and not any(find_value(f"{as_text(read.args)} {read.result}", each) for each in records):
        return False
    if claim.verb in read.statuses(records):
        return True
    is_news = claim.verb in evidence.requested or re.search("successfully|成功", claim.clause)
    return not is_news and not rivals(claim, evidence, sharing_a_word=True) and claim.verb in read.told


def rivals(claim: Claim, evidence: Evidence, sharing_a_word: bool = False) -> list[ToolWords]:
    """The desk's write tools that have the claim's verb, and were not called."""
    tools = (tool for tool in evidence.unused_tools if claim.verb in tool.actions)
    return [tool for tool in tools if not sharing_a_word or best_fit(claim, [tool])]


def best_fit(claim: Claim, tools: Iterable[ToolWords]) -> int:
    """The most of the claim's other words that one tool's name has."""
    terms = set(terms_in(claim.clause)) - {claim.verb, DO}
    return max((len(terms.intersection(terms_in(tool.name))) for tool in tools), default=0)
