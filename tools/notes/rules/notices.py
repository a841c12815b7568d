"""Tells a person what organising makes of their words and corrections.

A notice is written when it is shown, from the fact and library.yaml, so that none outlives a fact that is forgotten.
"""

from ledger.ledger import Ledger
from librarian.rules import RULES_FILE
from librarian.rules.editing import same_rule
from librarian.rules.schema import Rule
from librarian.wording import as_sentence
from memory.fact_patterns import preferences
from memory.store import MemoryStore
from state.errors import DeskhandError
from state.i18n import join, msg, plural
from state.memories import Memory
from state.report import RuleNotice
from state.rules import FACT, OFFER
from state.runs import Event, Run
from tools.notes.rules.offers import notice_of_offer, open_offers
from tools.notes.rules.rule_file import RuleFile
from tools.notes.rules.sentences import readings_of
from tools.notes.rules.spoken import SpokenRules

_ADVICE = msg("Say it like “Invoices go to the Finance folder”, or see: deskhand rules add --help")


def notices_of(ledger: Ledger, run: Run, events: list[Event]) -> list[RuleNotice]:
    file, store = RuleFile(ledger, run.library, run.inbox) if run.library else None, MemoryStore(ledger, run.user)
    results = {each.data["memory"]: each.data["result"] for each in events if each.name == FACT}
    facts = (fact for memory in results if (fact := store.find(memory)) and fact.status == "active")
    notices = [notice_of_fact(ledger, fact, file, results[fact.id] != "not_allowed") for fact in facts]
    offers = open_offers(file, [each for each in events if each.name == OFFER]) if file else []
    return [*filter(None, notices), *map(notice_of_offer, offers)]


def notice_of_fact(ledger: Ledger, fact: Memory, file: RuleFile | None, may_make_rules: bool) -> RuleNotice | None:
    """None for a fact that has nothing to do with notes."""
    try:
        return _notice(ledger, fact, file, may_make_rules)
    except DeskhandError as error:
        return _refusal(fact, str(error)) if readings_of(fact, None) else None


def _notice(ledger: Ledger, fact: Memory, file: RuleFile | None, may_make_rules: bool) -> RuleNotice | None:
    from librarian.rules.sentences import NO_RULE, Reading, may_concern_notes

    readings = readings_of(fact, file)
    if not may_make_rules:
        is_meant = any(each.rules for each in readings)
        return _not_followed(fact, msg("{user} may not change the library", user=fact.user)) if is_meant else None
    if not readings:
        is_meant = not preferences(fact.text) and may_concern_notes(fact.text, file.folders if file else [])
        return _not_followed(fact, NO_RULE, _ADVICE) if is_meant else None
    unclear = next((each for each in readings if each.problem), Reading())
    problem = unclear.problem
    said = [rule for each in readings for rule in each.rules]
    if file is None and (said or unclear.lacks_folder):
        return _without_library(fact, said)
    if file is None:
        return _not_followed(fact, str(problem), _ADVICE)
    rules = file.read()
    stored = [rule for rule in rules.rules if rule.memory == fact.id or same_rule(rule, said)]
    if stored:
        return _followed(fact, stored, problem)
    if not said:
        return _not_followed(fact, str(problem), _ADVICE)
    if SpokenRules(ledger, fact.user, file).was_added(fact.id):
        return _not_followed(
            fact, msg("its rule was removed"), msg("To bring it back: deskhand memory confirm {fact}", fact=fact.id)
        )
    for rule in said:
        rules = file.with_added(rules, rule)
    return _not_followed(fact, msg("{path} could not be changed", path=file.library / RULES_FILE))


def _followed(fact: Memory, rules: list[Rule], problem: str | None) -> RuleNotice:
    heading = plural(
        "Organising follows “{fact}” as this rule:",
        "Organising follows “{fact}” as these rules:",
        len(rules),
        fact=fact.text,
    )
    lines = [heading, *map(_line, rules)]
    lines += [msg("It will not follow the rest: {problem}.", problem=problem)] if problem else []
    return RuleNotice(status="followed", text=join("\n", lines), memory=fact.id, rules=[each.label for each in rules])


def _without_library(fact: Memory, said: list[Rule]) -> RuleNotice:
    heading = msg("No library is set yet. “{fact}” becomes a rule in the first one that you organise.", fact=fact.text)
    if not said:
        heading = msg(
            "No library is set yet. “{fact}” becomes a rule in the first one that you organise, if that has "
            "the folder.",
            fact=fact.text,
        )
    return RuleNotice(status="pending", text=join("\n", [heading, *map(_line, said)]), memory=fact.id)


def _line(rule: Rule) -> str:
    return "  " + msg("{name}: {rule}", name=rule.label, rule=rule.in_words())


def _not_followed(fact: Memory, why: str, advice: str = "") -> RuleNotice:
    return _refusal(fact, join(" ", [as_sentence(why), advice]))


def _refusal(fact: Memory, explanation: str) -> RuleNotice:
    text = msg("Organising will not follow “{fact}”: {explanation}", fact=fact.text, explanation=explanation)
    return RuleNotice(status="not_followed", text=text, memory=fact.id)
