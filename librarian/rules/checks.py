"""Finds the mistakes in a rule, and between rules, and says how to mend them."""

from typing import Any

from pydantic import ValidationError

from librarian.rules.dates import PLACEHOLDER
from librarian.rules.paths import is_under
from librarian.rules.schema import Rule, Rules, When
from state.errors import UsageError
from state.i18n import msg
from state.text.validation_errors import explain, message_of, unknown_key

_OTHER_WORDS = {"to": "folder", "move": "folder", "topic": "folder", "if": "when", "match": "when"}


class NoRuleError(UsageError):
    """What was given is no rule."""

    def __init__(self, written: object, error: ValidationError) -> None:
        super().__init__(msg("That is no rule: {problem}", problem=explain_rule(written)))
        self.fault = message_of(error.errors()[0])
        """Its first mistake without the key, as the end of a sentence."""


def make_rule(**written: Any) -> Rule:
    try:
        return Rule.model_validate(written)
    except ValidationError as error:
        raise NoRuleError(written, error) from error


def explain_rule(written: object) -> str:
    if not isinstance(written, dict):
        return msg("a rule is a mapping, as in {{when: {{name: invoice}}, folder: Finance}}.")
    for key in written.keys() - Rule.model_fields.keys():
        if key in When.model_fields:
            return msg("{key} is a condition, so it belongs under when.", key=key)
        if key in _OTHER_WORDS:
            return unknown_key(key, msg(" Did you mean {name}?", name=_OTHER_WORDS[key]))
    if isinstance(written.get("folder"), dict):
        return msg('YAML reads a folder that starts with {{ as a mapping. Put it in quotes, as "{{year}}".')
    try:
        Rule.model_validate(written)
    except ValidationError as error:
        in_when = error.errors()[0]["loc"][:1] == ("when",)
        return explain(error, (When if in_when else Rule).model_fields)
    return ""


def check_rules(rules: Rules) -> None:
    closed = {"ignore": rules.ignore or [], "never_file_into": rules.never_file_into or []}
    closed |= {
        msg("the rule “{rule}”", rule=rule.label): rule.closed_paths for rule in rules.rules if rule.closed_paths
    }
    names = [rule.name.casefold() for rule in rules.rules]
    for rule in rules.rules:
        if rule.name and names.count(rule.name.casefold()) > 1:
            raise UsageError(msg("two rules are named “{rule}”. Rename one.", rule=rule.name))
        for what, entries in closed.items() if rule.folder not in (None, ".") else ():
            if is_under(entries, PLACEHOLDER.sub("0", str(rule.folder))):
                raise UsageError(
                    msg(
                        "the rule “{rule}” files notes under {folder}, which {what} forbids.",
                        rule=rule.label,
                        folder=rule.folder,
                        what=what,
                    )
                )
