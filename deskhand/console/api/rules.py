"""The console's API for the library's rules."""

from deskhand.console.calls import ApiCall, Console, Form
from graphs.rules import RuleService
from state.errors import DeskhandError
from state.i18n import msg


class NewRule(Form):
    """The body that states a rule in a sentence."""

    sentence: str
    dry_run: bool = False


class OldRule(Form):
    """The body that names a rule by its place, with what the page showed there."""

    number: int
    rule: dict[str, object]


def listing(console: Console, call: ApiCall) -> object:
    return _rules(console, call).listing().model_dump(exclude=None if call.person.is_owner else {"file"})


def add(console: Console, call: ApiCall) -> object:
    rules, asked = _rules(console, call), call.body(NewRule)
    return rules.add(rules.read(asked.sentence), dry_run=asked.dry_run)


def remove(console: Console, call: ApiCall) -> object:
    rules, asked = _rules(console, call), call.body(OldRule)
    shown = (each.model_dump(mode="json", include={"number", "rule"}) for each in rules.listing().rules)
    if asked.model_dump() not in shown:
        raise DeskhandError(msg("The rules have changed since they were shown, so none was removed. Look again."))
    return rules.remove(str(asked.number))


def _rules(console: Console, call: ApiCall) -> RuleService:
    return RuleService(console.service.settings, console.ledger, call.person)
