"""Offers a rule once a person has made the same correction twice."""

import shlex
from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError

from ledger.ledger import Ledger
from librarian.rules.editing import same_rule
from librarian.rules.learning import FEWEST_CORRECTIONS, Correction, rules_from
from librarian.rules.schema import Rule
from state.config.settings import fingerprint
from state.errors import DeskhandError
from state.i18n import join, msg
from state.report import RuleNotice
from state.rules import OFFER, RULE
from state.runs import Event
from tools.notes.rules.corrections import corrections_in
from tools.notes.rules.rule_file import RuleFile
from tools.notes.workspace import Workspace


def offer_rules(workspace: Workspace) -> None:
    """Record each new offer, for the run's report. Notes that an earlier offer rests on bring no other."""
    ledger, run = workspace.context.ledger, workspace.context.run
    if len(corrected := corrections_in(workspace)) < FEWEST_CORRECTIONS:
        return
    used = {each for event in offers_made(ledger, run.user, str(run.library)) for each in event.data["actions"]}
    collection, corrections = workspace.up_to_date(), []
    for action, name in corrected.items():
        with suppress(DeskhandError):  # It may have moved on since.
            if action not in used and not workspace.privacy.hides(note := collection.read(name)):
                corrections.append(Correction(action, note))
    for rule, actions in rules_from(corrections, collection):
        data = {"library": fingerprint(str(run.library)), "actions": actions}
        text = rule.model_dump_json(exclude_defaults=True)
        ledger.events.add(Event(kind=RULE, name=OFFER, run=run.id, user=run.user, data=data, text=text))


def offers_made(ledger: Ledger, user: str, library: str) -> list[Event]:
    return [each for each in ledger.events.named(RULE, OFFER, user) if each.data["library"] == fingerprint(library)]


def open_offers(file: RuleFile, events: Sequence[Event]) -> list[Rule]:
    """Less those that have been taken up, or that another rule has made needless."""
    offered: list[Rule] = []
    for event in events:
        with suppress(ValidationError, DeskhandError):  # Forgetting may have erased its text.
            rule, rules = Rule.model_validate_json(event.text), file.read().rules
            if not (same_rule(rule, offered) or any(each.folder and each.when.covers(rule.when) for each in rules)):
                offered.append(rule)
    return offered


def notice_of_offer(rule: Rule) -> RuleNotice:
    words = ["deskhand", "rules", "add"]
    for key, [entry, *_] in rule.when.given().items():
        words += ["--property", f"{key[:-1]}={entry}"] if key.endswith(":") else [f"--{key}", entry]
    command = shlex.join([*words, "--to", str(rule.folder)])
    offer = msg("You have made the same correction twice. It could be a rule: {rule}", rule=rule.in_words())
    text = join("\n  ", [offer, msg("To add it: {command}", command=command)])
    return RuleNotice(status="offered", text=text, command=command)
